package record

import (
	"cmp"
	"slices"

	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/internal/stats"
)

// This file knows what is independent in each metric, since only that counts as evidence.

// Two things that are ranked like metrics. Each is a step from 0 to 1.
const (
	collapse     metric.Path = recoveryMetric
	writesAtRisk metric.Path = "writes_at_risk"
)

// wholeStep is the score of such a step: enough to be called from one trial among 16 strategies.
const wholeStep = 8

// scorer gives the function that puts the harm of these trials in a metric on the rule's scale.
func (d duel) scorer(path metric.Path) func(harm float64) float64 {
	if path.Metric() == recoveryMetric || path == writesAtRisk {
		return func(step float64) float64 { return wholeStep * step }
	}
	g := gaugeOf(path)
	noise := g.noise
	if slices.ContainsFunc(d.rounds, func(pair [2]*entry) bool { return pair[0].stormy(path) || pair[1].stormy(path) }) {
		noise.Drift = cmp.Or(g.stormDrift, noise.Drift)
	}
	if scalesWithSize(path) {
		noise.Grain *= d.most(func(e *entry) float64 { return 1 / e.scale })
	}
	noise.Grain *= 1 + d.most(func(e *entry) float64 { return e.repeated })
	switch path.Metric() {
	case "success_ratio", "worst_second_success", "last_second_success", "last_second_shed", "ok", "failed", "shed":
		noise.Grain *= d.most((*entry).failureClump)
		if d.bothOverloaded() {
			noise.Drift = overloadDrift
		}
	case "stale", "wrong":
		// One episode on a hot key can be many times the usual size.
		const longTail = 4
		noise.Grain *= longTail * d.most(func(e *entry) float64 { return e.answersPerEpisode(path) })
	case "stale_entries", "diverged_entries":
		noise.Grain *= d.most(func(e *entry) float64 { return e.strategy.copiesOfARow() })
	case "max_staleness_ms":
		// The longest of a few episodes is the luck of one.
		const few = 5
		fewest := -d.most(func(e *entry) float64 { return -e.episodes(path) })
		if fewest < few {
			noise.Grain = max(noise.Grain, d.most(func(e *entry) float64 { return e.harm(path) }))
		}
	}
	if path.Kind().Unit != metric.Share {
		return noise.Score
	}
	// A share is as sure as the counts on both of its sides.
	requests := -d.most(func(e *entry) float64 { return -e.requests(path) })
	return func(share float64) float64 {
		share = min(share, 1)
		return noise.Score(share*requests) - noise.Score((1-share)*requests)
	}
}

// overloadDrift is that of failures while queries queue past their timeout. Each failure then
// leaves the cache emptier, so a moment's slowness of the machine is multiplied.
const overloadDrift = 0.4

func (d duel) bothOverloaded() bool {
	return slices.ContainsFunc(d.rounds, func(pair [2]*entry) bool {
		return overloaded(pair[0].Metrics) && overloaded(pair[1].Metrics)
	})
}

// otherEvidence gives what can tell two sides apart when the metric itself is too coarse or too noisy.
func (d duel) otherEvidence(path metric.Path) []stats.Gap {
	switch path.Metric() {
	case "stale", "wrong", "max_staleness_ms":
		grain := episodesGauge.noise.Grain * (1 + d.most(func(e *entry) float64 { return e.repeated }))
		ofEpisodes := noise(grain, episodesGauge.noise.Drift)
		return []stats.Gap{d.gap(func(e *entry) (float64, float64) { return ofEpisodes.Score(e.episodes(path)), 0 })}
	case "key_loads_peak":
		// Two rebuilds that overlap for seconds are no accident. One query's time is the least that they can.
		lower := -d.most(func(e *entry) float64 { return -e.harm(path) })
		grain := d.most(func(e *entry) float64 { return max(1, float64(e.strategy.QueryTime/BucketWidth)) })
		return []stats.Gap{d.gap(func(e *entry) (float64, float64) {
			return noise(grain, episodesGauge.noise.Drift).Score(e.bucketsWithKeyLoadsOver(path, lower)), 0
		})}
	}
	return nil
}

// scalesWithSize is true of a figure that shrinks with a run's scale. The cache writer does not shrink.
func scalesWithSize(path metric.Path) bool {
	unit := path.Kind().Unit
	steady := []string{recoveryMetric, string(writesAtRisk), "cache_writes", "cache_write_errors", "lost_cache_writes"}
	return (unit == metric.Count || unit == metric.Rate) && !slices.Contains(steady, path.Metric())
}

// copiesOfARow is how many entries one lost race can spoil. A record that does not say has the usual four instances.
func (s Strategy) copiesOfARow() float64 {
	const usualInstances, usualKeyReplicas = 4, 8
	copies := 1
	if s.uses("key_replicas") {
		copies = usualKeyReplicas
	}
	switch {
	case !s.uses("local_cache"):
	case s.System == nil:
		copies += usualInstances
	default:
		copies += s.System.Instances
	}
	return float64(copies)
}

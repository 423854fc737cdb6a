package record

import (
	"math"
	"slices"

	"github.com/cachelab/cachelab/internal/metric"
)

// entry is a valid trial as the rule reads it.
type entry struct {
	TrialResult
	strategy Strategy
	// scale divides its counts, so that runs of two sizes can be compared.
	scale float64
	run   *Run
	// buckets is nil for a summary that has been parted from its record.
	buckets []Bucket
	// weights is nil unless the trial ended early.
	weights []int64
	// repeated is how many more times its last seconds have been counted, which multiplies their luck.
	repeated float64

	bands map[metric.Path][2]float64
}

// entriesOf needs the run only for the metrics of a stream or a window.
func entriesOf(s Standing, run *Run, scale float64) (entries []*entry) {
	for _, trial := range s.Trials {
		if !trial.Valid {
			continue
		}
		e := &entry{TrialResult: trial, strategy: s.Strategy, scale: scale, run: run, bands: map[metric.Path][2]float64{}}
		if trial.Trial != nil {
			e.buckets = trial.Trial.Buckets
			e.weights = e.findWeights()
		}
		entries = append(entries, e)
	}
	return entries
}

func (e *entry) scopeOf(path metric.Path) Metrics {
	scope, name, _ := path.Split()
	return e.Within(scope, name)
}

// requests is the number that a share is of.
func (e *entry) requests(path metric.Path) float64 {
	if isOverHorizon(path) {
		return float64(e.scopeOf(path).Requests) / e.playedShare()
	}
	return float64(e.scopeOf(path).Requests)
}

// stormy says whether the path's scope had an outage or a failover.
func (e *entry) stormy(path metric.Path) bool {
	m := e.scopeOf(path)
	if scope, _, _ := path.Split(); scope == "keyspaces" {
		m = e.Metrics
	}
	return m.WorstSecondSuccess < healthySuccess || m.PromotionSeconds.Finite()
}

// harm is a figure turned so that less is better. It is NaN if the trial lacks it.
func (e *entry) harm(path metric.Path) float64 {
	m := e.scopeOf(path)
	switch {
	case path.Metric() == recoveryMetric:
		return m.depthOfCollapse()
	case path == writesAtRisk && e.strategy.buffersWrites() && e.Writes.Requests > 0:
		return 1
	case path == writesAtRisk:
		return 0
	}
	figure := float64(m.number(path.Metric()))
	switch kind := path.Kind(); {
	case math.IsInf(figure, 1) && len(e.buckets) > 0:
		figure = float64(len(e.buckets)) * BucketWidth.Seconds() // it took the whole trial at least
	case math.IsInf(figure, 1):
		figure = math.NaN()
	case kind.Better == metric.Higher && kind.Unit == metric.Share:
		figure = 1 - figure
	case kind.Better == metric.Higher:
		figure = float64(m.Requests) - figure
	}
	if scalesWithSize(path) {
		return figure / e.scale
	}
	return figure
}

func (s Strategy) buffersWrites() bool { return s.uses("write_behind") }

func (s Strategy) uses(layers ...string) bool {
	return slices.ContainsFunc(s.Layers, func(l Layer) bool { return slices.Contains(layers, l.Type) })
}

// failureClump is how many requests fail for one cause: half of those in the bucket of a typical failure.
func (e *entry) failureClump() float64 {
	if e.buckets == nil {
		const bucketsOfAShortTrial = 50
		return max(1, float64(min(e.Metrics.Requests-e.Metrics.OK, e.Metrics.Requests/bucketsOfAShortTrial))/2)
	}
	var sum, squares float64
	for i, b := range e.buckets {
		var failures float64
		for _, t := range b.tallies(everything) {
			failures += float64(t.requests() - t.Outcomes[OK] - t.Outcomes[Stale])
		}
		if i < len(e.weights) {
			failures *= float64(e.weights[i])
		}
		sum, squares = sum+failures, squares+failures*failures
	}
	return max(1, squares/max(sum, 1)/2)
}

// badAnswers gives the count of wrong answers for that metric, else of stale ones, and of their episodes.
func (e *entry) badAnswers(path metric.Path) (answers, episodes Number) {
	m := e.scopeOf(path)
	if path.Metric() == "wrong" {
		return m.Wrong, m.WrongEpisodes
	}
	return m.Stale, m.StaleEpisodes
}

func (e *entry) episodes(path metric.Path) float64 {
	answers, episodes := e.badAnswers(path)
	if answers == 0 {
		return 0
	}
	if episodes > 0 {
		return float64(episodes) / e.scale
	}
	// A record with no count of them still shows the first few, and those that lasted to the end.
	known := max(1, Number(len(e.Anomalies)))
	if e.Metrics.StaleEntries > known {
		known = e.Metrics.StaleEntries
	}
	return float64(min(answers, known)) / e.scale
}

func (e *entry) answersPerEpisode(path metric.Path) float64 {
	answers, _ := e.badAnswers(path)
	return max(1, float64(answers)/max(1, e.episodes(path)*e.scale))
}

// part gives the buckets and the requests that a path's scope covers.
func (e *entry) part(path metric.Path) ([]Bucket, part) {
	switch scope, name, _ := path.Split(); {
	case e.buckets == nil:
		return nil, everything
	case scope == "reads":
		return e.buckets, allReads
	case scope == "writes":
		return e.buckets, allWrites
	case scope == "traffic":
		return e.buckets, part{slices.Index(e.run.Streams, name), true, true}
	case scope == "keyspaces":
		return e.strategy.InKeyspace(name, e.buckets), everything
	case scope == "windows":
		w := e.run.window(name)
		return e.Trial.Buckets[w.Start/BucketWidth : w.Stop/BucketWidth], everything
	}
	return e.buckets, everything
}

func (e *entry) bucketsWithKeyLoadsOver(path metric.Path, limit float64) (count float64) {
	buckets, _ := e.part(path)
	for _, b := range buckets {
		if float64(b.KeyLoads)/e.scale > limit {
			count++
		}
	}
	return count
}

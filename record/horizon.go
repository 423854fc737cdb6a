package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/internal/timing"
)

// A trial with until: recovered may stop before the run's duration. An outage is a larger share of a shorter
// trial, so its ratios and percentiles are taken over the whole duration, with its last, steady seconds
// standing for the time that it did not play. Its counts stay as measured, and those that grow with time are
// compared over equal times.

// played gives the buckets in which a trial had traffic.
func (r *Run) played(t *Trial) []Bucket {
	return t.Buckets[:min(cmp.Or(t.Stopped, r.Duration), r.Duration)/BucketWidth]
}

// weights says how many times each bucket with traffic counts towards the run's duration.
// It is nil for a trial that played all of that.
func (r *Run) weights(t *Trial) []int64 {
	played := len(r.played(t))
	if played == r.buckets() {
		return nil
	}
	weights, steady := slices.Repeat([]int64{1}, played), min(played, settlingBuckets)
	for i := range r.buckets() - played {
		weights[played-1-i%steady]++
	}
	return weights
}

// answers is what became of some requests.
type answers struct {
	all, good, unanswered int64
	reads, hits           int64
	keys                  Lookups
	latency               timing.Counter
}

// answersIn counts each bucket once if there are no weights.
func answersIn(buckets []Bucket, weights []int64, p part) (a answers) {
	for i, b := range buckets {
		weight := int64(1)
		if i < len(weights) {
			weight = weights[i]
		}
		for _, t := range b.tallies(p) {
			a.all += weight * t.requests()
			a.good += weight * (t.Outcomes[OK] + t.Outcomes[Stale])
			a.unanswered += weight * (t.Outcomes[Shed] + t.Outcomes[Failed] + t.Outcomes[Dropped])
			for _, pair := range t.Latency {
				a.latency.Add(time.Duration(pair[0])*time.Microsecond, weight*int64(pair[1]))
			}
		}
		for _, t := range p.of(b.Streams, p.reads) {
			a.reads += weight * t.requests()
			a.keys.add(t.Lookups, weight)
			a.hits += weight * t.Hits
		}
	}
	return a
}

// addShares fills in the figures that do not grow with the number of requests.
func (m *Metrics) addShares(a answers, timeout time.Duration) {
	m.SuccessRatio, m.HitRatio = ratio(a.good, a.all), ratio(a.hits, a.reads)
	if a.keys.Keys > 0 {
		m.HitRatio = ratio(a.keys.KeyHits, a.keys.Keys)
	}
	percentile := func(rank float64) Number { return Number(a.latency.PercentileWith(rank, a.unanswered, timeout)) }
	m.P50Millis, m.P75Millis, m.P99Millis, m.P999Millis = percentile(50), percentile(75), percentile(99), percentile(99.9)
	m.AnsweredP99Millis = Number(a.latency.Percentile(99))
}

// runningMetrics go on growing, or drifting, for as long as a healthy trial plays.
var runningMetrics = []string{
	"requests", "stale", "stale_episodes", "expired_hits", "hit_ratio", "waited",
	"db_demand", "db_queries", "db_writes", "redis_ops", "redis_cpu_s", "redis_evictions", "redis_expiries",
	"redis_pool_wait_ms", "replication_bytes", "cache_writes", "workers_busy", "workers_abandoned",
}

func isRunning(path metric.Path) bool {
	scope, _, name := path.Split()
	return scope != "windows" && slices.Contains(runningMetrics, name)
}

// overCommonTime measures both sides again over the time that all their trials played.
// That time is zero, and the duel is as it was, if they all played alike.
func (d duel) overCommonTime() (duel, time.Duration) {
	lengths := d.unequalLengths()
	if lengths == nil {
		return d, 0
	}
	return d.remeasured((*entry).upTo, slices.Min(lengths)), slices.Min(lengths)
}

// onRunning compares the seconds that both sides played, unless the rest of the longer
// trial tells another story. A slow refill must not win by making its queries later.
func (d duel) onRunning(path metric.Path) contrast {
	lengths := d.unequalLengths()
	if lengths == nil {
		return d.asMeasured(path)
	}
	early := d.remeasured((*entry).upTo, slices.Min(lengths)).asMeasured(path)
	whole := d.remeasured((*entry).onTo, slices.Max(lengths)).asMeasured(path)
	if whole.leaning() != 0 && whole.leaning() != early.leaning() {
		return whole
	}
	return early
}

// leaning is -1 if a is better by enough to matter, 1 if b is, and otherwise 0.
func (c contrast) leaning() int {
	if !c.gauge.matters(min(c.a, c.b), max(c.a, c.b)) {
		return 0
	}
	return cmp.Compare(c.a, c.b)
}

// unequalLengths gives the time that each trial played. It is nil unless an early end made them differ.
func (d duel) unequalLengths() (lengths []time.Duration) {
	var stopped bool
	for _, pair := range d.rounds {
		for _, e := range pair {
			if e.buckets == nil {
				return nil
			}
			lengths, stopped = append(lengths, e.played()), stopped || e.weights != nil
		}
	}
	if !stopped || slices.Min(lengths) == slices.Max(lengths) {
		return nil
	}
	return lengths
}

func (d duel) remeasured(over func(*entry, time.Duration) *entry, end time.Duration) (again duel) {
	for _, pair := range d.rounds {
		again.rounds = append(again.rounds, [2]*entry{over(pair[0], end), over(pair[1], end)})
	}
	return again
}

// onTo repeats the last seconds of a trial that ended early, up to a later end.
func (e *entry) onTo(end time.Duration) *entry {
	played, wanted := len(e.weights), int(end/BucketWidth)
	if e.weights == nil || played >= wanted {
		return e.upTo(end)
	}
	trial, steady := *e.Trial, min(played, settlingBuckets)
	trial.Buckets, trial.Stopped, trial.LostCacheWrites = slices.Clone(trial.Buckets[:played]), 0, nil
	for len(trial.Buckets) < wanted {
		trial.Buckets = append(trial.Buckets, trial.Buckets[len(trial.Buckets)-steady])
	}
	longer := *e
	longer.Trial, longer.repeated = &trial, float64(wanted-played)/float64(steady)
	return longer.upTo(end)
}

func (e *entry) upTo(end time.Duration) *entry {
	return cmp.Or(e.run, &Run{}).cut(*e, stretch{}, int(end/BucketWidth))
}

// figures gives a metric of each of one side's trials, in order of size and without those that are unknown.
func (d duel) figures(side int, path metric.Path) (figures []float64) {
	for _, pair := range d.rounds {
		if figure := pair[side].Figure(string(path)); figure.Known() {
			figures = append(figures, float64(figure))
		}
	}
	slices.Sort(figures)
	return figures
}

// isOverHorizon is true of the figures that addShares takes over the run's whole duration.
func isOverHorizon(path metric.Path) bool {
	scope, _, name := path.Split()
	_, isPercentile := percentileRanks[name]
	return scope != "windows" && (isPercentile || name == "success_ratio")
}

// horizon is the time that a trial's ratios cover.
func (e *entry) horizon() time.Duration {
	if e.CapSeconds > 0 {
		return time.Duration(e.CapSeconds * Number(time.Second)).Round(BucketWidth)
	}
	return e.played()
}

func (e *entry) findWeights() []int64 {
	if e.Trial.Stopped == 0 {
		return nil
	}
	return (&Run{Duration: e.horizon()}).weights(e.Trial)
}

// playedShare is the part of its run's duration for which a trial had traffic.
func (e *entry) playedShare() float64 {
	if e.weights == nil {
		return 1
	}
	var all int64
	for _, weight := range e.weights {
		all += weight
	}
	return float64(len(e.weights)) / float64(all)
}

// relapse is a flaw, since the seconds that would stand for the rest are not those of a recovery.
func (t *Trial) relapse() []flaw {
	end := int(t.Stopped / BucketWidth)
	if len(dips(t.Buckets[max(0, end-settlingBuckets):end], everything)) == 0 {
		return nil
	}
	return []flaw{relapseAt(t.Stopped)}
}

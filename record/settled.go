package record

import (
	"math"
	"time"
)

// Settling is how long a trial with until: recovered must have been healthy and steady before it ends.
const Settling = 4 * time.Second

const settlingBuckets = int(Settling / BucketWidth)

// Settled judges the last whole seconds of a trial that is still playing, [Settling] of them.
// They are healthy by the rule that gives [Recovery], for all requests and for each stream.
// They are steady if they also meet the SLO, and show no sign that the next would be different.
func (s Strategy) Settled(last []Bucket, slo SLO) (healthy, steady bool) {
	parts := []part{everything, allReads, allWrites}
	for stream := range last[0].Streams {
		parts = append(parts, part{stream, true, true})
	}
	for _, p := range parts {
		if len(dips(last, p)) > 0 {
			return false, false
		}
	}
	half := len(last) / 2
	earlier, later := s.measure(last[:half], everything), s.measure(last[half:], everything)
	whole := s.measure(last, everything)
	if earlier.Requests == 0 || later.Requests == 0 {
		return true, false
	}
	// An entry that stays out of date would miss the SLO in the end.
	ageing := slo.Staleness > 0 && later.MaxStalenessMillis > earlier.MaxStalenessMillis+milliseconds(Settling/4)
	ofCallers := SLO{Success: slo.Success, P99: slo.P99}
	return true, ofCallers.metBy(whole) && !ageing && !s.backlogBuilds(earlier, later, whole) && !drifts(earlier, later)
}

// backlogBuilds sees a queue that has not yet made anyone wait past the timeout.
func (s Strategy) backlogBuilds(earlier, later, whole Metrics) bool {
	const nearlyFull, inFlight, keptUp = 0.95, 5, 0.98
	longerWait := max(5, milliseconds(s.Timeout)/100)
	return whole.DBSustainedLoad >= nearlyFull ||
		whole.DBQueries < keptUp*whole.DBDemand-inFlight || // which shows even where a fault has lowered the capacity
		later.BacklogPeak >= 1 && later.BacklogPeak > earlier.BacklogPeak ||
		later.P50Millis > earlier.P50Millis+longerWait ||
		later.AnsweredP99Millis > earlier.AnsweredP99Millis+longerWait
}

// drifts is true while the cache is still filling or emptying, or failures are still dying away.
func drifts(earlier, later Metrics) bool {
	const tolerance, deviations = 0.2, 2.5
	differ := func(a, b Number) bool {
		return math.Abs(float64(a-b)) > max(tolerance*float64(max(a, b)), deviations*math.Sqrt(float64(a+b)))
	}
	unserved := func(m Metrics) Number { return m.Requests * (1 - m.SuccessRatio) }
	return differ(earlier.DBQueries, later.DBQueries) || differ(unserved(earlier), unserved(later))
}

package record

import (
	"math"

	"github.com/cachelab/cachelab/internal/metric"
)

var percentileRanks = map[string]float64{
	"p50_ms": 0.5, "p75_ms": 0.75, "p99_ms": 0.99, "p999_ms": 0.999, "answered_p99_ms": 0.99,
}

// band is what a harm would have been with a little more or less luck. Most figures move smoothly,
// and their gauges allow for that. These can leap, so they are doubted by the size of the leap.
func (e *entry) band(path metric.Path) (low, high float64) {
	if band, known := e.bands[path]; known {
		return band[0], band[1]
	}
	low, high = e.harm(path), e.harm(path)
	rank, isPercentile := percentileRanks[path.Metric()]
	switch {
	case path.Metric() == recoveryMetric && e.scopeOf(path).undecided():
		low, high = 0, 1
	case e.buckets == nil:
	case isPercentile:
		low, high = e.percentileBand(path, rank)
	case path.Metric() == "db_sustained_qps", path.Metric() == "db_sustained_load":
		low, high = e.sustainedBand(path)
	}
	e.bands[path] = [2]float64{low, high}
	return low, high
}

// percentileBand allows for a few more or fewer slow requests. Where about one request
// in a hundred misses the cache, a p99 leaps between 2 ms and a query's time by chance.
func (e *entry) percentileBand(path metric.Path, rank float64) (low, high float64) {
	buckets, p := e.part(path)
	var weights []int64
	requests := float64(e.scopeOf(path).Requests)
	if e.weights != nil && isOverHorizon(path) {
		weights = e.weights
		requests *= evenness(weights)
	}
	answers := answersIn(buckets, weights, p)
	latency, unanswered := answers.latency, answers.unanswered
	if path.Metric() == "answered_p99_ms" {
		unanswered = 0
	}
	const deviations = 2.5
	tail := 1 - rank
	width := max(min(tail/2, 0.05), deviations*math.Sqrt(rank*tail/requests))
	at := func(rank float64) float64 {
		return latency.PercentileWith(100*min(max(rank, 1e-6), 1), unanswered, e.strategy.Timeout)
	}
	return at(rank - width), at(rank + width)
}

// evenness is the share of its requests that a weighted sample is as sure as.
func evenness(weights []int64) float64 {
	var sum, squares float64
	for _, weight := range weights {
		sum, squares = sum+float64(weight), squares+float64(weight*weight)
	}
	return sum * sum / squares / float64(len(weights))
}

// sustainedBand allows for a burst that only just stood out from chance, or only just did not.
func (e *entry) sustainedBand(path metric.Path) (low, high float64) {
	buckets, p := e.part(path)
	low, high = e.harm(path), e.harm(path)
	for _, deviations := range []float64{byChance - 2, byChance + 2} {
		perSecond, load := e.strategy.sustainedDemand(buckets, p, deviations)
		figure := float64(perSecond) / e.scale
		if path.Metric() == "db_sustained_load" {
			figure = float64(load)
		}
		low, high = min(low, figure), max(high, figure)
	}
	return low, high
}

package record

import (
	"math"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/timing"
)

const allStreams = -1

// tallies is the part of a bucket that belongs to one stream, or to all.
func (b Bucket) tallies(stream int) []Tally {
	if stream == allStreams {
		return b.Streams
	}
	return b.Streams[stream : stream+1]
}

func (b Bucket) loads(stream int) (sum Loads) {
	if stream == allStreams {
		sum = b.Background
	}
	for _, t := range b.tallies(stream) {
		sum.Add(t.Loads)
	}
	return sum
}

// success is the share of requests that got a right answer in time.
func success(buckets []Bucket, stream int) Number {
	var good, all int64
	for _, b := range buckets {
		for _, t := range b.tallies(stream) {
			good += t.Outcomes[OK] + t.Outcomes[Stale]
			for _, n := range t.Outcomes {
				all += n
			}
		}
	}
	return ratio(good, all)
}

// measure computes the metrics that any stretch of buckets has.
func (s Strategy) measure(buckets []Bucket, stream int) Metrics {
	var (
		sum     Tally
		peak    int64
		latency timing.Counter
	)
	for _, b := range buckets {
		for _, t := range b.tallies(stream) {
			for outcome, n := range t.Outcomes {
				sum.Outcomes[outcome] += n
			}
			sum.Hits += t.Hits
			sum.ExpiredHits += t.ExpiredHits
			latency.Merge(t.Latency)
		}
		sum.Loads.Add(b.loads(stream))
		peak = max(peak, b.loads(stream).Demand)
	}
	count := func(o Outcome) Number { return Number(sum.Outcomes[o]) }
	unanswered := sum.Outcomes[Shed] + sum.Outcomes[Failed] + sum.Outcomes[Dropped]

	m := unknownMetrics()
	m.OK, m.Stale, m.Wrong = count(OK), count(Stale), count(Wrong)
	m.Shed, m.Failed, m.Dropped = count(Shed), count(Failed), count(Dropped)
	m.Requests = m.OK + m.Stale + m.Wrong + Number(unanswered)
	m.SuccessRatio = success(buckets, stream)
	for second := range slices.Chunk(buckets, bucketsPerSecond) {
		if share := success(second, stream); share < m.WorstSecondSuccess || !m.WorstSecondSuccess.Known() {
			m.WorstSecondSuccess = share
		}
	}
	m.HitRatio, m.ExpiredHits = ratio(Number(sum.Hits), m.Requests), Number(sum.ExpiredHits)

	m.DBDemand, m.DBQueries = Number(sum.Loads.Demand), Number(sum.Loads.Completed)
	m.DBPeakQPS = Number(peak) * Number(bucketsPerSecond)
	if s.Capacity > 0 {
		m.DBCapacityQPS = Number(s.Capacity)
		m.DBPeakLoad = m.DBPeakQPS / m.DBCapacityQPS
		m.Waited = Number(latency.AtLeast(s.QueryTime / 2))
	}

	percentile := func(p float64) Number { return Number(latency.PercentileWith(p, unanswered, s.Timeout)) }
	m.P50Millis, m.P75Millis, m.P99Millis, m.P999Millis = percentile(50), percentile(75), percentile(99), percentile(99.9)
	m.AnsweredP99Millis = Number(latency.Percentile(99))

	// Traffic has no writes, so nothing can be out of date or lost.
	m.MaxStalenessMillis, m.LostWrites = 0, 0

	if stream == allStreams {
		m.addGauges(buckets)
		m.addNodes(buckets)
		m.addCacheWrites(buckets)
	}
	return m
}

// addGauges fills in what no single stream has.
func (m *Metrics) addGauges(buckets []Bucket) {
	var lag timing.Counter
	m.RedisErrors, m.RedisRedirects = 0, 0
	for _, b := range buckets {
		lag.Merge(b.Lag)
		m.RedisErrors += Number(b.RedisErrors)
		m.RedisRedirects += Number(b.Redirects)
		if b.Cache != nil {
			m.RedisPeakBytes = higher(m.RedisPeakBytes, Number(b.Cache.Bytes))
			m.RedisPeakKeys = higher(m.RedisPeakKeys, Number(b.Cache.Keys))
		}
	}
	m.LagP99Millis = Number(lag.Percentile(99))
}

func higher(soFar, n Number) Number {
	if !soFar.Known() {
		return n
	}
	return Number(math.Max(float64(soFar), float64(n)))
}

// Measure computes a trial's metrics.
func (r *Run) Measure(s Strategy, t *Trial) Scopes {
	overRun := func(stream int) Metrics {
		m := s.measure(t.Buckets, stream)
		m.OutageSeconds = Number(len(dips(t.Buckets[:r.buckets()], stream))) / Number(bucketsPerSecond)
		m.Recovery, m.RecoverySeconds = recovery(t.Buckets[:r.buckets()], stream, t.Faults)
		return m
	}
	whole := overRun(allStreams)
	whole.DBQueriesServer, whole.LostCacheWrites = optional(t.ServerQueries), t.lostBetween(0, len(t.Buckets))
	events := r.Timeline(t)
	whole.DetectionSeconds = t.timeTo(Detected, events)
	whole.PromotionSeconds = t.timeTo(Promoted, events)
	whole.ClientRecoverySeconds = t.timeTo(ClientRecovered, events)

	scopes := Scopes{Metrics: whole, Reads: whole, Traffic: map[string]Metrics{}, Windows: map[string]Metrics{}}
	for i, name := range r.Streams {
		scopes.Traffic[name] = overRun(i)
	}
	for _, w := range r.Windows {
		scopes.Windows[w.Name] = s.measureSpan(t, w.Start, w.Stop)
	}
	return scopes
}

func (s Strategy) measureSpan(t *Trial, start, stop time.Duration) Metrics {
	from, to := int(start/BucketWidth), int(stop/BucketWidth)
	m := s.measure(t.Buckets[from:to], allStreams)
	m.LostCacheWrites = t.lostBetween(from, to)
	return m
}

// Point is a short stretch of a trial.
type Point struct {
	Start, Width time.Duration
	Metrics
}

// Series cuts a trial into points of the given number of buckets. With tail, it
// goes on past the run's duration, for as long as queries were still ending.
func (r *Run) Series(s Strategy, t *Trial, bucketsPerPoint int, tail bool) []Point {
	buckets := t.Buckets
	if !tail {
		buckets = buckets[:r.buckets()]
	}
	var points []Point
	var start time.Duration
	for chunk := range slices.Chunk(buckets, bucketsPerPoint) {
		width := time.Duration(len(chunk)) * BucketWidth
		points = append(points, Point{start, width, s.measureSpan(t, start, start+width)})
		start += width
	}
	return points
}

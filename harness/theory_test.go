package harness_test

import (
	"math"
	"testing"

	"github.com/cachelab/cachelab/internal/labtest"
)

// These hold the lab to answers that do not come from it. A tolerance for
// chance is about four standard deviations.

func TestStampedeIsRateTimesRebuildTime(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	summary := holds(t, `
duration: 2s
database: {query_time: 1s, connections: 40}
app: {instances: 6, timeout: 5s}
traffic: [{rate: 70, arrivals: constant, keys: {pattern: uniform, count: 1}}]
faults: [{at: 0.5s, type: delete, hottest: 1}]
strategies: [{name: naive}, {name: singleflight, use: [singleflight]}, {name: mutex, use: [mutex]}]
expect:
  - singleflight.db_demand == 6 and mutex.db_demand == 1
  - naive.db_queries == naive.db_demand and naive.db_queries == naive.db_queries_server`)
	near(t, "stampede", summary.Strategies[0].Metrics.DBDemand, 1+70*1, 7)
}

func TestBloomLetsThroughItsErrorRate(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	summary := holds(t, `
duration: 2.5s
database: {query_time: 1ms}
traffic: [{name: absent, rate: 4000, keys: {pattern: absent}}, {name: rows, rate: 200, keys: {pattern: uniform}}]
strategies:
  - {name: local, use: [bloom]}
  - {name: shared, use: [{bloom: {error_rate: 10%, store: redis}}]}
expect: [local.wrong + shared.wrong == 0]`)
	for i, rate := range []float64{0.01, 0.1} {
		m := summary.Strategies[i].Traffic["absent"]
		near(t, "false positives", m.DBDemand/m.Requests, rate, 4*math.Sqrt(rate/10_000))
	}
}

// A key read at rate r with TTL T hits rT/(1+rT) of the time. Staggered warming
// is that steady state, so the first half second must show it too.
func TestHitRatioFollowsTheTTL(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	summary := holds(t, `
duration: 3s
database: {query_time: 0s}
cache: {ttl: 1s, warm: staggered}
traffic: [{rate: 2000, keys: {pattern: uniform, count: 1000}}]
windows: [{name: opening, start: 0s, stop: 0.5s}]
strategies: [{name: one_second}, {name: quarter, set: {cache.ttl: 250ms}}]
expect: [quarter.db_queries == quarter.db_queries_server]`)
	for i, rT := range []float64{2, 0.5} {
		near(t, "hit ratio", summary.Strategies[i].Metrics.HitRatio, rT/(1+rT), 0.025)
		near(t, "opening hit ratio", summary.Strategies[i].Windows["opening"].HitRatio, rT/(1+rT), 0.06)
	}
}

// 100 keys go through one cycle each, and a cycle's loads are geometric with a
// mean of e^(1/β). The pool is wide enough that no load queues.
func TestXFetchLoadsPerCycle(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	summary := holds(t, `
duration: 3.5s
database: {query_time: 200ms, connections: 150}
cache: {ttl: 1h, age: 59m57s}
traffic: [{rate: 4000, keys: {pattern: uniform, count: 100}}]
strategies: [{name: one, use: [xfetch]}, {name: two, use: [{xfetch: {beta: 2}}]}]`)
	for i, beta := range []float64{1, 2} {
		mean := math.Exp(1 / beta)
		near(t, "loads per cycle", summary.Strategies[i].Metrics.DBDemand/100, mean, 4*math.Sqrt(mean*(mean-1)/100))
	}
}

// Half of the requests arrive during the freeze, and wait evenly from all of it to none.
func TestFrozenServerPercentiles(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	summary := holds(t, `
duration: 10s
app: {timeout: 1m, redis_timeout: 1m}
traffic: [{rate: 200, arrivals: constant, keys: {count: 100}}]
faults: [{at: 2s, for: 5s, type: pause}]
strategies: [{name: s}]
expect: [s.ok == 2000 and s.db_demand == 0]`)
	near(t, "p75", summary.Strategies[0].Metrics.P75Millis, 2500, 200)
	near(t, "p99", summary.Strategies[0].Metrics.P99Millis, 4900, 200)
}

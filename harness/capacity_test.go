package harness_test

import (
	"testing"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/record"
)

// At full size, this would be out of two cores' reach.
const inProduction = `
duration: 7s
database: {rows: 20000, query_time: 40ms, connections: 400}
app: {timeout: 300ms, instances: 1}
traffic: [{rate: 40000, keys: {pattern: uniform}}]
faults: [{at: 0.5s, type: flush}]
strategies: [{name: naive}, {name: guarded, use: [{bulkhead: {limit: 400}}]}]
expect:
  - naive.recovery == "collapsed" and guarded.recovery == "recovered"
scale: `

func TestTwoScalesAgree(t *testing.T) {
	labtest.In(t, labtest.Long)
	small, large := holds(t, inProduction+"1/40"), holds(t, inProduction+"1/10")
	for i, s := range small.Strategies {
		a, b := s.Metrics, large.Strategies[i].Metrics
		near(t, s.Name+"'s success", a.SuccessRatio, float64(b.SuccessRatio), 0.05)
		near(t, s.Name+"'s demand at full size", 40*a.DBDemand, float64(10*b.DBDemand), float64(b.DBDemand))
		near(t, s.Name+"'s peak over capacity", a.DBPeakLoad, float64(b.DBPeakLoad), 0.35*float64(b.DBPeakLoad))
		if a.Recovery == record.Recovered {
			near(t, s.Name+"'s recovery", a.RecoverySeconds, float64(b.RecoverySeconds), 1)
		}
	}
}

func TestActionsAndCoresSetWhatTheDatabaseCompletes(t *testing.T) {
	labtest.In(t, labtest.Long)
	holds(t, `
duration: 2s
database: {rows: 100, query_time: 50ms, connections: 4, cores: 8}
app: {timeout: 200ms}
cache: {warm: cold}
traffic: [{rate: 400, arrivals: constant, keys: {pattern: absent}}, {name: idle, rate: 0, keys: {count: 50}}]
windows: [{name: before, start: 0s, stop: 0.5s}, {name: after, start: 1s}]
strategies:
  - {name: shrunk, actions: [{at: 0.5s, type: pool, connections: 2}]}
  - {name: past_cores, actions: [{at: 0.5s, type: pool, connections: 16}]}
  - {name: enabled, actions: [{at: 0.5s, type: enable, layer: bloom}, {at: 1s, type: backfill, rate: 40, hottest: 20}]}
expect:
  - past_cores.windows.before.db_queries <= 40 and enabled.windows.before.db_demand >= 195
  - shrunk.windows.after.db_queries > 30 and shrunk.windows.after.db_queries <= 42
  - past_cores.windows.after.db_queries > 130 and past_cores.windows.after.db_queries <= 168
  - past_cores.db_capacity_qps == 80 and past_cores.windows.after.db_capacity_qps == 160 and shrunk.windows.after.db_peak_load >= 10
  - enabled.windows.after.db_demand < 45 and enabled.redis_peak_keys == 20`)
}

func TestDeadlinesHoldWithThePipelinedClient(t *testing.T) {
	labtest.In(t, labtest.Long)
	holds(t, `
duration: 3s
app: {client: pipelined, timeout: 200ms, redis_timeout: 10s}
traffic: [{rate: 500}]
faults: [{at: 0.5s, for: 1.5s, type: pause}]
windows: [{name: frozen, start: 0.6s, stop: 1.7s}, {name: after, start: 2.5s}]
strategies:
  - name: waits
  - {name: falls_back, set: {app.redis_timeout: 50ms}}
expect:
  - waits.windows.frozen.ok == 0 and waits.dropped == 0 and waits.windows.after.failed == 0
  - falls_back.failed == 0 and falls_back.windows.frozen.p50_ms >= 70 and falls_back.windows.frozen.p99_ms < 150`)
}

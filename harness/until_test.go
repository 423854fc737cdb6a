package harness_test

import (
	"testing"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/record"
)

func TestATrialEndsOnceItHasRecoveredFromItsLastFault(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	summary := holds(t, `
duration: 10m
until: recovered
app: {timeout: 200ms, on_cache_error: fail}
traffic: [{name: users, rate: 500, keys: {pattern: uniform, count: 100}}]
cache_writer: {rate: 100}
faults: [{at: 500ms, type: blackhole, for: 500ms, every: 1s, times: 2}]
strategies: [{name: naive}]
expect:
  - naive.recovery == "recovered"
  - naive.success_ratio > 0.99 and naive.failed > 0.05 * naive.requests
  - naive.lost_cache_writes == 0`)
	trial := summary.Strategies[0].Trials[0]
	if played := trial.PlayedSeconds; played < 2+record.Number(record.Settling.Seconds()) || played > 20 {
		t.Errorf("it played for %v s", played)
	}
	near(t, "requests", trial.Metrics.Requests, 500*float64(trial.PlayedSeconds), 300)
	near(t, "cache writes", trial.Metrics.CacheWrites+trial.Metrics.CacheWriteErrors, 100*float64(trial.PlayedSeconds), 1)
}

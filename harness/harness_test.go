package harness_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// This one measures nothing, so it can take every layer, fault and topology past the race detector.
func TestEverythingAtOnceAccountsForEveryRequest(t *testing.T) {
	labtest.In(t, labtest.Race)
	run := play(t, `
duration: 3s
database: {rows: 200, query_time: 5ms}
app: {instances: 2, redis_connections: 4, retries: 1}
cache: {ttl: 1s, warm: staggered}
traffic: [{name: users, rate: 100, arrivals: constant}, {name: absent, rate: 20, arrivals: constant, keys: {pattern: absent}}]
faults:
  - {at: 0.2s, type: delete, share: 50%}
  - {at: 0.4s, for: 0.3s, type: latency, target: redis, delay: 20ms}
  - {at: 1s, for: 0.3s, type: pause, target: database}
  - {at: 1.5s, type: flush}
  - {at: 2s, for: 0.3s, type: kill, target: master}
  - {at: 2.6s, type: kill, target: database}
strategies:
  - name: sentinel
    set: {redis.topology: sentinel, cache_writer.rate: 20}
    use: [validate, local_cache, bloom, refresh_ahead, xfetch, logical_expiry, singleflight, mutex, jitter, null_cache, gutter, prewarm, admission, breaker, rate_limit, bulkhead]
  - {name: cluster, use: [mutex], set: {redis.topology: cluster, app.client: pipelined}}`, nil)
	for _, s := range run.Summarize().Strategies {
		trial := s.Trials[0]
		if m := trial.Metrics; m.Requests != 360 || m.OK < 100 || m.Wrong != 0 || len(trial.Faults) != 6 {
			t.Errorf("%s: %v requests, %v ok, %v wrong, %d faults", s.Name, m.Requests, m.OK, m.Wrong, len(trial.Faults))
		}
		for _, flaw := range trial.Flaws {
			if flaw.Check == "count" || flaw.Check == "fault" {
				t.Errorf("%s: %v", s.Name, flaw)
			}
		}
	}
}

func TestInterruptKeepsFinishedTrials(t *testing.T) {
	t.Parallel()
	s, err := scenarios.Parse("test", []byte(`
duration: 1s
app: {timeout: 10m, redis_timeout: 10m}
traffic: [{rate: 50}]
strategies: [{name: first}, {name: frozen, set: {faults: [{at: 0.3s, type: pause}, {at: 0.3s, type: pause, target: database}]}}]`))
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	dir := t.TempDir()
	_, err = harness.Run(ctx, s, harness.Options{Dir: dir, Progress: func(p harness.Progress) {
		if p.Strategy == "frozen" && p.Played == 2*record.BucketWidth {
			time.AfterFunc(500*time.Millisecond, interrupt)
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v", err)
	}
	run, err := record.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	files, _ := os.ReadDir(dir + "/trials")
	if len(run.Counted("first")) != 1 || len(run.Counted("frozen")) != 0 || len(files) != len(run.Trials) {
		t.Errorf("%d trials in %d files", len(run.Trials), len(files))
	}
}

func TestCacheThatCannotBeWarmedIsBadInput(t *testing.T) {
	t.Parallel()
	s, err := scenarios.Parse("test", []byte("redis: {config: {maxmemory: 2mb}}\ntraffic: [{rate: 1}]\nstrategies: [{name: a}]"))
	if err != nil {
		t.Fatal(err)
	}
	run, err := harness.Run(t.Context(), s, harness.Options{Dir: t.TempDir()})
	if refusal, ok := errors.AsType[*scenarios.Error](err); !ok || run != nil || !strings.Contains(refusal.Cause, "Redis itself takes") {
		t.Errorf("error %v", err)
	}
}

// Honesty rule 1.
func TestStrategiesGetTheSameArrivalsAndAFreshStart(t *testing.T) {
	labtest.In(t, labtest.Long)
	var order []string
	run := play(t, `
duration: 1s
seed: 7
repeats: 2
cache: {warm: cold}
traffic: [{rate: 500, keys: {pattern: uniform, count: 20}}]
strategies: [{name: a, use: [mutex]}, {name: b, use: [mutex], set: {database.query_time: 900ms}}]`, func(p harness.Progress) {
		if p.Ended != nil {
			order = append(order, fmt.Sprint(p.Strategy, p.Seed))
		}
	})
	if diff := cmp.Diff([]string{"a7", "b7", "a8", "b8"}, slices.Compact(order)); diff != "" {
		t.Errorf("repeats are not interleaved: %s", diff)
	}
	arrivals := func(strategy, repeat int) (perBucket []record.Number) {
		s := run.Strategies[strategy]
		for _, p := range run.Series(s, run.Counted(s.Name)[repeat], 1, false) {
			perBucket = append(perBucket, p.Requests)
		}
		return perBucket
	}
	if !cmp.Equal(arrivals(0, 0), arrivals(1, 0)) || !cmp.Equal(arrivals(0, 1), arrivals(1, 1)) || cmp.Equal(arrivals(0, 0), arrivals(0, 1)) {
		t.Error("arrivals should follow the seed, and nothing else")
	}
	for _, trial := range run.Summarize().Strategies[0].Trials {
		near(t, "loads of 20 cold keys", trial.Metrics.DBDemand, 20, 0)
	}
}

// Honesty rules 2, 5 and 7.
func TestOverloadShowsInDemandAndNothingRelievesIt(t *testing.T) {
	labtest.In(t, labtest.Long)
	holds(t, `
duration: 2s
database: {query_time: 200ms, connections: 10}
app: {timeout: 100ms}
traffic: [{rate: 500, arrivals: constant, keys: {pattern: absent}}]
strategies: [{name: s}]
expect:
  - s.db_demand >= 990 and s.db_demand <= 1000 and s.failed == 1000
  - s.db_capacity_qps == 50 and s.db_peak_load >= 10
  # Every caller gives up, yet each query holds its connection to the end.
  - s.db_queries >= 90 and s.db_queries <= 110 and s.db_queries == s.db_queries_server`)
}

// Honesty rule 5. A client that retried would ride out the frozen 300 ms.
func TestNoRetriesButThoseAskedFor(t *testing.T) {
	labtest.In(t, labtest.Long)
	holds(t, `
duration: 1s
app: {redis_timeout: 100ms, on_cache_error: fail}
traffic: [{rate: 200, arrivals: constant, keys: {count: 100}}]
faults: [{at: 0.3s, for: 0.3s, type: pause, target: redis}]
strategies:
  - name: standalone
  - {name: sentinel, set: {redis.topology: sentinel}}
  - {name: cluster, set: {redis.topology: cluster, redis.failure_timeout: 5s}}
  - {name: pipelined, set: {app.client: pipelined}}
  - {name: retrying, set: {app.retries: 5}}
expect:
  - min(standalone.failed, sentinel.failed, cluster.failed, pipelined.failed) >= 33
  - retrying.failed == 0 and retrying.redis_errors > 50`)
}

// Honesty rule 4.
func TestFaultWithNoEffectIsTriedTwiceAndInconclusive(t *testing.T) {
	t.Parallel()
	run := playApart(t, `
duration: 300ms
cache: {warm: cold}
traffic: [{rate: 100, keys: {pattern: absent}}]
faults: [{at: 100ms, type: flush}]
strategies: [{name: s}]`)
	summary := run.Summarize()
	flaws := summary.Strategies[0].Trials[0].Flaws
	if summary.Valid || len(run.Trials) != 2 || !slices.ContainsFunc(flaws, func(f record.Flaw) bool { return f.Check == "fault" }) {
		t.Errorf("valid %v after %d attempts, flaws %v", summary.Valid, len(run.Trials), flaws)
	}
}

// Honesty rule 4. Nothing is wrong with the servers here, and a chart would show a collapse.
func TestSaturatedLabIsInconclusive(t *testing.T) {
	labtest.In(t, labtest.Long)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	summary := play(t, `
duration: 1s
app: {timeout: 50ms}
traffic: [{rate: 300000, keys: {count: 100}}]
strategies: [{name: s}]`, nil).Summarize()
	if summary.Valid || !strings.Contains(summary.Verdict.Sentence, "use a smaller --scale") || summary.Strategies[0].Metrics.Requests.Known() {
		t.Errorf("valid %v: %s", summary.Valid, summary.Verdict.Sentence)
	}
}

func TestFiveThousandPerSecondIsValid(t *testing.T) {
	labtest.In(t, labtest.Long)
	holds(t, "duration: 3s\ntraffic: [{rate: 5000, arrivals: constant}]\nstrategies: [{name: s}]\nexpect: [s.ok == 15000]")
}

func TestClientComesBackWithAFrozenServer(t *testing.T) {
	labtest.In(t, labtest.Long)
	holds(t, `
duration: 4s
app: {on_cache_error: fail}
traffic: [{rate: 3000, keys: {count: 1000}}]
faults: [{at: 0.5s, for: 1.4s, type: pause}]
strategies: [{name: paused}, {name: crashed, set: {faults.pause.type: kill, app.on_cache_error: database, database.query_time: 0s}}]
expect:
  - paused.recovery == "recovered" and paused.client_recovery_s < 1.8
  - crashed.client_recovery_s < 1.8`)
}

func TestLostBloomFilterLosesOnWrongAnswers(t *testing.T) {
	labtest.In(t, labtest.Long)
	summary := holds(t, `
duration: 1s
traffic: [{rate: 400, arrivals: constant, keys: {count: 100}}]
faults: [{at: 0.5s, type: flush}]
strategies: [{name: naive}, {name: bloom, use: [{bloom: {store: redis}}]}]
expect:
  - bloom.wrong > 180 and bloom.db_demand < 3 and naive.wrong == 0 and naive.db_demand > 30`)
	if v := summary.Verdict; !slices.Equal(v.Winners, []string{"naive"}) || v.DecidedBy != "wrong" {
		t.Errorf("%+v", v)
	}
}

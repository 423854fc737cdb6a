package harness_test

import (
	"context"
	"testing"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/strategies"
)

// Each row is read 12 times a second, so a reader usually refills it within the lag.
const readAfterWrite = `
duration: 1.5s
database: {rows: 50, query_time: 1ms, write_time: 1ms, connections: 4, replica_lag: 200ms}
app: {instances: 2, redis_connections: 8}
traffic:
  - {name: readers, rate: 600, keys: {pattern: uniform}}
  - {name: writers, rate: 40, writes: 100%, keys: {pattern: uniform}}
`

func TestConformsInCachingOldRowsFromALaggingReplica(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	labtest.EachRuntime(t, func(t *testing.T, runtime string) {
		holdsOn(t, harness.Runtime(runtime), readAfterWrite+`
strategies:
  - {name: lagging}
  - {name: primary, set: {database.replica_lag: 0s}}
  - {name: early, use: [{double_delete: {first: after, delay: 50ms}}]}
  - {name: late, use: [{double_delete: {first: after, delay: 400ms}}]}
expect:
  - lagging.stale_entries > 15 and primary.stale_entries < 3
  - early.stale_entries > 15 and late.stale_entries == 0 and late.stale > 0
  - lagging.db_queries > 20 and lagging.db_queries_server == lagging.db_queries
  - lagging.lost_writes + lagging.wrong == 0`)
	})
}

func TestOnlyADeleteAfterTheLagCuresWhatAReplicaLeaves(t *testing.T) {
	labtest.In(t, labtest.Long)
	holds(t, readAfterWrite+`
strategies:
  - {name: captured, use: [cdc]}
  - {name: leased, use: [lease]}
  - {name: late, use: [{double_delete: {first: after, delay: 2s}}], set: {database.replica_lag: 1.5s}}
expect:
  - min(captured.stale_entries, leased.stale_entries) > 15
  - late.stale_entries == 0 and late.stale > 100`)
}

// Every request is a load, so a fault that missed the replica would harm none.
const onlyLoads = `
duration: 2s
database: {rows: 50, query_time: 2ms, connections: 4, cores: 2, replica_lag: 1m}
app: {instances: 2, timeout: 100ms, redis_timeout: 50ms, redis_connections: 4}
traffic: [{name: users, rate: 100, arrivals: constant}]
windows: [{name: during, start: 0.6s, stop: 0.8s}]
`

func TestFaultsOnTheDatabaseReachTheLoadsOnItsReplica(t *testing.T) {
	labtest.In(t, labtest.Long)
	for name, fault := range map[string]string{
		"kill": "", "restart": "", "pause": "", "partition": "", "blackhole": "",
		"latency": "delay: 200ms", "slow_queries": "delay: 200ms", "bandwidth": "rate: 1kb",
	} {
		t.Run(name, func(t *testing.T) {
			summary := holds(t, onlyLoads+`
faults: [{at: 0.3s, for: 700ms, target: database, type: `+name+`, `+fault+`}]
strategies: [{name: direct, use: [no_cache]}]
expect: [direct.windows.during.ok == 0 and direct.ok > 60]`)
			struck := summary.Strategies[0].Trials[0].Faults[0].Servers
			if len(struck) != 2 || struck[1] != struck[0]+"-replica" {
				t.Errorf("it struck %v", struck)
			}
		})
	}
}

func TestConformsInProvingACPULimitOnAnIdlePrimary(t *testing.T) {
	labtest.In(t, labtest.Long)
	labtest.OnDocker(t, func(t *testing.T) {
		holdsOn(t, harness.Docker, onlyLoads+`
faults: [{at: 0.3s, target: database, type: cpu, limit: 50%}]
strategies: [{name: direct, use: [no_cache]}]
expect: [direct.db_queries_server > 100]`)
	})
}

// The replica's query time is lifted while such code warms the cache, and must be back for the trial.
func TestAReadPathOfYourOwnMeetsTheReplicaAndTheWorkers(t *testing.T) {
	labtest.In(t, labtest.Long)
	uncached := strategies.Replace(func(p *strategies.Path) strategies.Reader {
		return func(ctx context.Context, id int64) (strategies.Row, error) {
			row, err := p.Database.Load(ctx, id)
			p.Redis.Do(ctx, "SET", p.Key(id), row.Value, "EX", 14400)
			return row, err
		}
	})
	holdsWith(t, harness.Options{Own: map[string]strategies.Custom{"mine": uncached}}, `
duration: 1s
database: {rows: 20, query_time: 100ms, replica_lag: 1m}
app: {instances: 1, workers: 2, backlog: 1, connections: 4, after_timeout: finish}
traffic: [{name: users, rate: 100, arrivals: constant}]
strategies: [{name: mine, own: true}]
expect:
  - mine.workers_busy_peak == 2 and mine.shed > 60
  - mine.db_queries > 10 and mine.db_queries < 25 and mine.db_queries_server == mine.db_queries`)
}

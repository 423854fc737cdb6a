package harness_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/scenarios"
)

// Each scenario here is judged by what the app met, which no fault's own proof can fake.

const struckBriefly = `
duration: 3s
database: {rows: 2000, query_time: 5ms}
app: {timeout: 200ms, redis_timeout: 100ms, redis_connections: 8, on_cache_error: fail}
windows: [{name: during, start: 0.7s, stop: 0.9s}, {name: after, start: 2.6s}]
`

const redisFaults = struckBriefly + `
traffic: [{rate: 300, arrivals: constant, keys: {pattern: uniform, count: 100}}]
faults: [{name: f, at: 0.2s, for: 0.8s, type: kill}]
strategies:
  - name: kill
  - {name: pause, set: {faults.f.type: pause}}
  - {name: partition, set: {faults.f.type: partition}}
  - {name: blackhole, set: {faults.f.type: blackhole}}
  - {name: empty, set: {faults.f.type: restart, faults.f.from: empty, redis.config.appendonly: yes}}
  - {name: rdb, set: {faults.f.type: restart, faults.f.from: rdb, redis.config.save: "60 1"}}
  - {name: aof, set: {faults.f.type: restart, faults.f.from: aof, redis.config.appendonly: yes}}
  # It lasts until the window's last request has timed out.
  - {name: bandwidth, set: {faults.f.type: bandwidth, faults.f.for: 1s, faults.f.rate: 100kb, database.value_size: 2kb}}
  - name: reset
    set: {faults: [{at: 0.2s, for: 0.8s, type: latency, delay: 50ms}, {at: 0.5s, type: reset}]}
  - name: maxclients
    set: {faults: [{at: 0.2s, for: 0.8s, type: maxclients, limit: 1}, {at: 0.5s, type: reset}]}
  - name: maxmemory
    set: {faults.f.type: maxmemory, faults.f.limit: 4mb, database.value_size: 50kb, redis.config.maxmemory-policy: allkeys-lru}
  - name: restart_app
    use: [{local_cache: {ttl: 1h}}]
    set: {faults.f.type: restart_app, faults.f.target: app}
  - {name: disconnect, set: {faults.f.type: disconnect, faults.f.target: instance}}
  - name: flush
    set: {faults: [{at: 0.2s, type: flush}]}
  - name: delete
    set: {faults: [{at: 0.2s, every: 1s, times: 2, type: delete, hottest: 10}]}
expect:
  - kill.windows.during.ok + pause.windows.during.ok + partition.windows.during.ok + blackhole.windows.during.ok == 0
  - empty.windows.during.ok + rdb.windows.during.ok + aof.windows.during.ok + restart_app.windows.during.ok == 0
  - min(kill.db_demand, empty.db_demand, flush.db_demand) > 80
  - rdb.db_demand + aof.db_demand + pause.db_demand + partition.db_demand + blackhole.db_demand == 0
  - disconnect.windows.during.success_ratio > 0.55 and disconnect.windows.during.success_ratio < 0.92
  - delete.db_demand >= 15 and delete.db_demand <= 23
  # 100 KB a second is a sixth of these replies, however many connections carry them.
  - bandwidth.windows.during.success_ratio < 0.3
  - reset.windows.during.p50_ms >= 50 and reset.failed >= 5 and reset.failed <= 40
  - maxclients.windows.during.ok == 0 and maxclients.redis_rejected_connections > 50
  - maxmemory.redis_evictions > 30 and maxmemory.windows.during.hit_ratio < 0.8 and maxmemory.windows.after.redis_evictions == 0
  # Its local caches would otherwise keep it to 400 reads of Redis.
  - restart_app.redis_ops > 250 and restart_app.windows.after.redis_ops > 10`

// A pool whose sessions break is small, or starting them all again would take both cores.
const databaseFaults = struckBriefly + `
traffic: [{rate: 300, arrivals: constant, keys: {pattern: absent}}]
faults: [{name: f, at: 0.2s, for: 0.8s, type: kill, target: database}]
strategies:
  - {name: restart, set: {faults.f.type: restart, database.connections: 6}}
  - {name: pause, set: {faults.f.type: pause, faults.f.for: 1s}}
  - {name: blackhole, set: {faults.f.type: blackhole, database.connections: 6}}
  - {name: lock_table, set: {faults.f.type: lock_table, faults.f.for: 1s}}
  - {name: slow_queries, set: {faults.f.type: slow_queries, faults.f.delay: 40ms}}
  - {name: latency, set: {faults.f.type: latency, faults.f.delay: 40ms}}
expect:
  - restart.windows.during.ok + pause.windows.during.ok + blackhole.windows.during.db_queries + lock_table.windows.during.ok == 0
  - min(slow_queries.windows.during.p50_ms, latency.windows.during.p50_ms) >= 45
  - max(slow_queries.windows.after.p50_ms, latency.windows.after.p50_ms) < 40
  - pause.db_queries == pause.db_queries_server and abs(restart.db_queries - restart.db_queries_server) < 20`

const neighbourFaults = `
duration: 2s
redis: {config: {lazyfree-lazy-user-del: "no"}}    # Valkey would free the key in the background
database: {rows: 100}
traffic: [{rate: 300, arrivals: constant}]
windows: [{name: after, start: 1.6s}]
strategies:
  - {name: del, set: {faults: [{at: 0.2s, type: remove_big_key, fields: 400000}]}}
  - {name: keys, set: {faults: [{at: 0.2s, type: list_keys, keys: 400000}]}}
  - {name: deploy, use: [{local_cache: {ttl: 1h}}], set: {faults: [{at: 0.8s, for: 0.3s, type: deploy}]}}
  - {name: undeployed, use: [{local_cache: {ttl: 1h}}]}
expect:
  - min(del.redis_slow_commands, keys.redis_slow_commands) >= 1 and min(del.waited, keys.waited) >= 1
  - del.windows.after.redis_peak_keys == 100 and keys.windows.after.redis_peak_keys == 400100
  - deploy.failed == 0 and deploy.redis_ops > 1.15 * undeployed.redis_ops`

const topologyFaults = `
duration: 5s
redis: {topology: cluster}
database: {rows: 2000}
app: {topology_refresh: 200ms, on_cache_error: fail}
traffic: [{rate: 300, arrivals: constant, keys: {pattern: uniform}}]
cache_writer: {rate: 100}
windows: [{name: after, start: 4.6s}]
strategies:
  - {name: cluster, set: {faults: [{at: 0.5s, type: failover}]}}
  - {name: sentinel, set: {redis.topology: sentinel, faults: [{at: 0.5s, type: failover}]}}
  - {name: add, set: {faults: [{at: 0.5s, for: 2s, type: reshard}]}}
  - {name: drain, set: {faults: [{at: 0.5s, for: 2s, type: reshard, change: drain}]}}
  - {name: split, set: {redis.topology: sentinel, faults: [{at: 0.2s, type: partition, from: peers}]}}
expect:
  - cluster.promotion_s < 3 and cluster.lost_cache_writes == 0 and sentinel.promotion_s < 3
  - min(add.redis_redirects, drain.redis_redirects) > 0
  - add.wrong + drain.wrong + add.db_demand + drain.db_demand + add.lost_cache_writes + drain.lost_cache_writes == 0
  - split.detection_s < 3 and split.success_ratio > 0.95`

const dockerOnlyFaults = `
duration: 6s
app: {topology_refresh: 200ms}
traffic: [{rate: 1000, keys: {count: 100}}]
cache_writer: {rate: 100}
windows: [{name: during, start: 0.7s, stop: 1.2s}, {name: after, start: 5.6s}]
strategies:
  - {name: cpu, set: {faults: [{at: 0.2s, for: 1.5s, type: cpu, limit: 1%}]}}
  - {name: split, set: {redis.topology: cluster, faults: [{at: 0.2s, for: 3.5s, type: partition, from: peers}]}}
expect:
  - cpu.windows.during.p75_ms > 20 and cpu.windows.after.p75_ms < 20
  - split.promotion_s < 3.5 and split.lost_cache_writes > 10`

// faultCases are the scenarios that a runtime can play, by name.
func faultCases(runtime string) map[string]string {
	cases := map[string]string{
		"redis":      redisFaults,
		"database":   databaseFaults,
		"neighbours": neighbourFaults,
		"topology":   topologyFaults,
	}
	if runtime == "docker" {
		cases["containers"] = dockerOnlyFaults
	}
	return cases
}

// A strategy may replace the scenario's faults, so only those left in its variant count.
func TestEveryFaultHasAConformanceCase(t *testing.T) {
	played := map[string]bool{}
	for _, text := range faultCases("docker") {
		s := parse(t, text)
		for i := range s.Strategies {
			for _, fault := range must(s.For(i))(t).Faults {
				played[fault.Kind().Name] = true
			}
		}
	}
	for _, kind := range faults.Kinds() {
		if !played[kind.Name] {
			t.Errorf("%s has no case", kind.Name)
		}
	}
}

func TestConformsInWhatEachFaultDoes(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	labtest.EachRuntime(t, func(t *testing.T, runtime string) {
		for name := range faultCases(runtime) {
			t.Run(name, func(t *testing.T) { checkFaultCase(t, runtime, name) })
		}
	})
}

func checkFaultCase(t *testing.T, runtime, name string) {
	for _, s := range holdsOn(t, harness.Runtime(runtime), faultCases(runtime)[name]).Strategies {
		for _, f := range s.Trials[0].Faults {
			if f.At < f.Planned || name != "neighbours" && f.Undone > 0 && f.Undone < f.At+800*time.Millisecond {
				t.Errorf("%s: %+v", s.Name, f)
			}
		}
		if after := s.Windows["after"]; after.SuccessRatio < 0.95 {
			t.Errorf("%s: success is %v after the fault has ended", s.Name, after.SuccessRatio)
		}
	}
}

// Each fault has a shard to itself, so that none spoils another's proof.
const quickFaults = `
duration: 24s
redis: {topology: cluster, shards: 8, replicas: 0, failure_timeout: 30s}
database: {rows: 1000, query_time: 2ms}
app: {instances: 2, redis_connections: 4, timeout: 300ms, redis_timeout: 30ms}
traffic: [{rate: 400, keys: {pattern: uniform}}, {name: absent, rate: 50, keys: {pattern: absent}}]
faults:
  - {at: 0s, every: 170ms, times: 100, for: 100ms, shard: 0, type: latency, delay: 50ms}
  - {at: 0s, every: 170ms, times: 100, for: 100ms, shard: 1, type: bandwidth, rate: 10kb}
  - {at: 0s, every: 170ms, times: 100, for: 100ms, shard: 2, type: partition, from: clients}
  - {at: 0s, every: 170ms, times: 100, for: 100ms, shard: 3, type: blackhole}
  - {at: 0s, every: 170ms, times: 100, shard: 4, type: reset}
  - {at: 0s, every: 170ms, times: 100, for: 100ms, shard: 5, type: maxmemory, limit: 1mb}
  - {at: 0s, every: 170ms, times: 100, for: 100ms, shard: 6, type: maxclients, limit: 1}
  - {at: 0s, every: 170ms, times: 100, shard: 7, type: flush}
  - {at: 0s, every: 170ms, times: 100, for: 100ms, type: lock_table}
  - {at: 0s, every: 170ms, times: 100, for: 100ms, type: restart_app}
windows: [{name: after, start: 23s}]
strategies: [{name: s}]`

// These wait for a process or a vote each time, so make soak runs them.
const slowFaults = `
duration: 240s
redis: {topology: cluster, failure_timeout: 30s}
database: {rows: 1000, query_time: 2ms}
app: {instances: 2, redis_connections: 4, timeout: 300ms, redis_timeout: 50ms, topology_refresh: 200ms}
traffic: [{rate: 400, keys: {pattern: uniform}}, {name: absent, rate: 50, keys: {pattern: absent}}]
windows: [{name: after, start: 239s}]
strategies:
  - name: shards
    set:
      faults:
        - {at: 0s, every: 2s, times: 100, for: 200ms, shard: 0, type: kill}
        - {at: 0.5s, every: 2s, times: 100, shard: 1, type: restart}
        - {at: 1s, every: 2s, times: 100, for: 200ms, shard: 2, type: pause}
        - {at: 0s, every: 2s, times: 100, for: 300ms, type: slow_queries, delay: 20ms}
  # Two nodes take turns, and each needs over four failure timeouts between its elections.
  - name: elections
    set:
      redis.failure_timeout: 1s
      faults: [{at: 0s, every: 2.3s, times: 100, type: failover}]
  - name: peers
    set:
      redis.topology: sentinel
      database.connections: 6
      faults:
        - {at: 0s, every: 2s, times: 100, for: 300ms, type: partition}
        - {at: 0s, every: 2s, times: 100, type: restart, target: database}`

func hundredTimes(t *testing.T, runtime, text string) {
	for _, s := range playWith(t, harness.Options{Runtime: harness.Runtime(runtime)}, text).Summarize().Strategies {
		trial := s.Trials[0]
		for _, flaw := range trial.Discarded {
			t.Logf("%s was played again: %s", s.Name, flaw.Cause)
		}
		strikes := map[string]int{}
		for _, f := range trial.Faults {
			if strikes[f.Type]++; f.Proof == "" || f.Lasting && f.Undone == 0 {
				t.Errorf("%s: %+v", s.Name, f)
			}
		}
		for kind, n := range strikes {
			if n != 100 {
				t.Errorf("%s struck %d times", kind, n)
			}
		}
		if after := trial.Windows["after"].SuccessRatio; after < 0.95 || trial.Metrics.Wrong > 0 || len(strikes) == 0 {
			t.Errorf("%s: success of %v afterwards, %v wrong answers, strikes %v", s.Name, after, trial.Metrics.Wrong, strikes)
		}
	}
}

func TestConformsUnderAHundredStrikes(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	labtest.EachRuntime(t, func(t *testing.T, runtime string) { hundredTimes(t, runtime, quickFaults) })
}

// The soak is seldom run, so a new rule for scenarios could break it unseen.
func TestTheSoaksScenarioCanBeRead(t *testing.T) { parse(t, slowFaults) }

func TestSoak(t *testing.T) {
	labtest.In(t, labtest.Soak)
	if os.Getenv("CACHELAB_SOAK") == "" {
		t.Skip("takes 12 minutes a runtime; make soak runs it")
	}
	labtest.EachRuntime(t, func(t *testing.T, runtime string) { hundredTimes(t, runtime, slowFaults) })
}

// Make verify holds the local runtime to every lesson.
func TestConformsInLessons(t *testing.T) {
	labtest.OnDocker(t, func(t *testing.T) {
		for _, name := range []string{"breakdown", "failover"} {
			t.Run(name, func(t *testing.T) {
				if env := holdsOn(t, harness.Docker, lesson(t, name)).Environment; env.Runtime != "docker" || env.Docker == "" {
					t.Errorf("it ran on %+v", env)
				}
			})
		}
	})
}

func TestLocalRuntimeRefusesWhatOnlyDockerCanDo(t *testing.T) {
	for _, text := range []string{
		"faults: [{at: 1s, type: cpu, limit: 5%}]",
		"redis: {topology: cluster}\nfaults: [{at: 1s, type: partition}]",
		"database: {image: postgres:17}",
	} {
		s, err := scenarios.Parse("test", []byte(text+"\ntraffic: [{rate: 1}]\nstrategies: [{name: a}]"))
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		_, err = harness.Run(t.Context(), s, harness.Options{Dir: dir, Runtime: harness.Local})
		files, _ := os.ReadDir(dir)
		if refusal, ok := errors.AsType[*scenarios.Error](err); !ok || !strings.Contains(refusal.Cause, "--runtime docker") || len(files) > 0 {
			t.Errorf("%s: error %v, files %v", text, err, files)
		}
	}
}

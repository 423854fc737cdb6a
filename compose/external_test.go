package compose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/scenarios"
)

const guest = `
duration: 3s
database: {rows: 100}
app: {instances: 2, redis_connections: 8}
traffic: [{rate: 200, writes: 2%, keys: {pattern: uniform}}]
faults: [{at: 0.5s, type: flush}, {at: 2s, type: latency, target: redis, delay: 30ms}]
windows: [{name: before, start: 0s, stop: 0.5s}, {name: slow, start: 2.1s}]
strategies: [{name: naive}, {name: guarded, use: [mutex, {bloom: {store: redis}}], set: {faults: [{at: 0.5s, type: delete, share: 100%}]}}]
expect:
  - naive.windows.before.hit_ratio > 0.9 and naive.db_queries_server > 90 and naive.windows.slow.p50_ms >= 30
  - naive.failed + naive.wrong + guarded.failed + guarded.wrong + guarded.redis_errors == 0`

func TestConformsInLeavingAStandingSentinelAsItWas(t *testing.T) {
	leavesAsItWas(t, "sentinel", "21", "redis-1")
}

func TestConformsInLeavingAStandingClusterAsItWas(t *testing.T) {
	leavesAsItWas(t, "cluster", "31", "cluster-1", "cluster-2", "cluster-3")
}

func leavesAsItWas(t *testing.T, profile, port string, masters ...string) {
	eachTool(t, func(t *testing.T, p project) {
		p.up(profile, 7)
		psql := func(sql string) string { return p.run("exec", "-T", "postgres", "psql", "-At", "-c", sql) }
		psql(`CREATE TABLE items AS SELECT 'theirs' AS word`)
		for _, key := range []string{"item:1", "item:2", "a"} { // two have the names of the lab's own
			p.cli(masters[0], "-c", "set", key, "theirs")
		}
		state := func() (all []string) {
			for _, master := range masters {
				all = append(all, p.cli(master, "eval_ro", `local all = redis.call("KEYS", "*") table.sort(all)
					for i, key in ipairs(all) do all[i] = key .. " " .. redis.call("PTTL", key) end return all`, "0"))
				if stats := p.cli(master, "info", "commandstats"); strings.Contains(stats, "cmdstat_flush") || strings.Contains(stats, "cmdstat_config|set") {
					t.Errorf("%s was sent a FLUSHALL or a CONFIG SET", master)
				}
			}
			return append(all, p.cli(masters[0], "-c", "get", "item:1"), psql(`SELECT (SELECT string_agg(nspname, ' ' ORDER BY 1) FROM pg_namespace), (SELECT count(*) FROM pg_class), * FROM items`))
		}
		before := state()

		s, err := scenarios.Parse("guest", []byte(guest))
		p.must(err)
		host := "127.0.0.1:" + strings.TrimPrefix(p.env[1], "CACHELAB_PORTS=")
		run, err := harness.Run(t.Context(), s, harness.Options{
			Dir: t.TempDir(), Runtime: harness.External, Redis: "redis://" + host + port, Database: "postgres://cachelab:cachelab@" + host + "10/postgres",
		})
		p.must(err)
		if summary := run.Summarize(); !summary.Valid || summary.Missed() || !strings.Contains(run.Strategies[0].Settings[0].Value, profile) {
			t.Errorf("%s\n%+v", summary.Verdict.Sentence, summary.Expect)
		}
		if after := state(); !slices.Equal(before, after) || strings.Count(strings.Join(after, " "), " -1") != 3 {
			t.Errorf("before: %q\nafter: %q", before, after)
		}
	})
}

package scenarios

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/strategies"
)

const minimal = "traffic: [{name: users, rate: 100}]\nstrategies: [{name: naive}]\n"

const full = `
version: 1
name: flash-sale
duration: 8s
redis:
  topology: sentinel
  config: {maxmemory: 64mb, maxmemory-policy: allkeys-lru}
database: {rows: 10_000, value_size: 4kb}
cache: {ttl: 4h, age: 3h59m58s}
traffic:
  - name: users
    rate: [{at: 0s, rate: 100}, {at: 2s, rate: 3000}]
    keys: &hot {pattern: zipf, count: 3000, skew: 0}
    writes: 0%
  - {name: scanner, start: 2s, stop: 5s, rate: 500, keys: {<<: *hot, pattern: absent}}
faults:
  - {at: 4s, type: kill, target: replica, index: 0}
  - {name: slow, at: 6s, for: 1s, type: latency, target: database, delay: 50ms}
strategies:
  - name: naive
  - name: guarded
    use: [singleflight, xfetch, {jitter: {spread: 10%}}, {bulkhead: {limit: 20}}]
  - name: clustered
    set: {redis.topology: cluster, app: {retries: 2}, faults.slow.delay: 1s}
slo: {success: 99.9%, p99: 250ms}
expect:
  - naive.db_peak_qps > 3 * guarded.db_peak_qps
  - naive.traffic.users.p99_ms > 0
`

func parse(text string, sets ...string) (*Scenario, error) {
	var overrides []Override
	for _, set := range sets {
		o, err := ParseOverride(set)
		if err != nil {
			return nil, err
		}
		overrides = append(overrides, o)
	}
	return Parse("mine.yaml", []byte(text), overrides...)
}

func mustParse(t *testing.T, text string, sets ...string) *Scenario {
	t.Helper()
	s, err := parse(text, sets...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b Override) bool { return a.String() == b.String() }), cmpopts.IgnoreUnexported(Scenario{})); diff != "" {
		t.Error(diff)
	}
}

func TestUnitsAndDefaults(t *testing.T) {
	s := mustParse(t, full)
	same(t, 4096, s.Database.ValueSize)
	same(t, 1000, s.Database.Capacity())
	same(t, "67108864", s.Redis.Config["maxmemory"])
	same(t, SLO{Success: 0.999, P99: 250 * time.Millisecond}, s.SLO)
	same(t, 3000, s.Traffic[1].Keys.Count)
	same(t, 0, s.Traffic[0].Keys.Skew)
	same(t, "mine", mustParse(t, minimal).Name)
}

func TestResolvedFileIsTheSameScenario(t *testing.T) {
	all := []*Scenario{mustParse(t, full), mustParse(t, minimal)}
	for _, kind := range strategies.Kinds() {
		all = append(all, mustParse(t, minimal, "strategies.naive.use=["+kind.Name+"]", "redis.topology=sentinel", "database.compresses_to=25%"))
	}
	for _, name := range Lessons() {
		s, err := Load(name)
		if err != nil || s.Name != name || len(s.Expect) == 0 || s.Story == "" {
			t.Fatalf("lesson %s: %v", name, err)
		}
		all = append(all, s)
	}
	for _, s := range all {
		same(t, s, mustParse(t, string(s.YAML())))
	}
}

func TestStoredScenarioOfVersion1Opens(t *testing.T) {
	s, err := Load("../record/testdata/format1/scenario.yaml")
	if err != nil {
		t.Fatal(err)
	}
	same(t, 200*time.Millisecond, s.Faults[0].For)
	same(t, "singleflight {context: caller}", DescribeLayer(s.Strategies[1].Use[0]))
}

func TestAnyTitleSurvivesTheResolvedFile(t *testing.T) {
	s := mustParse(t, minimal)
	rapid.Check(t, func(t *rapid.T) {
		s.Title = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"null", "true", "0x10", "1e3", "a: b # c", "007"})).Draw(t, "title")
		if again, err := parse(string(s.YAML())); err != nil || again.Title != s.Title {
			t.Fatalf("%v from:\n%s", err, s.YAML())
		}
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(full)
	for _, text := range []string{"\ufeff" + full, strings.ReplaceAll(full, "\n", "\r\n"), strings.ReplaceAll(full, ": ", ":\u00a0"), utf16, "---" + full + "...\n", strings.ReplaceAll(full, "\n", "  \n\n")} {
		same(t, mustParse(t, full), mustParse(t, text))
	}
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	for typed, clean := range map[string]string{
		"duration=5S": "duration=5s", "duration=1M 30 s": "duration=90s", "app.timeout=1_500ms": "app.timeout=1.5s",
		"database.rows=20_000": "database.rows=20000", "database.value_size=4 KB": "database.value_size=4096", "database.value_size=2_048": "database.value_size=2kb",
		"redis.config.maxmemory=64MB": "redis.config.maxmemory=67108864", "redis.config.appendonly=Yes": "redis.config.appendonly=yes",
		"redis.topology=Sentinel": "redis.topology=sentinel", "strategies.naive.use=[SingleFlight]": "strategies.naive.use=[singleflight]",
		"faults=[{at: 1S, type: Kill, target: Master}]": "faults=[{at: 1s, type: kill}]",
	} {
		same(t, string(mustParse(t, minimal, clean).YAML()), string(mustParse(t, minimal, typed).YAML()))
	}
}

func TestOverrides(t *testing.T) {
	s := mustParse(t, full, "traffic.scanner.rate=7", "app.retries=1", "faults.kill.at=1s", "redis.config.hz=20",
		"strategies.guarded.use.jitter.spread=30s", "strategies.guarded.use.xfetch.beta=2", "strategies.naive.set.app.instances=9")
	same(t, 7, s.Traffic[1].Rate.Peak())
	same(t, time.Second, s.Faults[0].At)
	same(t, 3, len(s.Redis.Config))
	same(t, "jitter {spread: 30s}", DescribeLayer(s.Strategies[1].Use[2]))
	same(t, "xfetch {beta: 2}", DescribeLayer(s.Strategies[1].Use[1]))

	naive, naiveErr := s.For(0)
	clustered, clusteredErr := s.For(2)
	if err := errors.Join(naiveErr, clusteredErr); err != nil {
		t.Fatal(err)
	}
	same(t, [2]int{9, 1}, [2]int{naive.App.Instances, naive.App.Retries})
	same(t, [2]int{4, 2}, [2]int{clustered.App.Instances, clustered.App.Retries}) // its set wins over --set
	same[faults.Action](t, &faults.Latency{Delay: time.Second}, clustered.Faults[1].Action)
}

func TestSelectSkipsLinesOfOtherStrategies(t *testing.T) {
	s, err := mustParse(t, full).Select([]string{"naive"})
	if err != nil {
		t.Fatal(err)
	}
	same(t, []string{"naive.db_peak_qps > 3 * guarded.db_peak_qps"}, s.Skipped())
	same(t, []string{"naive.traffic.users.p99_ms > 0"}, mustParse(t, string(s.YAML())).Expect)
}

func TestRefusalsNameLineAndCause(t *testing.T) {
	for third, want := range map[string]string{
		"duraton: 5s":                 `did you mean "duration"?`,
		"duration: 5":                 "with a unit",
		"duration: 1 5s":              "with a unit",
		"\ttitle: x":                  "indented with a tab",
		"title：缓存":                    "full-width colon",
		"duration: 2h":                "outside 100ms to 1h",
		"duration: 1.25s":             "multiple of 100ms",
		"version: 2":                  "version 1",
		"name: ../elsewhere":          "names a folder",
		"traffic: []":                 "already defined",
		"title: [unclosed":            "not valid YAML",
		"title: \xff":                 "not UTF-8",
		"title: &a [*a]":              "once aliases are expanded",
		"redis: {topology: sentinal}": `did you mean "sentinel"?`,
		"redis: {shards: 3}":          "only a cluster",
		"redis: {config: {loadmodule: /tmp/x.so}}":              "disallowed setting",
		`redis: {config: {hz: "10\nbind 0.0.0.0"}}`:             "not a plain number",
		"database: {rows: 1.5}":                                 "whole number",
		"database: {rows: .nan}":                                "not a plain number",
		"database: {value_size: nan}":                           "not a size",
		"slo: {success: 99.9}":                                  "add a % sign",
		"faults: [{at: 1s, type: kil}]":                         `did you mean "kill"?`,
		"faults: [{at: 10s, type: kill}]":                       "the run ends at 10s",
		"faults: [{at: 1s, type: flush, for: 1s}]":              "cannot be undone",
		"faults: [{at: 1s, type: kill, target: replica}]":       "has no replica",
		"faults: [{at: 1s, type: kill, shard: 1}]":              "no shard 1",
		"faults: [{at: 1s, type: delete}]":                      "hottest",
		"faults: [{at: 1s, type: latency, dealy: 1s}]":          `did you mean "delay"?`,
		"expect: [naive.p99 < 5]":                               `did you mean "p99_ms"?`,
		"expect: [nave.p99_ms < 5]":                             `did you mean "naive"?`,
		"expect: [naive.traffic.user.ok > 0]":                   `did you mean "users"?`,
		"expect: [naive.success_ratio > 99%]":                   "0.99",
		"expect: [naive.p99_ms]":                                "compares nothing",
		"expect: [1 < 2]":                                       "names no metric",
		`expect: ['naive.recovery != "colapsed"']`:              `did you mean "collapsed"?`,
		"expect: ['all(1..999999999, # > naive.ok)']":           "not allowed",
		"windows: [{name: late, start: 5s, stop: 2s}]":          "stop after it starts",
		"windows: [{name: a, start: 1s}, {name: a, start: 2s}]": "two items named a",
	} {
		_, err := parse(minimal + third)
		if err == nil || !strings.HasPrefix(err.Error(), "mine.yaml:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %q", third, err, want)
		}
	}
}

func TestFaultsThatCannotWorkAreRefused(t *testing.T) {
	const cluster = "\nredis: {topology: cluster}"
	for fault, want := range map[string]string{
		"type: reset, times: 3}]":                                 "times needs every",
		"type: pause, every: 1s}]":                                "needs a for",
		"type: pause, for: 1s, every: 1s}]":                       "longer than for",
		"type: reset, every: 100ms}]\nduration: 1h":               "the limit is 1000",
		"type: restart, from: rdb}]":                              "needs snapshots",
		"type: restart, from: aof}]":                              "appendonly",
		"type: partition, from: peers}]":                          "no peers",
		"type: failover}]":                                        "needs a replica",
		"type: reshard}]":                                         "only a cluster",
		"type: reshard, change: drain, every: 1s}]" + cluster:     "one must remain",
		"type: reshard, every: 1s}]" + cluster:                    "may have 8",
		"type: bandwidth}]":                                       "rate: 500kb",
		"type: lock_table, target: master}]":                      "choose from database",
		"type: restart_app, index: 4}]":                           "no instance 4",
		"type: kill}]\nredis: {image: 'redis; touch x'}":          "not the name of an image",
		"type: kill}]\nredis: {config: {save: \"1 1\\nport 1\"}}": "pairs of seconds",
	} {
		if _, err := parse(minimal + "faults: [{at: 1s, " + fault); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fault, err, want)
		}
	}
}

func TestRefusedOverridesAreBlamed(t *testing.T) {
	for set, want := range map[string]string{
		"traffic.user.rate=1":                                 `did you mean "users"?`,
		"traffic.users.rat=1":                                 `did you mean "rate"?`,
		"traffic.users.rate=3,000":                            "not a plain number",
		"traffic.users={writes: 60%, deletes: 50%}":           "more than 100%",
		"traffic.users={writes: 5%, keys: {pattern: absent}}": "use inserts",
		"strategies.naive.use=[cdc, write_behind]":            "both write paths",
		"strategies.naive.use=[{mutex: {on_timeout: load}}]":  "needs a max_wait",
		"faults=[{at: 1s, type: kill, target: lock}]":         "uses redlock",
		"traffic.users.keys.count=20000":                      "above database.rows",
		"cache.ttl=1M":                                        "minutes or months",
		"traffic.users={rate: 10,000}":                        "10_000",
		"traffic.users.rate.x=1":                              "single value",
		"strategies.naive.control=maybe":                      "true or false",
		"app.timeout":                                         "path=value",
		"strategies.naive.name=Naive":                         "must match",
		"strategies.naive.use=[singleflite]":                  `did you mean "singleflight"?`,
		"strategies.naive.use=[mutex, mutex]":                 "twice",
		"strategies.naive.use=[{jitter: {spread: 10}}]":       "add a unit",
		"strategies.naive.use=[{bulkhead: {limit: 2}}]":       "among 4 instances",
		// Honesty rule 1: every strategy gets the same arrivals.
		"strategies.naive.set.traffic.users.rate=5": "same arrivals",
		"strategies.naive.set.seed=5":               "same arrivals",
		"strategies.naive.set.duration=5s":          "same arrivals",
		"strategies.naive.set.database.rows=5":      "which ids arrive",
	} {
		_, err := parse(minimal, set)
		if err == nil || !strings.HasPrefix(err.Error(), "--set "+set+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", set, err, want)
		}
	}
}

func TestDeepNestingIsRefusedBeforeParsing(t *testing.T) {
	if _, err := parse("title: " + strings.Repeat("[", 30_000)); err == nil || !strings.Contains(err.Error(), "more than 5000") {
		t.Errorf("got %v", err)
	}
}

func TestAliasesCannotMultiplyText(t *testing.T) {
	text := "title: &a " + strings.Repeat("x", 30_000) + "\nexpect: [" + strings.Repeat("*a, ", 5000) + "]"
	if _, err := parse(text); err == nil || !strings.Contains(err.Error(), "more than 1 MB of text") {
		t.Errorf("got %.200v", err)
	}
}

func TestAScenarioWhoseResolvedFileCouldNotBeReadIsRefused(t *testing.T) {
	line := strings.Repeat("naive.failed == 0 and ", 15) + "naive.shed == 0"
	if _, err := parse(minimal + "\nexpect: [&a " + line + strings.Repeat(", *a", 200) + "]"); err == nil || !strings.Contains(err.Error(), "could not be repeated") {
		t.Errorf("got %.200v", err)
	}
}

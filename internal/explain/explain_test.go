package explain

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/scenarios"
)

const batchOfTwenty = `
cache: {warm: staggered}
database: {rows: 20000000, query_time: 4ms, capacity: 5000}
app: {instances: 60, connections: 10}
traffic: [{name: pages, rate: 40000, reads: [{count: 20, load: batch, hit_ratio: 97%}]}]
strategies: [{name: today}]
`

// Its steady mix is 100 queries of 10 ms and 1,000 of 1 ms, so its capacity is 4 s of work a second.
const shop = `
scale: auto
cache: {warm: staggered}
redis: {topology: cluster, shards: 4}
database: {capacity: 2200, write_time: 1ms}
app: {instances: 20, connections: 10}
keyspaces:
  - {name: product, rows: 100000, query_time: 10ms}
  - {name: session, rows: 10000, source: none}
  - {name: price, rows: 100000, query_time: 1ms}
traffic:
  - name: pages
    rate: 10000
    reads: [{keyspace: product, hit_ratio: 99%}, {keyspace: session}, {keyspace: price, hit_ratio: 91%}]
  - {name: repricing, rate: 100, keyspace: price, writes: 100%, keys: {pattern: uniform}}
strategies: [{name: today}]
`

func try(text string, sets ...string) (*Explanation, error) {
	return Of(func(extra ...scenarios.Override) (*scenarios.Scenario, error) {
		var overrides []scenarios.Override
		for _, set := range sets {
			path, value, _ := strings.Cut(set, "=")
			overrides = append(overrides, scenarios.Override{Path: path, Value: value})
		}
		return scenarios.Parse("test", []byte(text), append(overrides, extra...)...)
	})
}

func explained(t *testing.T, text string, sets ...string) *Explanation {
	t.Helper()
	e, err := try(text, sets...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func near[N ~float64](t *testing.T, what string, got N, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 1e-3*want) {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}

func says(t *testing.T, e *Explanation, phrases ...string) {
	t.Helper()
	all := strings.Join(e.Sentences, "\n")
	for _, phrase := range phrases {
		if !strings.Contains(all, phrase) {
			t.Errorf("no %q in:\n%s", phrase, all)
		}
	}
}

func TestAnOverloadWithNoFaultIsSaidFirst(t *testing.T) {
	e := explained(t, batchOfTwenty)
	if first := e.Sentences[0]; !strings.Contains(first, "overloaded with no fault") || !strings.Contains(first, "18,248 queries/s") {
		t.Error(first)
	}
	near(t, "capacity", e.CapacityQPS, 5000)
	near(t, "cold demand", e.ColdDemandQPS, 40000)
	near(t, "the pages that miss", e.Streams[0].MissShare, 0.4562)
	near(t, "demand key by key", explained(t, batchOfTwenty, "traffic.pages.reads.item.load=each").DemandQPS, 24000)
}

func TestAFileThatIsTooLargeGetsTheScaleThatAutoWouldTake(t *testing.T) {
	e, auto := explained(t, batchOfTwenty), explained(t, batchOfTwenty, "scale=auto")
	if !e.Run.TooLarge || auto.Run.TooLarge || e.Run.Scale >= 1 || e.Run.Scale != auto.Run.Scale {
		t.Errorf("as written %+v, and with auto %+v", e.Run, auto.Run)
	}
	says(t, e, "Add --scale auto", "Redis's own ceiling")
	near(t, "demand at a smaller scale", explained(t, batchOfTwenty, "scale=1/1000").DemandQPS, e.DemandQPS)
	if _, err := try(batchOfTwenty, "strategies.today.use=[bulkhed]"); err == nil || !strings.Contains(err.Error(), "bulkhed") {
		t.Errorf("a mistake was answered with %v", err)
	}
}

func TestAChangedMixIsWeighedByConnectionTime(t *testing.T) {
	e := explained(t, shop)
	near(t, "demand", e.DemandQPS, 1100)
	near(t, "the healthy load", e.Healthy.Load, 0.5)
	near(t, "cold demand", e.ColdDemandQPS, 20100)
	near(t, "the cold load", e.Empty.Load, (100+10+0.1)/4)
	says(t, e, "20,100 queries/s, which is 28 times its capacity in connection time", "grown from 10,100 to 20,200 requests/s")
}

func TestALostShard(t *testing.T) {
	e := explained(t, shop)
	near(t, "the pages that touch it", e.Streams[0].ShardShare, 1-27.0/64)
	near(t, "the pages that lose their session", e.ShardDown.FailedShare, 0.25)
	// Only the pages that got their session go on to read a price.
	near(t, "demand", e.ShardDown.DemandQPS, 10000*(0.25+0.75*0.01)+7500*(0.25+0.75*0.09)+100)
	near(t, "demand with the Cluster down", e.ClusterDown.DemandQPS, 10100)
	near(t, "failures with the Cluster down", e.ClusterDown.FailedShare, 1)

	if partial := explained(t, shop, "redis.config.cluster-require-full-coverage=no"); partial.ClusterDown != nil {
		t.Error("a Cluster that needs no full coverage is said to stop")
	}
	failing := explained(t, shop, "app.on_cache_error=fail")
	near(t, "failures with no fallback", failing.ShardDown.FailedShare, 1-27.0/64)
	near(t, "demand with no fallback", failing.ShardDown.DemandQPS, 7500*0.01+10000*27.0/64*0.09+100)
}

func TestTheTightestLimitDecidesTheCapacity(t *testing.T) {
	for _, c := range []struct {
		set, limit string
		qps        float64
	}{{"seed=1", byCapacity, 5000}, {"database.cores=8", byCores, 2000}, {"app.instances=1", byPools, 2500}} {
		e := explained(t, batchOfTwenty, c.set)
		near(t, c.set, e.CapacityQPS, c.qps)
		if e.CapacityLimit != c.limit {
			t.Errorf("with %s the limit is %s", c.set, e.CapacityLimit)
		}
	}
}

func TestAStrategysOwnSettingsGetTheirOwnFigures(t *testing.T) {
	e := explained(t, shop, "strategies=[{name: today}, {name: same, use: [bulkhead]}, {name: brief, set: {keyspaces.product.ttl: 2s}}]")
	if same, brief := e.Strategies[1], e.Strategies[2]; same.DemandQPS != e.DemandQPS || brief.DemandQPS < 2*e.DemandQPS {
		t.Errorf("demand is %v today, %v with a layer and %v with a short TTL", e.DemandQPS, same.DemandQPS, brief.DemandQPS)
	}
	says(t, e, "brief: ")
	if strings.Contains(strings.Join(e.Sentences, ""), "same: ") {
		t.Error("a strategy with the same figures is listed")
	}
}

func TestTrafficThatStartsLaterIsNotOverlooked(t *testing.T) {
	says(t, explained(t, `
database: {query_time: 10ms, connections: 10}
traffic: [{name: bots, start: 2s, rate: 3000, keys: {pattern: absent}}]
strategies: [{name: naive}]`), "that at 2 s asks for 3,000 queries/s, which is 3 times its capacity")
}

func TestQueriesThatTakeNoTimeHaveNoCapacity(t *testing.T) {
	text, err := json.Marshal(explained(t, "database: {query_time: 0s}\ntraffic: [{rate: 10}]\nstrategies: [{name: naive}]"))
	if err != nil || !strings.Contains(string(text), `"capacity_qps":null`) {
		t.Errorf("%s: %v", text, err)
	}
}

func TestEveryLessonIsExplained(t *testing.T) {
	for _, name := range scenarios.Lessons() {
		e, err := Of(func(extra ...scenarios.Override) (*scenarios.Scenario, error) { return scenarios.Load(name, extra...) })
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if _, err := json.Marshal(e); err != nil || e.ColdDemandQPS < e.DemandQPS || e.Run.Seconds <= 0 {
			t.Errorf("%s: %+v: %v", name, e, err)
		}
	}
}

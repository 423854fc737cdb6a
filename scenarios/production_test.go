package scenarios

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cachelab/cachelab/internal/steady"
	"github.com/cachelab/cachelab/strategies"
)

const shop = `
scale: 1/50
cache: {warm: staggered}
database: {capacity: 4000}
app: {instances: 70, connections: 9, workers: 150}
keyspaces:
  - {name: offer, rows: 9000000, ttl: 2h, value_size: 1kb, query_time: 6ms}
  - {name: stock, rows: 3000000, ttl: 5m, query_time: 2ms}
  - {name: cart, rows: 500000, source: none}
traffic:
  - name: pages
    rate: 25000
    reads:
      - {keyspace: offer, count: 12, load: batch, hit_ratio: 99.8%}
      - {keyspace: stock, hit_ratio: 96%}
      - {keyspace: cart}
  - {name: orders, rate: 120, keyspace: stock, writes: 100%}
strategies:
  - name: today
  - {name: guarded, use: [{bulkhead: {limit: 315, keyspace: offer}}], actions: [{at: 1s, type: pool, connections: 18}]}
  - {name: longer, set: {keyspaces.stock.ttl: 1h, keyspaces.offer.query_time: 3ms}}
`

func variantOf(t *testing.T, s *Scenario, i int) *Scenario {
	t.Helper()
	variant, err := s.For(i)
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

func loadOf(s *Scenario) float64 {
	demand := steady.Of(s.Workload(), s.Env(), s.Database.WriteTime, false).State().Demand(0)
	return demand.Work / s.Database.MeanQueryTime().Seconds() / s.Database.Capacity()
}

func TestProductionsNumbersSurviveTheResolvedFile(t *testing.T) {
	for _, s := range []*Scenario{mustParse(t, shop), mustParse(t, minimal, "database.capacity=3000")} {
		stored := mustParse(t, string(s.YAML()))
		same(t, s, stored)
		same(t, variantOf(t, s, 0), variantOf(t, stored, 0))
	}
}

func TestAnyScaleKeepsDemandOverCapacity(t *testing.T) {
	full, err := mustParse(t, shop).AtFullSize(0)
	if err != nil {
		t.Fatal(err)
	}
	same(t, 4000, full.Database.Capacity())
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		divisor := 7 + random.IntN(400)
		run := variantOf(t, mustParse(t, shop, fmt.Sprint("scale=1/", divisor)), 0)
		if math.Abs(loadOf(run)/loadOf(full)-1) > 0.001 {
			t.Errorf("at 1/%d the load is %v, and at full size %v", divisor, loadOf(run), loadOf(full))
		}
		workers := float64(run.App.Instances*run.App.Workers*divisor) / (70 * 150)
		if run.App.Instances < 2 || run.Database.Connections < fewConnections || math.Abs(workers-1) > 0.05 {
			t.Errorf("at 1/%d the fleet is %+v", divisor, run.App)
		}
	}
}

func TestAPoolThatIsRoundedUpGivesNoMoreCapacity(t *testing.T) {
	run := variantOf(t, mustParse(t, minimal, "shrink_fleet=true", "scale=1/7", "app.instances=30"), 0)
	same(t, 4, run.App.Instances)
	same(t, 4, run.Database.Connections)
	if got := run.Database.Capacity(); math.Abs(got-1000.0/7) > 1e-6 {
		t.Error("the capacity is", got)
	}
}

func TestLimitsKeepTheirProportionToThePools(t *testing.T) {
	run := variantOf(t, mustParse(t, shop), 1)
	same(t, 14, run.Database.Connections)
	same(t, 7, strategies.Bare(run.Strategies[1].Use[0]).(*strategies.Bulkhead).Limit)
	same(t, 28, run.mostConnections(run.Strategies[1]))
}

func TestEveryStrategyGetsTheSameTrafficAndTheSameServer(t *testing.T) {
	s := mustParse(t, shop)
	today, longer := variantOf(t, s, 0), variantOf(t, s, 2)
	same(t, today.Workload(), longer.Workload())
	same(t, today.Database, longer.Database)
	same(t, time.Hour, longer.AllKeyspaces()[1].TTL)
}

func TestACapacityWithNoPoolGetsOneThatIsLargeEnough(t *testing.T) {
	same(t, 3000, variantOf(t, mustParse(t, minimal, "database.capacity=3000"), 0).Database.Capacity())
	same(t, 1000, variantOf(t, mustParse(t, minimal, "database={capacity: 3000, connections: 20}"), 0).Database.Capacity())
}

func TestAServiceIsHeldToTheCapacityByLongerQueries(t *testing.T) {
	s := mustParse(t, minimal, "database={capacity: 90, query_time: 3ms}", "strategies=[{name: model}, {name: service}]")
	for i := range s.Strategies {
		d := variantOf(t, s, i).Database
		if byCores := float64(d.Cores) / d.QueryTime.Seconds(); d.Cores < fewConnections || math.Abs(byCores/90-1) > 0.02 {
			t.Errorf("%d cores and queries of %v allow %v a second", d.Cores, d.QueryTime, byCores)
		}
	}
}

func TestAutoTakesTheLargestScaleThatTheMachineHolds(t *testing.T) {
	chosen := func(m machine) *Scenario {
		s := mustParse(t, shop)
		s.chooseScale(s.tree(), m)
		return s
	}
	small, large := chosen(machine{0.5, 5e8, 1e6}), chosen(machine{4, 4e9, 8e6})
	if small.Scale >= large.Scale || large.Scale >= 1 {
		t.Errorf("a small machine takes %s, and a large one %s", small.ScaleText(), large.ScaleText())
	}
	if rows, bytes := variantOf(t, small, 0).dataSize(0); rows > 1e6 || bytes > 5e8 {
		t.Errorf("the small machine gets %v rows and %v bytes", rows, bytes)
	}

	s := mustParse(t, shop, "scale=Auto")
	same(t, true, s.ScaleIsAuto())
	same(t, s.Scale, mustParse(t, string(s.YAML())).Scale)
	whole := mustParse(t, minimal, "scale=auto")
	same(t, "", whole.ScaleText())
	same(t, true, whole.InProductionNumbers())
}

func TestAutoCountsEachCallThatFailsWhileTheOnlyMasterIsDown(t *testing.T) {
	const menus = `
scale: auto
duration: 10s
redis: {topology: sentinel}
database: {capacity: 6000}
keyspaces: [{name: a, rows: 40000}, {name: b, rows: 40000}, {name: c, rows: 40000}]
traffic:
  - {name: menu, rate: 7000, reads: [{keyspace: a}, {keyspace: b}, {keyspace: c, count: 6, load: batch}]}
faults: [{at: 2s, type: kill, target: master}]
strategies: [{name: today}]
`
	for afterTimeout, want := range map[string]string{"cancel": "1/6", "finish": "1/8"} {
		s := mustParse(t, menus, "app.after_timeout="+afterTimeout)
		s.chooseScale(s.tree(), machine{0.5, 5e8, 1e6})
		same(t, want, s.ScaleText())
	}
}

func TestBadProductionNumbersAreRefusedWithTheCause(t *testing.T) {
	for set, cause := range map[string]string{
		"scale=1": "64 instances at most; shrink it with --scale auto",
		"traffic.pages.reads.stock.hit_ratio=99.9999%": "ask for 99.",
		"traffic.pages.reads.stock.hit_ratio=96":       "add a % sign",
		"traffic.pages.reads.stock.hit_ratio=100%":     "outside 0.01% to 99.9999%",
		"traffic.pages.reads.stock.keys.pattern=scan":  "decides the hit ratio by itself",
		"traffic.pages.reads.cart.hit_ratio=99%":       "misses only when an entry is lost",
		"traffic.pages.reads.cart.keys.pattern=absent": "could not be told from a lost entry",
		"traffic.pages.reads.cart.keyspace=carts":      `did you mean "cart"`,
		"traffic.pages.reads.cart.keyspace=stock":      "no stream reads or writes the keyspace cart",
		"traffic.pages.reads.offer.count=1000":         "1002 keys, and the limit is 1000",
		"traffic.pages.reads.offer.keys.per_request=3": "the number of keys is count",
		"traffic.pages.hit_ratio=99%":                  "give each of them its own",
		"traffic.pages.keys.skew=1.2":                  "are for writes, and it has none",
		"traffic.pages.writes=1%":                      "needs a keyspace here; choose from offer, stock, cart",
		"traffic.pages.start=1s":                       "has none at 0s",
		"traffic.orders.hit_ratio=90%":                 "is a write, so it has no hit_ratio",
		"cache={warm: together, age: 1h}":              "none would be cached at 0s",
		"keyspaces.offer.ttl=7d":                       "write 168h",
		"shrink_fleet=false":                           "cannot be false",
		"database.write_time=0s":                       "write_time must be 1ms or more",
		"database.query_time=1ms":                      "would change nothing; set keyspaces.offer.query_time",
		"strategies.today.set.database.query_time=1ms": "would change nothing",
		"keyspaces.cart.query_time=1ms":                "never queried",
		"keyspaces.cart.ttl=5s":                        "a ttl of 1m10s or more",
		"keyspaces.stock.query_time=0s":                "must be 1ms or more",
		"keyspaces.stock.query_time=300us":             "write 1ms",
		"keyspaces.offer.value_size=100kb":             "2 GB at most",

		"strategies.today.set.keyspaces.offer.rows=5":                                               "names, rows or sources",
		"strategies.today.use=[admission]":                                                          "use rate_limit",
		"strategies.today.use=[{bloom: {store: redis}}]":                                            "use store: local",
		"strategies.today.use=[{fields: {as: hash}}]":                                               "MGET cannot read a hash",
		"strategies.today.use=[{jitter: {stream: pages}}]":                                          "only to a keyspace",
		"strategies.today.use=[{bulkhead: {stream: page}}]":                                         `did you mean "pages"`,
		"strategies.today.use=[{bulkhead: {stream: orders}}]":                                       "only writes",
		"strategies.today.use=[{bulkhead: {keyspace: cart}}]":                                       "lives only in Redis",
		"strategies.today.use=[bulkhead, {bulkhead: {keyspace: offer}}]":                            "listed twice",
		"strategies.today.name=service":                                                             "takes no keyspaces",
		"faults=[{at: 1s, type: delete, share: 5%, keyspace: offers}]":                              `did you mean "offer"`,
		"strategies.guarded.actions=[{at: 1s, type: enable, layer: {bulkhead: {keyspace: stock}}}]": "has two of them",
	} {
		if _, err := parse(shop, set); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", set, err, cause)
		}
	}
}

func TestTheBestHitRatioThatARefusalOffersIsAccepted(t *testing.T) {
	const path = "traffic.pages.reads.stock.hit_ratio="
	_, err := parse(shop, path+"99.9999%")
	_, offer, _ := strings.Cut(fmt.Sprint(err), "ask for ")
	mustParse(t, shop, path+strings.Fields(offer)[0])
}

func TestARefusalBlamesTheScaleIfALargerOneReachesTheRatio(t *testing.T) {
	flags := []string{"cache={warm: staggered, ttl: 20s}", "database.query_time=1ms", "traffic=[{rate: 400, hit_ratio: 99.9%}]"}
	_, err := parse(minimal, append(flags, "scale=1/32")...)
	_, offer, found := strings.Cut(fmt.Sprint(err), "use a scale of ")
	if !found {
		t.Fatal("got", err)
	}
	mustParse(t, minimal, append(flags, "scale="+strings.Fields(offer)[0])...)
}

func TestARatioThatProductionCannotReachIsRefusedAtAnyScale(t *testing.T) {
	_, err := parse(minimal, "scale=1/100", "database={rows: 100000, query_time: 5ms}", "cache.warm=staggered",
		"traffic=[{rate: 9000, hit_ratio: 99.5%}, {rate: 400, writes: 100%}]")
	if err == nil || !strings.Contains(err.Error(), "written too often") {
		t.Error("got", err)
	}
}

func TestColdRowsMustBeWellFormed(t *testing.T) {
	_, err := parse(minimal, "database={rows: 500, max_id: 500}", "traffic=[{rate: 1000, hit_ratio: 70%}]")
	if err == nil || !strings.Contains(err.Error(), "max_id must be 3") {
		t.Error("got", err)
	}
}

func TestCoresBecomeACapacityWhenQueriesDifferInLength(t *testing.T) {
	d := variantOf(t, mustParse(t, shop, "database.cores=10"), 0).Database
	if power := d.Capacity() * d.MeanQueryTime().Seconds(); d.Cores != 0 || math.Abs(power-10.0/50) > 1e-3 {
		t.Errorf("it has %d cores, and the power of %v", d.Cores, power)
	}
}

func TestCopiesCountAgainstTheSizeLimit(t *testing.T) {
	large := "database={rows: 1500, value_size: 1mb}"
	mustParse(t, minimal, large, "strategies.naive.use=[{key_replicas: {hottest: 10, copies: 8}}]")
	_, err := parse(minimal, large, "strategies.naive.use=[{key_replicas: {hottest: 1500, copies: 64}}]")
	if err == nil || !strings.Contains(err.Error(), "the copies that key_replicas keeps would take 93.8 GB") {
		t.Error("got", err)
	}
}

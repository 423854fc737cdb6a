package search

import (
	"math"
	"testing"

	"github.com/cachelab/cachelab/internal/steady"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

const shop = `
scale: auto
duration: 1s
cache: {warm: staggered}
database: {capacity: 5000}
app: {instances: 60, connections: 10}
keyspaces: [{name: product, rows: 1000000, ttl: 4h, query_time: 8ms}, {name: price, rows: 1000000, ttl: 10m, query_time: 1ms}]
traffic:
  - name: pages
    rate: 40000
    reads: [{keyspace: product, count: 20, load: batch, hit_ratio: 99.9%}, {keyspace: price, hit_ratio: 95%}]
strategies: [{name: today}, {name: larger, set: {database.capacity: 10000}}]
slo: {success: 99%}
`

func shopSource(extra ...scenarios.Override) (*scenarios.Scenario, error) {
	return scenarios.Parse("shop", []byte(shop), extra...)
}

// variants gives what a strategy meets at each point of a sweep.
func variants(t *testing.T, vary string, strategy int) (p *Plan, all []*scenarios.Scenario) {
	t.Helper()
	p, err := Sweep(shopSource, []string{vary}, Shard{1, 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, values := range p.Grid() {
		s, err := p.at(values)
		if err != nil {
			t.Fatal(err)
		}
		if s.ScaleText() != p.Scale {
			t.Errorf("%s is at %s scale, and the search at %s", texts(values), s.ScaleText(), p.Scale)
		}
		variant, err := s.For(strategy)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, variant)
	}
	return p, all
}

func TestEveryPointHasTheScaleOfTheHeaviestAndTheHitRatioThatWasAskedFor(t *testing.T) {
	p, points := variants(t, "traffic.pages.rate=50000,200000,800000", 0)
	heaviest, err := shopSource(scenarios.Override{Path: "traffic.pages.rate", Value: "800000"})
	if err != nil || p.Scale == "" || p.Scale != heaviest.ScaleText() {
		t.Fatalf("the search is at %q scale: %v", p.Scale, err)
	}
	for _, s := range points {
		for i := range s.Traffic[0].Reads {
			s.Traffic[0].Reads[i].HitRatio = 0 // so that it is worked out from the fitted traffic
		}
		flows := steady.Of(s.Workload(), s.Env(), 0, false).State().Flows
		for i, asked := range []float64{0.001, 0.05} {
			if math.Abs(flows[i].Miss/asked-1) > 0.05 {
				t.Errorf("at %v requests a second, %s misses %v", flows[i].Requests, flows[i].Keyspace.Name, flows[i].Miss)
			}
		}
	}
}

func TestAChangedMixMeetsTheSameDatabase(t *testing.T) {
	power := func(s *scenarios.Scenario) float64 {
		return s.Database.Capacity() * s.Database.MeanQueryTime().Seconds()
	}
	for strategy := range 2 {
		_, points := variants(t, "traffic.pages.reads.product.hit_ratio=97%,99.9%", strategy)
		heavier, usual := points[0], points[1]
		if heavier.Database.Capacity() > 0.6*usual.Database.Capacity() || math.Abs(power(heavier)/power(usual)-1) > 0.01 {
			t.Errorf("strategy %d: %v queries and %v s of work a second, against %v and %v as written",
				strategy, heavier.Database.Capacity(), power(heavier), usual.Database.Capacity(), power(usual))
		}
	}
}

func TestTheLimitOfAHitRatioIsAsPreciseAsItsMisses(t *testing.T) {
	const edge = 0.9972
	today := func(extra ...scenarios.Override) (*scenarios.Scenario, error) {
		s, err := shopSource(extra...)
		if err != nil {
			return nil, err
		}
		return s.Select([]string{"today"})
	}
	p, err := Limit(today, "traffic.pages.reads.product.hit_ratio=99%..99.9%", "", 0.1)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := p.Claim(dir); err != nil {
		t.Fatal(err)
	}
	options := Options{Played: func(Step, []record.Reading) {}}
	options.Dir = dir
	err = p.playAll(options, pretend(func(s *scenarios.Scenario) outcome {
		if s.Traffic[0].Reads[0].HitRatio < edge {
			return fails
		}
		return serves
	}))
	found := p.Edge("today")
	if err != nil || found.Holds == nil || found.Fails == nil {
		t.Fatalf("%+v: %v", found, err)
	}
	if holds, fails := found.Holds.Number, found.Fails.Number; holds < 100*edge || fails >= 100*edge || holds-fails > 0.031 {
		t.Errorf("it holds at %v%% and fails at %v%%", holds, fails)
	}
}

package steady

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*want) {
		t.Errorf("%s is %.6g, want %.6g within %v", what, got, want, tolerance)
	}
}

var zipf = workloads.Keys{Pattern: workloads.Zipf, Skew: 0.9}

func systemOf(rows int64, ttl time.Duration, streams ...workloads.Stream) System {
	return System{
		Traffic:   workloads.Traffic{Streams: streams, Rows: rows, MaxID: 1e12, Keyspaces: []workloads.Keyspace{{Rows: rows}}},
		Keyspaces: []strategies.Keyspace{{Rows: rows, TTL: ttl, QueryTime: 4 * time.Millisecond}},
		WriteTime: 10 * time.Millisecond,
	}
}

func pages(rate float64, parts ...workloads.Part) workloads.Stream {
	return workloads.Stream{Name: "pages", Rate: workloads.Steady(rate), Reads: parts}
}

func TestAPageMissesIfAnyOfItsKeysDoes(t *testing.T) {
	part := workloads.Part{Count: 20, Load: workloads.Batch, HitRatio: 0.97, Keys: zipf}
	state := systemOf(2e7, time.Hour, pages(40_000, part)).State()
	near(t, "demand", state.Demand(0).Queries, 18_248, 1e-4)
	near(t, "demand with an empty cache", state.Demand(1).Queries, 40_000, 1e-9)

	part.Load = workloads.Each
	state = systemOf(2e7, time.Hour, pages(40_000, part)).State()
	near(t, "demand key by key", state.Demand(0).Queries, 24_000, 1e-9)
	near(t, "demand key by key with an empty cache", state.Demand(1).Queries, 800_000, 1e-9)
}

func TestWritesAreInTheMixUnlessTheLoadsGoToAReplica(t *testing.T) {
	writer := workloads.Stream{Rate: workloads.Steady(100), Writes: 1, Keys: zipf}
	system := systemOf(1e6, time.Hour, pages(1000, workloads.Part{Count: 1, HitRatio: 0.9, Keys: zipf}), writer)
	near(t, "the mean query", system.MeanQueryTime().Seconds(), 0.007, 1e-6)
	system.Replica = true
	near(t, "the mean query on the replica", system.MeanQueryTime().Seconds(), 0.004, 1e-6)
}

// missRatioOf plays the real schedule against a cache that loads at once, and measures after it has settled.
func missRatioOf(traffic workloads.Traffic, ttl, run time.Duration) float64 {
	expires := map[int64]time.Duration{}
	var keys, misses float64
	schedule := workloads.NewSchedule(traffic, 1)
	for arrival := schedule.Next(); arrival.At < run; arrival = schedule.Next() {
		if arrival.Op != workloads.Read {
			delete(expires, arrival.ID)
			continue
		}
		settled := arrival.At > run/4
		for _, id := range append(arrival.More, arrival.ID) {
			missed := expires[id] <= arrival.At
			if missed {
				expires[id] = arrival.At + ttl
			}
			if settled {
				keys++
			}
			if settled && missed {
				misses++
			}
		}
	}
	return misses / keys
}

func TestFittedTrafficHasTheHitRatioThatWasAskedFor(t *testing.T) {
	const ttl, run = 5 * time.Second, 80 * time.Second
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		keys := workloads.Keys{Pattern: workloads.Zipf, Skew: random.Float64() * 1.3, Stride: float64(random.IntN(2) * 50)}
		wanted, rows := 0.01+0.3*random.Float64()*random.Float64(), int64(math.Pow(10, 1.5+3*random.Float64()))
		part := workloads.Part{Count: 1 + random.IntN(5), HitRatio: 1 - wanted, Keys: keys}
		writer := workloads.Stream{Name: "writer", Rate: workloads.Steady(1 + 4*random.Float64()), Writes: 1, Keys: zipf}
		system := systemOf(rows, ttl, pages(700, part), writer)
		system.Keyspaces[0].QueryTime = 0

		traffic, unreachable := system.Fit(run)
		if unreachable != nil {
			t.Fatalf("%+v over %d rows: %+v", part, rows, unreachable)
		}
		near(t, "the miss ratio", missRatioOf(traffic, ttl, run), wanted, 0.1)
		if system.Traffic.Streams[0].Reads[0] != part {
			t.Fatal("Fit changed the traffic that it was given")
		}
	}
}

func TestARatioThatExpiryRulesOutComesWithTheBestOne(t *testing.T) {
	part := workloads.Part{Count: 1, HitRatio: 0.999, Keys: zipf}
	system := systemOf(1000, time.Second, pages(99, part))
	system.Keyspaces[0].QueryTime = 0
	_, unreachable := system.Fit(time.Minute)
	if unreachable == nil {
		t.Fatal("it was fitted")
	}
	near(t, "the best ratio, which one key gives", unreachable.Best, 0.99, 1e-6)
}

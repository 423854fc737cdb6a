package workloads

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func traffic(streams ...Stream) Traffic { return Traffic{Streams: streams, Rows: 1000, MaxID: 1e12} }

func arrivalsUntil(s *Schedule, end time.Duration) (all []Arrival) {
	for due, ok := s.Due(); ok && due < end; due, ok = s.Due() {
		all = append(all, s.Next())
	}
	return all
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestSeedDecidesArrivals(t *testing.T) {
	users := traffic(Stream{Name: "users", Rate: Steady(500), Keys: Keys{Pattern: Zipf, Skew: 0.9}})
	play := func(seed int64) []Arrival { return arrivalsUntil(NewSchedule(users, seed), time.Second) }
	if diff := cmp.Diff(play(1), play(1)); diff != "" {
		t.Error(diff)
	}
	if cmp.Equal(play(1), play(2)) {
		t.Error("another seed gave the same arrivals")
	}
}

func TestConstantArrivalsFollowRampAndStop(t *testing.T) {
	ramp := Stream{Arrivals: Constant, Rate: Rate{{0, 0}, {2 * time.Second, 1000}}, Stop: 3 * time.Second, Keys: Keys{Pattern: Uniform}}
	perSecond := map[int]int{}
	for _, a := range arrivalsUntil(NewSchedule(traffic(ramp), 1), time.Hour) {
		perSecond[int(a.At.Seconds())]++
	}
	if diff := cmp.Diff(map[int]int{0: 250, 1: 750, 2: 1000}, perSecond); diff != "" {
		t.Error(diff)
	}
}

func TestPoissonCountsHaveVarianceEqualToMean(t *testing.T) {
	var counts [2000]float64
	users := traffic(Stream{Rate: Steady(50), Keys: Keys{Pattern: Uniform}})
	for _, a := range arrivalsUntil(NewSchedule(users, 1), 2000*time.Second) {
		counts[int(a.At.Seconds())]++
	}
	var mean, variance float64
	for _, n := range counts {
		mean, variance = mean+n/2000, variance+(n-50)*(n-50)/2000
	}
	near(t, "mean", mean, 50, 0.7)
	near(t, "variance", variance, 50, 7)
}

func TestZipfFollowsItsSkew(t *testing.T) {
	for _, skew := range []float64{0, 0.5, 1, 1.5} {
		users := traffic(Stream{Rate: Steady(100_000), Keys: Keys{Pattern: Zipf, Count: 4, Skew: skew}})
		counts := map[int64]float64{}
		for _, a := range arrivalsUntil(NewSchedule(users, 1), time.Second) {
			counts[a.ID]++
		}
		want := math.Pow(4, skew)
		near(t, "id 1 over id 4", counts[1]/counts[4], want, 0.05*want)
		near(t, "opening rate of id 1", users.OpeningRates()(1), counts[1], 1000)
		near(t, "distinct ids", float64(len(counts)), 4, 0)
	}
}

func TestIDsOfEachPattern(t *testing.T) {
	for name, tc := range map[string]struct {
		keys      Keys
		low, high int64
		distinct  int
	}{
		"scan":      {Keys{Pattern: Scan}, 1, 1000, 1000},
		"hot key":   {Keys{Pattern: Uniform, Count: 1}, 1, 1, 1},
		"repeated":  {Keys{Pattern: Absent, Count: 50}, 1001, 1050, 50},
		"unique":    {Keys{Pattern: Absent}, 1001, 1e12, 2000},
		"malformed": {Keys{Pattern: Absent, IDs: Malformed}, 1e12 + 1, math.MaxInt64, 2000},
	} {
		seen := map[int64]bool{}
		for _, a := range arrivalsUntil(NewSchedule(traffic(Stream{Arrivals: Constant, Rate: Steady(2000), Keys: tc.keys}), 1), time.Second) {
			if seen[a.ID] = true; a.ID < tc.low || a.ID > tc.high {
				t.Fatalf("%s asked for id %d", name, a.ID)
			}
		}
		near(t, name+": distinct ids", float64(len(seen)), float64(tc.distinct), 0)
	}
}

func TestStreamsMergeInTimeOrder(t *testing.T) {
	early := Stream{Name: "early", Rate: Steady(300), Keys: Keys{Pattern: Uniform}}
	late := Stream{Name: "late", Start: time.Second, Rate: Steady(300), Keys: Keys{Pattern: Uniform}}
	var last time.Duration
	var lates float64
	for _, a := range arrivalsUntil(NewSchedule(traffic(early, late), 1), 2*time.Second) {
		if a.At < last || a.Stream == 1 && a.At < time.Second {
			t.Fatalf("arrival %+v after one at %v", a, last)
		}
		last, lates = a.At, lates+float64(a.Stream)
	}
	near(t, "arrivals of the late stream", lates, 300, 70)
}

func TestSharesOfOperations(t *testing.T) {
	mixed := Stream{Name: "users", Rate: Steady(10_000), Keys: Keys{Pattern: Uniform}, Writes: 0.2, Inserts: 0.1, Deletes: 0.05}
	signups := Stream{Name: "signups", Rate: Steady(1000), Keys: Keys{Pattern: Absent, Count: 10}, Inserts: 0.5}
	counts, inserted, absent := map[Op]float64{}, map[int64]int{}, map[int64]bool{}
	for _, a := range arrivalsUntil(NewSchedule(traffic(mixed, signups), 1), time.Second) {
		switch {
		case a.Stream == 1:
			absent[a.ID] = true
		case a.ID > 1000:
			if inserted[a.ID]++; a.Op != Write || inserted[a.ID] > 1 {
				t.Errorf("a new id in %+v", a)
			}
		default:
			counts[a.Op]++
		}
	}
	near(t, "reads", counts[Read], 6500, 350)
	near(t, "updates", counts[Write], 2000, 200)
	near(t, "deletes", counts[Delete], 500, 100)
	near(t, "inserts", float64(len(inserted)), 1000, 140)
	near(t, "ids that the absent stream reads and inserts", float64(len(absent)), 10, 0)
}

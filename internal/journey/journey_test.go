package journey

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/workloads"
)

func samplerOf(t *testing.T, scenario string) *Sampler {
	s, err := scenarios.Parse("test", []byte(scenario+"\nstrategies: [{name: naive}]"))
	if err != nil {
		t.Fatal(err)
	}
	return NewSampler(s.Workload(), s.Duration, func() time.Duration { return time.Second })
}

func TestTheSampleIsBoundedBySecondAndInAll(t *testing.T) {
	for scenario, want := range map[string]uint32{
		"duration: 5s\ntraffic: [{rate: 2000}]":                       1,
		"duration: 2s\ntraffic: [{rate: 10000}]":                      4,
		"duration: 100s\ntraffic: [{rate: 2000}]":                     8,
		"duration: 100s\ntraffic: [{rate: 2000, stop: 10s}]":          1,
		"duration: 2s\ntraffic: [{rate: 1000, reads: [{count: 20}]}]": 8,
	} {
		if got := samplerOf(t, scenario).every; got != want {
			t.Errorf("1 in %d, not %d, of:\n%s", got, want, scenario)
		}
	}
}

func TestEveryStrategyHasTheSameFairShareFollowed(t *testing.T) {
	const arrivals, instances = 20_000, 4
	followed := func() (rows []int64, byInstance [instances]int) {
		sampler, random := samplerOf(t, "duration: 2s\ntraffic: [{rate: 10000}]"), rand.New(rand.NewPCG(1, 1))
		for i := range int64(arrivals) {
			arrival := workloads.Arrival{At: time.Duration(i), ID: i, Route: random.Uint32()}
			if ctx, j := sampler.Begin(t.Context(), arrival); Of(ctx) != j {
				t.Fatal("the context does not carry the journey")
			} else if j != nil {
				byInstance[arrival.Route%instances]++
			}
		}
		for _, request := range sampler.Take(time.Hour).Requests {
			rows = append(rows, request.Row)
		}
		return rows, byInstance
	}
	first, byInstance := followed()
	if second, _ := followed(); !slices.Equal(first, second) {
		t.Error("two trials followed different requests")
	}
	for _, n := range byInstance {
		if n < 1100 || n > 1400 {
			t.Errorf("each instance should have about 1,250: %v", byInstance)
		}
	}
}

func TestAWaiterThatPollsKeepsItsLastStepsAndStaysBounded(t *testing.T) {
	sampler := samplerOf(t, "traffic: [{rate: 10}]")
	_, j := sampler.Begin(t.Context(), workloads.Arrival{})
	for range 1000 {
		j.Enter(Lock).Leave(Refused, 0)
	}
	j.Enter(Lock).Leave("", 0)
	j.Enter(Query).Leave("", 7)
	for range 1000 {
		j.Enter(Queue).Leave(Failed, 0)
	}
	request := sampler.Take(time.Hour).Requests[0]
	won, query := request.Steps[mostPolls], request.Steps[mostPolls+1]
	if len(request.Steps) != mostSteps || !request.Cut || won.Kind != Lock || won.Result != "" || query.Version != 7 {
		t.Errorf("%+v", request)
	}
}

func TestTakeLeavesTheLaterRequestsForTheNextSlice(t *testing.T) {
	sampler := samplerOf(t, "traffic: [{rate: 10}]")
	for _, at := range []time.Duration{3, 1, 7} {
		sampler.Begin(t.Context(), workloads.Arrival{At: at})
	}
	first, second := sampler.Take(5).Requests, sampler.Take(10).Requests
	if len(first) != 2 || first[0].At != 1 || len(second) != 1 || second[0].At != 7 {
		t.Errorf("%+v, then %+v", first, second)
	}
}

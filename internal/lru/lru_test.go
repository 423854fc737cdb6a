package lru

import (
	"container/list"
	"math"
	"math/rand/v2"
	"sort"
	"testing"
)

func TestHitRatioIsThatOfASimulatedCache(t *testing.T) {
	const keys, room, requests = 5000, 800, 400_000
	for _, skew := range []float64{0, 0.6, 0.9, 1.3} {
		cumulative := make([]float64, keys+1)
		for rank := 1; rank <= keys; rank++ {
			cumulative[rank] = cumulative[rank-1] + math.Pow(float64(rank), -skew)
		}
		random, order, cached, hits := rand.New(rand.NewPCG(1, 2)), list.New(), map[int]*list.Element{}, 0.0
		for range requests {
			key := sort.SearchFloat64s(cumulative, random.Float64()*cumulative[keys])
			if entry := cached[key]; entry != nil {
				hits++
				order.MoveToFront(entry)
			} else if cached[key] = order.PushFront(key); order.Len() > room {
				delete(cached, order.Remove(order.Back()).(int))
			}
		}
		if got := HitRatio(keys, skew, room); math.Abs(got-hits/requests) > 0.005 {
			t.Errorf("skew %v: %.4f, and simulated %.4f", skew, got, hits/requests)
		}
	}
}

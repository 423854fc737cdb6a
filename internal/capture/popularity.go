package capture

import (
	"maps"
	"math"
	"slices"

	"github.com/cachelab/cachelab/workloads"
)

// histogram counts keys by their requests.
type histogram map[uint32]uint32

// rank numbers the keys of each keyspace from 1, the most requested first and the earliest of equals,
// and fits their skew. It returns a function that gives the keyspace and the row of a slot.
func (t *tally) rank(positions []int) func(slot uint32) workloads.TraceKey {
	all, each := histogram{}, make([]histogram, len(t.Keyspaces))
	for i := range each {
		each[i] = histogram{}
	}
	for slot := range uint32(t.Keys) {
		requests := t.keys.of(slot).requests
		all[requests]++
		each[positions[*t.keys.prefixOf(slot)]][requests]++
	}
	t.Skew = all.skew()
	nextRows := make([]map[uint32]uint32, len(each))
	for i, keys := range each {
		t.Keyspaces[i].Skew, nextRows[i] = keys.skew(), keys.firstRows()
	}
	rows := make([]uint32, t.Keys)
	for slot := range uint32(t.Keys) {
		next, requests := nextRows[positions[*t.keys.prefixOf(slot)]], t.keys.of(slot).requests
		rows[slot] = next[requests]
		next[requests]++
	}
	return func(slot uint32) workloads.TraceKey {
		return workloads.TraceKey{Keyspace: positions[*t.keys.prefixOf(slot)], Row: int64(rows[slot])}
	}
}

// firstRows gives the row of the first key with each number of requests.
func (h histogram) firstRows() map[uint32]uint32 {
	first, ranked := map[uint32]uint32{}, uint32(0)
	for _, requests := range slices.Backward(slices.Sorted(maps.Keys(h))) {
		first[requests], ranked = ranked+1, ranked+h[requests]
	}
	return first
}

func (h histogram) skew() float64 {
	var keys, all, pairs int64
	for requests, having := range h {
		keys += int64(having)
		all += int64(having) * int64(requests)
		pairs += int64(having) * int64(requests) * int64(requests-1)
	}
	return fitSkew(keys, float64(pairs)/float64(max(1, all*(all-1))))
}

const maxSkew = 5

// fitSkew finds the Zipf pattern in which two requests are as likely to want the
// same key as in the capture. That chance is what makes a stampede. Unlike the
// slope of the sorted counts, it does not mistake the luck of a small sample for skew.
func fitSkew(keys int64, sameKey float64) float64 {
	if keys == 1 {
		return 0
	}
	low, high := 0.0, float64(maxSkew)
	for range 20 {
		if skew := (low + high) / 2; weights(keys, 2*skew)/math.Pow(weights(keys, skew), 2) < sameKey {
			low = skew
		} else {
			high = skew
		}
	}
	return math.Round(100*low) / 100
}

// weights sums id^-skew over the ids, and takes the long tail as an integral.
func weights(keys int64, skew float64) (sum float64) {
	const head = 1000
	for id := range min(keys, head) {
		sum += math.Pow(float64(id+1), -skew)
	}
	from, to := head+0.5, max(head, float64(keys))+0.5
	if skew == 1 {
		return sum + math.Log(to/from)
	}
	return sum + (math.Pow(to, 1-skew)-math.Pow(from, 1-skew))/(1-skew)
}

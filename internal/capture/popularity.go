package capture

import (
	"maps"
	"math"
	"slices"
)

// rank numbers the keys from 1, the most requested first and the earliest of equals, and fits their skew.
func (t *tally) rank() (ids []uint32, skew float64) {
	having := map[uint32]uint32{} // keys, by their requests
	for slot := range uint32(t.Keys) {
		having[t.keys.of(slot).requests]++
	}
	nextID, ranked := map[uint32]uint32{}, uint32(0)
	var pairs float64
	for _, requests := range slices.Backward(slices.Sorted(maps.Keys(having))) {
		nextID[requests], ranked = ranked+1, ranked+having[requests]
		pairs += float64(having[requests]) * float64(requests) * float64(requests-1)
	}
	ids = make([]uint32, t.Keys)
	for slot := range ids {
		requests := t.keys.of(uint32(slot)).requests
		ids[slot] = nextID[requests]
		nextID[requests]++
	}
	all := float64(t.Reads + t.Writes)
	return ids, fitSkew(t.Keys, pairs/max(1, all*(all-1)))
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

package fleet

import (
	"slices"
	"sync"
)

// keyLoads follows how many loads the busiest key has, waiting for a connection or running.
// It remembers a key only while that has any.
type keyLoads struct {
	report func(most int64)

	mu     sync.Mutex
	byID   map[int64]int
	levels []int // levels[n] counts the keys with more than n loads
}

func (k *keyLoads) begin(id int64) (end func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.byID == nil {
		k.byID = map[int64]int{}
	}
	if k.byID[id] == len(k.levels) {
		k.levels = append(k.levels, 0)
		k.report(int64(len(k.levels)))
	}
	k.levels[k.byID[id]]++
	k.byID[id]++
	return func() { k.end(id) }
}

// beginAll counts a batch as one load of each of its rows.
func (k *keyLoads) beginAll(ids []int64) (end func()) {
	if len(ids) == 1 {
		return k.begin(ids[0])
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
	for _, id := range distinct {
		k.begin(id)
	}
	return func() {
		for _, id := range distinct {
			k.end(id)
		}
	}
}

func (k *keyLoads) end(id int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.byID[id]--
	left := k.byID[id]
	if left == 0 {
		delete(k.byID, id)
	}
	k.levels[left]--
	if k.levels[left] == 0 {
		k.levels = k.levels[:left]
		k.report(int64(left))
	}
}

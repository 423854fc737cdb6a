package harness

import (
	"context"
	"sync"
)

// Both of these remember a key only while it is in use.

// keyLoads follows how many loads the busiest key has, waiting for a connection or running.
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
	return func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		left := k.byID[id] - 1
		if k.byID[id] = left; left == 0 {
			delete(k.byID, id)
		}
		if k.levels[left]--; k.levels[left] == 0 {
			k.levels = k.levels[:left]
			k.report(int64(left))
		}
	}
}

// keyLocks has the writers of an id take turns, first come, first served.
type keyLocks struct {
	mu   sync.Mutex
	byID map[int64]*keyLock
}

type keyLock struct {
	held  chan struct{}
	users int
}

func (k *keyLocks) await(ctx context.Context, id int64) (endTurn func(), err error) {
	k.mu.Lock()
	if k.byID == nil {
		k.byID = map[int64]*keyLock{}
	}
	if k.byID[id] == nil {
		k.byID[id] = &keyLock{held: make(chan struct{}, 1)}
	}
	lock := k.byID[id]
	lock.users++
	k.mu.Unlock()

	leave := func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		if lock.users--; lock.users == 0 {
			delete(k.byID, id)
		}
	}
	select {
	case lock.held <- struct{}{}:
		return func() { <-lock.held; leave() }, nil
	case <-ctx.Done():
		leave()
		return nil, ctx.Err()
	}
}

package fleet

import (
	"context"
	"sync"
)

// keyLocks has the writers of an id take turns, first come, first served.
// It remembers an id only while that has any.
type keyLocks struct {
	mu   sync.Mutex
	byID map[int64]*keyLock
}

type keyLock struct {
	held  chan struct{}
	users int
}

func (k *keyLocks) await(ctx context.Context, id int64) (endTurn func(), err error) {
	lock := k.join(id)
	select {
	case lock.held <- struct{}{}:
		return func() {
			<-lock.held
			k.leave(id)
		}, nil
	case <-ctx.Done():
		k.leave(id)
		return nil, ctx.Err()
	}
}

func (k *keyLocks) join(id int64) *keyLock {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.byID == nil {
		k.byID = map[int64]*keyLock{}
	}
	if k.byID[id] == nil {
		k.byID[id] = &keyLock{held: make(chan struct{}, 1)}
	}
	k.byID[id].users++
	return k.byID[id]
}

func (k *keyLocks) leave(id int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.byID[id].users--
	if k.byID[id].users == 0 {
		delete(k.byID, id)
	}
}

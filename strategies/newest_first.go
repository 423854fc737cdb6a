package strategies

import (
	"cmp"
	"container/list"
	"context"
	"sync"
)

// NewestFirst is a last-in, first-out queue. It gives a free connection to the miss that has waited
// least.
//
// The problem: a long first-in, first-out queue serves only requests that are about to time out.
// The mechanism: at most Limit queries run at once, and other misses wait in a stack. The newest
// miss still has most of its timeout left, so its query finishes in time and fills the cache.
// The price: the oldest requests are never served, and they wait out their whole timeout before
// they fail. With a limit above the pool's size, the pool's own queue forms again.
type NewestFirst struct {
	// Limit is for the whole fleet. Zero means the number of database connections.
	Limit int `yaml:"limit,omitempty" range:"1..1000000" scale:"shared"`
}

// Check implements Checker.
func (n NewestFirst) Check(env Env) error { return Bulkhead(n).Check(env) }

// Install implements Layer.
func (n NewestFirst) Install(p *Path) {
	places := &stackOfWaiters{free: p.share(cmp.Or(n.Limit, p.Connections))}
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		waiting, cancel := Queueing(ctx)
		defer cancel()
		if err := places.take(waiting); err != nil {
			return Answer{}, err
		}
		defer places.give()
		return next(ctx, req)
	}
}

type stackOfWaiters struct {
	mu      sync.Mutex
	free    int
	waiters list.List // of chan struct{}, newest at the front
}

func (s *stackOfWaiters) take(ctx context.Context) error {
	s.mu.Lock()
	if s.free > 0 {
		s.free--
		s.mu.Unlock()
		return nil
	}
	turn := make(chan struct{}, 1)
	waiter := s.waiters.PushFront(turn)
	s.mu.Unlock()

	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	s.mu.Lock()
	s.waiters.Remove(waiter)
	s.mu.Unlock()
	if len(turn) > 0 { // its turn came just as it left
		s.give()
	}
	return ctx.Err()
}

func (s *stackOfWaiters) give() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if newest := s.waiters.Front(); newest != nil {
		s.waiters.Remove(newest).(chan struct{}) <- struct{}{}
	} else {
		s.free++
	}
}

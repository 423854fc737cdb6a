package strategies

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/singleflight"
)

// Singleflight lets the requests of one instance share a database query (request coalescing).
//
// The problem: while a hot key is being rebuilt, every request for it misses and sends the same
// query. This is a cache stampede.
// The mechanism: the first request that misses becomes the leader and sends the query. The others
// follow it: they wait for its result.
// The price: each instance still sends one query, and every reader waits. If the leader fails or
// times out, so do all its followers. A request that joins after a write gets the row from before
// the write. Misses of different keys share nothing.
type Singleflight struct {
	// Context is whose deadline the query has: its leading caller's, or a whole
	// timeout of its own, so that it goes on for the others when that caller leaves.
	Context string `yaml:"context" oneof:"caller detached"`
}

// Install implements Layer.
func (s Singleflight) Install(p *Path) {
	shared := &sharedLoads{path: p, load: p.Read, detached: s.Context == "detached", loading: map[int64]bool{}}
	p.Read = shared.read
}

type sharedLoads struct {
	path     *Path
	load     Read
	detached bool

	mu      sync.Mutex
	flights singleflight.Group
	loading map[int64]bool // the ids that have a flight, which the group does not tell
}

func (s *sharedLoads) leadOrFollow(ctx context.Context, req Request) (Answer, error) {
	s.mu.Lock()
	follows := s.loading[req.ID]
	s.loading[req.ID] = true
	flight := s.flights.DoChan(s.path.Key(req.ID), func() (any, error) { return s.lead(ctx, req) })
	s.mu.Unlock()

	if follows && req.early { // it already has a valid entry to answer with
		return Answer{}, errBeingRebuilt
	}
	if follows {
		req.seat.giveUp()
	}
	var leave <-chan struct{} // on the caller's context, everyone stays as long as the leader
	if s.detached {
		leave = ctx.Done()
	}
	select {
	case <-leave:
		return Answer{}, ctx.Err()
	case result := <-flight:
		answer, _ := result.Val.(Answer)
		if follows {
			answer.Source = FromOtherLoad
		}
		return answer, result.Err
	}
}

func (s *sharedLoads) lead(ctx context.Context, req Request) (Answer, error) {
	defer s.land(req.ID)
	if s.detached {
		var done context.CancelFunc
		ctx, done = s.path.detach(ctx, s.path.Timeout)
		defer done()
	}
	return s.path.unlessFilled(ctx, req, s.load)
}

func (s *sharedLoads) land(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.loading, id)
	s.flights.Forget(s.path.Key(id))
}

// read tries again if this miss followed an early refresh that gave way to another request's rebuild.
// The refresher has a cached value to answer with, but the miss has none.
func (s *sharedLoads) read(ctx context.Context, req Request) (Answer, error) {
	for {
		answer, err := s.leadOrFollow(ctx, req)
		if req.early || !errors.Is(err, errBeingRebuilt) {
			return answer, err
		}
	}
}

// unlessFilled looks in the cache again before it queries. Winning the right to
// query does not mean that a query is still needed:
//
//	A: miss, lead, query ....... fill, finish
//	B:                    miss ............... lead, query again
func (p *Path) unlessFilled(ctx context.Context, req Request, load Read) (Answer, error) {
	entry, found, err := p.Cached(ctx, req)
	switch {
	case found:
		return Answer{Entry: entry, Source: FromOtherLoad}, nil
	case err != nil:
		return p.withoutCache(ctx, req, err, load)
	}
	return load(ctx, req)
}

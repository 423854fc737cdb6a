package strategies

import (
	"context"

	"golang.org/x/sync/singleflight"
)

// Singleflight lets the requests of one instance share a load.
//
// The problem: while a hot key is being rebuilt, every request for it misses
// and starts a rebuild of its own.
// The mechanism: the first miss leads and the others wait for its result.
// The price: still one load per instance, everyone waits, and when the leader
// fails or runs out of time so do all its followers. Misses of different keys
// share nothing.
type Singleflight struct{}

// Install implements Layer.
func (Singleflight) Install(p *Path) {
	var flights singleflight.Group
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		led := false
		result, err, _ := flights.Do(p.Key(req.ID), func() (any, error) {
			led = true
			return p.unlessFilled(ctx, req, next)
		})
		answer, _ := result.(Answer)
		if !led {
			answer.Source = FromOtherLoad
		}
		return answer, err
	}
}

// unlessFilled looks in the cache again before it loads. Winning the right to
// load does not mean that a load is still needed:
//
//	A: miss, lead, load ........ fill, finish
//	B:                    miss ............... lead, load again
func (p *Path) unlessFilled(ctx context.Context, req Request, load Read) (Answer, error) {
	entry, found, err := p.Cached(ctx, req)
	switch {
	case found:
		return Answer{entry, FromOtherLoad}, nil
	case err != nil:
		return p.withoutCache(ctx, req, err, load)
	}
	return load(ctx, req)
}

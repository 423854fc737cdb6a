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
// fails or runs out of time so do all its followers. One who joins after a write
// gets the row from before it. Misses of different keys share nothing.
type Singleflight struct {
	// Context is whose deadline the load has: its leading caller's, or a whole
	// timeout of its own, so that it goes on for the others when that caller leaves.
	Context string `yaml:"context" oneof:"caller detached"`
}

// Install implements Layer.
func (s Singleflight) Install(p *Path) {
	var flights singleflight.Group
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		led := false
		flight := flights.DoChan(p.Key(req.ID), func() (any, error) {
			led = true
			ctx := ctx
			if s.Context == "detached" {
				var done context.CancelFunc
				ctx, done = p.detach(ctx, p.Timeout)
				defer done()
			}
			return p.unlessFilled(ctx, req, next)
		})
		var leave <-chan struct{} // on the caller's context, everyone stays as long as the leader
		if s.Context == "detached" {
			leave = ctx.Done()
		}
		select {
		case <-leave:
			return Answer{}, ctx.Err()
		case result := <-flight:
			answer, _ := result.Val.(Answer)
			if !led {
				answer.Source = FromOtherLoad
			}
			return answer, result.Err
		}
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
		return Answer{Entry: entry, Source: FromOtherLoad}, nil
	case err != nil:
		return p.withoutCache(ctx, req, err, load)
	}
	return load(ctx, req)
}

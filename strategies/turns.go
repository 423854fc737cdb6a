package strategies

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// turns is how the requests for a missing key take turns, whatever the kind of lock.
type turns struct {
	// try returns a nil release if someone else holds the lock.
	try func(ctx context.Context, req *Request) (release func(), err error)
	// released, if set, is closed when the holder next lets go.
	released  func(id int64) <-chan struct{}
	poll      time.Duration
	maxWait   time.Duration // zero: until the request's deadline
	onTimeout string
}

var (
	errLockWait     = errors.New("gave up waiting for the lock")
	errLockFallback = fmt.Errorf("%w: gave up waiting for the lock, fallback answer given", ErrShed)
)

func (t turns) install(p *Path) {
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if req.CacheDown {
			return next(ctx, req)
		}
		var patience <-chan time.Time
		if t.maxWait > 0 {
			patience = time.After(t.maxWait)
		}
		for {
			// Listen before trying, or a release between the two would go unheard.
			var released <-chan struct{}
			if t.released != nil {
				released = t.released(req.ID)
			}
			release, err := t.try(ctx, &req)
			if err != nil {
				return p.withoutCache(ctx, req, err, next)
			}
			if release != nil {
				defer release()
				return p.unlessFilled(ctx, req, next)
			}

			select {
			case <-ctx.Done():
				return Answer{}, ctx.Err()
			case <-patience:
				return p.unlessFilled(ctx, req, t.giveUp(next))
			case <-released:
			case <-time.After(t.poll):
			}
			entry, found, err := p.Cached(ctx, req)
			if err != nil {
				return p.withoutCache(ctx, req, err, next)
			}
			if found {
				return Answer{Entry: entry, Source: FromOtherLoad}, nil
			}
		}
	}
}

func (t turns) giveUp(load Read) Read {
	return func(ctx context.Context, req Request) (Answer, error) {
		switch t.onTimeout {
		case "load":
			return load(ctx, req)
		case "shed":
			return Answer{}, errLockFallback
		}
		return Answer{}, errLockWait
	}
}

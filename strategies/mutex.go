package strategies

import (
	"context"
	"time"
)

// Mutex lets one request in the whole fleet rebuild a key.
//
// The problem: singleflight still allows one rebuild per instance.
// The mechanism: the request that takes a lock in Redis rebuilds, and the rest
// poll until the entry appears or the lock comes free.
// The price: everyone waits, for the rebuild and up to one poll more, and the
// polling loads Redis. A rebuild that outlasts the lease gets company, and with
// Redis down there is no lock at all.
type Mutex struct {
	Lease time.Duration `yaml:"lease" range:"1ms..1h"`
	Poll  time.Duration `yaml:"poll" range:"1ms..1m"`
}

// Install implements Layer.
func (m Mutex) Install(p *Path) {
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if req.CacheDown {
			return next(ctx, req)
		}
		for {
			release, err := p.tryLock(ctx, "lock:"+p.Key(req.ID), m.Lease)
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
			case <-time.After(m.Poll):
			}
			entry, found, err := p.Cached(ctx, req)
			if err != nil {
				return p.withoutCache(ctx, req, err, next)
			}
			if found {
				return Answer{entry, FromOtherLoad}, nil
			}
		}
	}
}

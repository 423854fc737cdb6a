package strategies

import (
	"context"
	"time"
)

// WriteThrough writes the database and the cache as one step.
//
// The problem: SETs that arrive out of order can leave an older row in the cache.
// The mechanism: the writers of a key take turns under a lock in Redis, and a reader fills only a
// key that is empty. A write succeeds only if both the database and the cache have stored it.
// The price: each write takes two more round trips, writers queue on hot keys, and writes fail
// while Redis is down. A write that fails halfway leaves the cache and the database different.
type WriteThrough struct{}

const writerPoll = 2 * time.Millisecond

// Install implements Layer.
func (WriteThrough) Install(p *Path) {
	p.fillOnlyGaps()
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		for {
			held, err := p.tryLock(ctx, "write:"+p.Key(change.ID), p.Timeout)
			if err != nil {
				return Stored{}, err
			}
			if held != nil {
				defer held.release(ctx)
				break
			}
			if !sleep(ctx, writerPoll) {
				return Stored{}, ctx.Err()
			}
		}
		stored, err := p.Database.Store(ctx, change)
		if err != nil {
			return stored, err
		}
		return stored, p.Put(ctx, stored.Row)
	}
}

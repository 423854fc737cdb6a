package strategies

import (
	"context"
	"fmt"
	"time"
)

// DoubleDelete deletes the cached row a second time, a while after the update.
//
// The problem: a reader that queried the row before the update can cache it after the delete.
// The mechanism: wait until such readers have finished, and delete the cached row again.
// The price: a second cache miss for each write, and stale answers until the second delete. A read
// that takes longer than Delay caches the old row after both deletes.
type DoubleDelete struct {
	Delay time.Duration `yaml:"delay" range:"1ms..1m"`
	// First says whether the first delete comes before or after the update.
	First string `yaml:"first" oneof:"before after"`
	// Wait holds back the acknowledgement until the second delete. Otherwise
	// that runs in the background, and a crash forgets it.
	Wait bool `yaml:"wait"`
}

// Check implements Checker.
func (d DoubleDelete) Check(env Env) error {
	if d.Wait && d.Delay >= env.Timeout {
		return fmt.Errorf("with wait, delay must be below app.timeout, %v, or no write is acknowledged", env.Timeout)
	}
	return nil
}

// WorksFor implements LateWorker.
func (d DoubleDelete) WorksFor() time.Duration { return d.Delay }

// Install implements Layer.
func (d DoubleDelete) Install(p *Path) {
	if d.First == "after" {
		CacheAside{}.Install(p)
	} else {
		DeleteFirst{}.Install(p)
	}
	again := func(ctx context.Context, id int64) error {
		if !sleep(ctx, d.Delay) {
			return ctx.Err()
		}
		return p.tolerate(p.Invalidate(ctx, id))
	}
	once := p.Write
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		stored, err := once(ctx, change)
		if err == nil && d.Wait {
			return stored, again(ctx, change.ID)
		}
		// After an error too, since the update may have landed.
		later, done := p.detach(ctx, d.Delay+p.Timeout)
		go func() { defer done(); _ = again(later, change.ID) }()
		return stored, err
	}
}

package strategies

import (
	"context"
	"sync"
)

// refresher renews entries in the background, once across the fleet. It may
// hold half of the database's connections, so that misses keep the rest.
type refresher struct {
	path    *Path
	slots   chan struct{}
	running sync.Map // of ids
}

func newRefresher(p *Path) *refresher {
	return &refresher{path: p, slots: make(chan struct{}, p.share(p.Connections/2))}
}

// offer starts to renew an entry, unless the refresher is full.
func (r *refresher) offer(old Entry) {
	select {
	case r.slots <- struct{}{}:
		r.start(old)
	default:
	}
}

// await starts to renew an entry as soon as there is room.
func (r *refresher) await(ctx context.Context, old Entry) {
	select {
	case r.slots <- struct{}{}:
		r.start(old)
	case <-ctx.Done():
	}
}

func (r *refresher) start(old Entry) {
	if _, already := r.running.LoadOrStore(old.ID, true); already {
		<-r.slots
		return
	}
	p := r.path
	p.Go(func(ctx context.Context) {
		defer func() { r.running.Delete(old.ID); <-r.slots }()
		ctx, cancel := context.WithTimeout(ctx, p.Timeout)
		defer cancel()

		// On any failure the old entry stays, and a later read asks again.
		if held, _ := p.tryLock(ctx, "refresh:"+p.Key(old.ID), p.Timeout); held != nil {
			defer held.release(ctx)
			_, _ = p.unlessFilled(ctx, Request{ID: old.ID, Replacing: old.Filled}, p.Rebuild)
		}
	})
}

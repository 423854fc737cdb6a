package harness

import (
	"context"
	"sync/atomic"
	"time"
)

// alarm gives contexts that end a timeout from now, or up to 1% later. Calls share them, since a timer for each is costly.
type alarm struct {
	timeout time.Duration
	latest  atomic.Pointer[ringing]
}

type ringing struct {
	context.Context
	at     time.Time
	cancel context.CancelFunc // never needed: at most a hundred are pending
}

// bound returns the caller's own context if that ends first.
func (a *alarm) bound(ctx context.Context) context.Context {
	due := time.Now().Add(a.timeout)
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(due.Add(a.timeout/100)) {
		return ctx
	}
	next := a.latest.Load()
	if next == nil || next.at.Before(due) {
		next = &ringing{at: due.Add(a.timeout / 100)}
		next.Context, next.cancel = context.WithDeadline(context.Background(), next.at)
		a.latest.Store(next)
	}
	return next.Context
}

package engine

import (
	"context"
	"sync/atomic"
	"time"
)

// cohort is the requests of a stream that arrive so close together that they share the
// first one's deadline. A timer for each would cost more than all the rest of a hit.
type cohort struct {
	caller  caller
	ctx     context.Context
	cancel  context.CancelFunc
	closes  time.Duration // to arrivals from then on
	holders atomic.Int64  // its requests in flight, and the dispatcher while it is open
}

func newCohort(ctx context.Context, stream int, zero time.Time, first, timeout time.Duration) *cohort {
	c := &cohort{closes: first + min(time.Millisecond, timeout/500)}
	c.caller = caller{stream: stream, leaves: first + timeout}
	c.ctx, c.cancel = context.WithDeadline(context.WithValue(ctx, callerKey{}, &c.caller), zero.Add(first+timeout))
	c.holders.Store(1)
	return c
}

func (c *cohort) leave() {
	if c != nil && c.holders.Add(-1) == 0 {
		c.cancel()
	}
}

// caller is a value of a request's context, so it is known also to work that outlives the request.
type caller struct {
	stream int
	leaves time.Duration // when it gives up
}

type callerKey struct{}

// StreamOf is the position of the stream whose request has this context, or began this work.
func StreamOf(ctx context.Context) (stream int, isRequest bool) {
	from, isRequest := ctx.Value(callerKey{}).(*caller)
	if !isRequest {
		return 0, false
	}
	return from.stream, true
}

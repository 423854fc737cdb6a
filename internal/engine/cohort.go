package engine

import (
	"context"
	"sync/atomic"
	"time"
)

// cohort is the requests of a stream that arrive so close together that they share the
// first one's deadline. A timer for each would cost more than all the rest of a hit.
type cohort struct {
	ctx     context.Context
	cancel  context.CancelFunc
	closes  time.Duration // to arrivals from then on
	holders atomic.Int64  // its requests in flight, and the dispatcher while it is open
}

func newCohort(ctx context.Context, stream int, zero time.Time, first, timeout time.Duration) *cohort {
	c := &cohort{closes: first + min(time.Millisecond, timeout/500)}
	c.ctx, c.cancel = context.WithDeadline(context.WithValue(ctx, streamKey{}, stream), zero.Add(first+timeout))
	c.holders.Store(1)
	return c
}

func (c *cohort) leave() {
	if c != nil && c.holders.Add(-1) == 0 {
		c.cancel()
	}
}

// streamKey marks a request's context, so that its loads are booked to its stream.
type streamKey struct{}

package db

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/servers/override"
)

// Slowdowns are the times that faults have added to each read. Its zero value has none.
type Slowdowns struct {
	extras override.Set
	sum    atomic.Int64 // a time.Duration
}

// SlowDown has a server's reads take so much longer than they do with no fault.
type SlowDown func(ctx context.Context, by time.Duration) error

// Add puts a slowdown in force until the undo.
func (s *Slowdowns) Add(ctx context.Context, extra time.Duration, apply SlowDown) (override.Undo, error) {
	return s.extras.Add(ctx, float64(extra), s.summing(apply))
}

// Reapply is for a server that was down or frozen when they last changed.
func (s *Slowdowns) Reapply(ctx context.Context, apply SlowDown) error {
	return s.extras.Reapply(ctx, s.summing(apply))
}

// Sum never waits.
func (s *Slowdowns) Sum() time.Duration { return time.Duration(s.sum.Load()) }

func (s *Slowdowns) summing(apply SlowDown) override.Apply {
	return func(ctx context.Context, extras []float64) error {
		var sum time.Duration
		for _, extra := range extras {
			sum += time.Duration(extra)
		}
		s.sum.Store(int64(sum))
		return apply(ctx, sum)
	}
}

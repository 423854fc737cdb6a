// Package override lets faults that overlap change one setting, and be undone in any order.
package override

import (
	"context"
	"slices"
	"sync"
)

// Undo reverses one thing that a fault has done.
type Undo = func(context.Context) error

// Apply changes a setting to suit all the values that are in force.
type Apply = func(ctx context.Context, values []float64) error

// Set is the values that faults have put on one setting. Its zero value has none.
type Set struct {
	mu     sync.Mutex
	values []float64
}

// Add puts a value in force until the undo.
func (s *Set) Add(ctx context.Context, value float64, apply Apply) (Undo, error) {
	undo := func(ctx context.Context) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		i := slices.Index(s.values, value)
		s.values = slices.Delete(s.values, i, i+1)
		return apply(ctx, s.values)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = append(s.values, value)
	return undo, apply(ctx, s.values)
}

// Reapply is for a server that was down or frozen when the values last changed.
func (s *Set) Reapply(ctx context.Context, apply Apply) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil { // no fault has ever changed it
		return nil
	}
	return apply(ctx, s.values)
}

// Lowest is the tightest of the limits, or zero if there is none.
func Lowest(limits []float64) float64 {
	if len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
}

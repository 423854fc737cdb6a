package stack

import (
	"context"
	"slices"
	"sync"
)

// Undo reverses one thing that a fault has done.
type Undo = func(context.Context) error

// holds is the values that overlapping faults have put on one setting, so that
// each can be undone in any order.
type holds struct {
	mu     sync.Mutex
	values []float64
}

// add puts a value in force through apply, which is given all that are.
func (h *holds) add(ctx context.Context, value float64, apply func(context.Context, []float64) error) (Undo, error) {
	lift := func(ctx context.Context) error {
		h.mu.Lock()
		defer h.mu.Unlock()
		i := slices.Index(h.values, value)
		h.values = slices.Delete(h.values, i, i+1)
		return apply(ctx, h.values)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.values = append(h.values, value)
	return lift, apply(ctx, h.values)
}

// again is for a server that was down or frozen when the values last changed.
func (h *holds) again(ctx context.Context, apply func(context.Context, []float64) error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.values == nil { // no fault has ever held it
		return nil
	}
	return apply(ctx, h.values)
}

// lowest is zero for no limit.
func lowest(limits []float64) float64 {
	if len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
}

// whileRunning changes a setting of a server that may be dead or frozen, or
// become so. That is no error: the change is made again when it next runs.
func (s *server) whileRunning(ctx context.Context, change func(context.Context) error) error {
	if !s.running() {
		return nil
	}
	return s.await(ctx, change)
}

package fleet

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

var errBacklogFull = fmt.Errorf("%w: the backlog is full", strategies.ErrShed)

// workers are one process's. A request holds one from its first step to its last,
// whatever it waits for: Redis, a lock, a connection or a query.
type workers struct {
	free    *semaphore.Weighted // first in, first out; nil with no limit
	backlog int64

	busy, queued atomic.Int64
	abandoned    atomic.Int64 // of the busy, those whose caller has gone
}

func newWorkers(settings scenarios.App) *workers {
	if settings.Workers == 0 {
		return &workers{}
	}
	return &workers{free: semaphore.NewWeighted(int64(settings.Workers)), backlog: int64(*settings.Backlog)}
}

// take waits in the backlog for a worker, or is refused if that is full.
func (w *workers) take(ctx context.Context) error {
	if w.free != nil && !w.free.TryAcquire(1) {
		if err := w.queue(ctx); err != nil {
			return err
		}
	}
	w.busy.Add(1)
	return nil
}

func (w *workers) queue(ctx context.Context) error {
	defer w.queued.Add(-1)
	if w.queued.Add(1) > w.backlog {
		return errBacklogFull
	}
	waiting := journey.Of(ctx).Enter(journey.Backlog)
	err := w.free.Acquire(ctx, 1)
	waiting.Leave(journey.ResultOf(err), 0)
	return err
}

func (w *workers) release() {
	w.busy.Add(-1)
	if w.free != nil {
		w.free.Release(1)
	}
}

// watchCaller counts a busy worker as abandoned from when its caller leaves until done is called.
func (w *workers) watchCaller(caller context.Context) (done func()) {
	stop := context.AfterFunc(caller, func() { w.abandoned.Add(1) })
	return func() {
		if !stop() {
			w.abandoned.Add(-1)
		}
	}
}

func (w *workers) inProgress() int64 { return w.busy.Load() + w.queued.Load() }

// sample bounds what it reads, since the counters do not change together.
func (w *workers) sample() record.Workers {
	busy := w.busy.Load()
	return record.Workers{
		Busy: busy, Queued: min(w.queued.Load(), w.backlog), Abandoned: min(max(w.abandoned.Load(), 0), busy),
	}
}

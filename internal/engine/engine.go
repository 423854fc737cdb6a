// Package engine drives a target with an open-loop schedule and records what
// becomes of every request. It knows nothing of caches, servers or faults.
package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/workloads"
)

// Target is the system under test.
type Target interface {
	// Serve should return soon after its context ends.
	Serve(ctx context.Context, arrival workloads.Arrival) Result
}

// Result is what a target made of a request. The engine overrules an answer that is late.
type Result struct {
	Outcome   record.Outcome
	Hit       bool          // its first lookup found an entry in a cache
	Expired   bool          // and that entry was past its TTL
	Staleness time.Duration // for how long a stale answer had been out of date
}

// Config is what an engine needs.
type Config struct {
	Traffic workloads.Traffic
	Seed    int64
	End     time.Duration // zero: until the context ends
	Timeout time.Duration // of a request, from its scheduled start
	// Overrun is how long past its timeout a request may hold its worker.
	Overrun  time.Duration
	Recorder *Recorder
}

// maxWorkers bounds the lab's memory. Requests beyond it are dropped, and the trial says so.
const maxWorkers = 100_000

// Engine is one pass of a schedule. Its target and rates may change while it runs.
type Engine struct {
	config Config
	target atomic.Pointer[Target]

	mu       sync.Mutex
	schedule *workloads.Schedule
	peakRate float64
	changed  chan struct{}

	jobs    chan workloads.Arrival
	workers sync.WaitGroup
	hired   int
}

// New readies an engine.
func New(config Config, target Target) *Engine {
	e := &Engine{
		config: config, schedule: workloads.NewSchedule(config.Traffic, config.Seed), peakRate: config.Traffic.PeakRate(),
		changed: make(chan struct{}, 1), jobs: make(chan workloads.Arrival),
	}
	e.SetTarget(target)
	return e
}

// SetTarget sends later requests elsewhere.
func (e *Engine) SetTarget(target Target) { e.target.Store(&target) }

// SetRate gives a stream a steady rate from now on.
func (e *Engine) SetRate(stream int, perSecond float64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.schedule.SetRate(stream, e.config.Recorder.Now(), perSecond)
	e.peakRate = max(e.peakRate, e.config.Traffic.PeakRate()+perSecond)
	select {
	case e.changed <- struct{}{}:
	default:
	}
}

// Run sends the arrivals on the recorder's clock, and returns when the last has ended.
func (e *Engine) Run(ctx context.Context) {
	defer e.workers.Wait()
	defer close(e.jobs)
	defer e.config.Recorder.endArrivals()

	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		now := e.config.Recorder.Now()
		next := e.dispatchDue(ctx, now)
		if e.config.End > 0 && now >= e.config.End {
			return
		}
		timer.Reset(next - e.config.Recorder.Now())
		select {
		case <-timer.C:
		case <-e.changed:
		case <-ctx.Done():
		}
	}
}

// dispatchDue starts every arrival that is due by now, and says when to look again.
func (e *Engine) dispatchDue(ctx context.Context, now time.Duration) time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.config.Recorder.advance(now)
	next := now + record.BucketWidth // even with no traffic, buckets must close
	if e.config.End > 0 {
		next = min(next, e.config.End)
	}
	for ctx.Err() == nil {
		due, coming := e.schedule.Due()
		if !coming || due >= next {
			break
		}
		if due > now {
			return due
		}
		e.dispatch(ctx, e.schedule.Next())
	}
	return next
}

// dispatch never waits for a worker: that would let a slow system slow its own load.
func (e *Engine) dispatch(ctx context.Context, arrival workloads.Arrival) {
	e.config.Recorder.begin(arrival)
	select {
	case e.jobs <- arrival:
		return
	default:
	}
	// At most rate × timeout requests are in flight, give or take chance.
	if limit := 1.5*e.peakRate*(e.config.Timeout+e.config.Overrun).Seconds() + 100; float64(e.hired) >= min(limit, maxWorkers) {
		e.config.Recorder.finish(arrival, Result{Outcome: record.Dropped}, 0, 0)
		return
	}
	e.hired++
	e.workers.Go(func() {
		e.serve(ctx, arrival)
		for arrival := range e.jobs {
			e.serve(ctx, arrival)
		}
	})
}

func (e *Engine) serve(ctx context.Context, arrival workloads.Arrival) {
	recorder := e.config.Recorder
	lag := recorder.Now() - arrival.At
	timeout := min(e.config.Timeout, cmp.Or(e.config.Traffic.Streams[arrival.Stream].Timeout, e.config.Timeout))
	ctx, cancel := context.WithDeadline(ctx, recorder.Zero().Add(arrival.At+timeout))
	defer cancel()

	result := (*e.target.Load()).Serve(context.WithValue(ctx, streamKey{}, arrival.Stream), arrival)
	latency := recorder.Now() - arrival.At
	if latency > timeout || errors.Is(ctx.Err(), context.DeadlineExceeded) {
		result.Outcome = record.Failed
	}
	recorder.finish(arrival, result, lag, latency)
}

// streamKey marks a request's context, so that its loads are booked to its stream.
type streamKey struct{}

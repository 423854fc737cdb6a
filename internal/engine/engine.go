// Package engine drives a target with an open-loop schedule and records what
// becomes of every request. It knows nothing of caches, servers or faults.
package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/workloads"
)

// Target is the system under test.
type Target interface {
	// Serve should return soon after its context ends.
	Serve(ctx context.Context, arrival workloads.Arrival) Result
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
	Sampler  *journey.Sampler // nil if no request is followed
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

	workers workers
	cohorts []*cohort // the latest of each stream
}

type job struct {
	workloads.Arrival
	*cohort
}

// New readies an engine.
func New(config Config, target Target) *Engine {
	e := &Engine{
		config: config, schedule: workloads.NewSchedule(config.Traffic, config.Seed), peakRate: config.Traffic.PeakRate(),
		changed: make(chan struct{}, 1), cohorts: make([]*cohort, len(config.Traffic.Streams)),
	}
	e.workers.serve = e.serve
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
	defer func() {
		e.workers.finish()
		for _, c := range e.cohorts {
			c.leave()
		}
	}()
	defer e.config.Recorder.endArrivals()

	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		now := e.config.Recorder.Now()
		next := e.dispatchDue(ctx, now)
		if end := e.end(); end > 0 && now >= end {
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

func (e *Engine) dispatch(ctx context.Context, arrival workloads.Arrival) {
	e.config.Recorder.begin(arrival)
	c := e.cohorts[arrival.Stream]
	if c == nil || arrival.At >= c.closes {
		c.leave()
		c = newCohort(ctx, arrival.Stream, e.config.Recorder.Zero(), arrival.At, e.timeout(arrival))
		e.cohorts[arrival.Stream] = c
	}
	c.holders.Add(1)
	// At most rate × timeout requests are in flight, give or take chance.
	most := min(1.5*e.peakRate*(e.config.Timeout+e.config.Overrun).Seconds()+100, maxWorkers)
	if !e.workers.start(job{arrival, c}, int(math.Ceil(most))) {
		c.leave()
		_, followed := e.config.Sampler.Begin(ctx, arrival)
		followed.End(record.Dropped.String())
		e.config.Recorder.finish(arrival, Result{Outcome: record.Dropped}, 0, 0)
	}
}

func (e *Engine) timeout(arrival workloads.Arrival) time.Duration {
	return min(e.config.Timeout, cmp.Or(e.config.Traffic.Streams[arrival.Stream].Timeout, e.config.Timeout))
}

func (e *Engine) serve(j job) {
	defer j.leave()
	recorder := e.config.Recorder
	lag := recorder.Now() - j.At
	ctx, followed := e.config.Sampler.Begin(j.ctx, j.Arrival)
	result := (*e.target.Load()).Serve(ctx, j.Arrival)
	latency := recorder.Now() - j.At
	if latency > e.timeout(j.Arrival) || errors.Is(j.ctx.Err(), context.DeadlineExceeded) {
		result.Outcome = record.Failed
	}
	followed.End(result.Outcome.String())
	recorder.finish(j.Arrival, result, lag, latency)
}

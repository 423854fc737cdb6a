package engine

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/cachelab/cachelab/internal/timing"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/workloads"
)

// Recorder keeps a trial's clock and its open buckets. A bucket closes once its
// time has passed and its requests have ended; it then goes to the observers
// and is forgotten, so memory does not grow with the run.
type Recorder struct {
	streams   int
	keyspaces int // zero unless they are counted
	observers []func(record.Bucket)

	mu         sync.Mutex
	zero       time.Time
	open       []*openBucket
	closed     int           // buckets before open[0]
	dispatched time.Duration // every arrival before this has begun
	keyLoads   int64         // as the last closed bucket ended
	capacity   float64       // likewise
}

type openBucket struct {
	record.Bucket
	inFlight      int
	reads, writes []timings // for each stream
	lastKeyLoads  *int64    // nil if it did not change
	lag, echo     timing.Counter
	cacheWrites   timing.Counter
}

// timings are those of one Tally.
type timings struct{ answered, failed timing.Counter }

func (t *timings) closeInto(tally *record.Tally) {
	tally.Latency = t.answered.Pairs()
	if failed := t.failed.Pairs(); len(failed) > 0 {
		tally.TimeToFail = failed
	}
}

// NewRecorder makes a recorder that ignores everything until Start.
func NewRecorder(streams int, observers ...func(record.Bucket)) *Recorder {
	return &Recorder{streams: streams, observers: observers}
}

// Start fixes the trial's 0s, which may lie a little ahead. Call it before the engine runs.
func (r *Recorder) Start(zero time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.zero = zero
}

// Zero is the trial's 0s.
func (r *Recorder) Zero() time.Time { return r.zero }

// Now is the time since 0s.
func (r *Recorder) Now() time.Duration { return time.Since(r.zero) }

// Load counts a database event, for the stream of the request whose context this is.
func (r *Recorder) Load(ctx context.Context, event record.Loads) { r.LoadIn(ctx, 0, event) }

// LoadIn is Load for a row of the given keyspace.
func (r *Recorder) LoadIn(ctx context.Context, keyspace int, event record.Loads) {
	from, isRequest := ctx.Value(callerKey{}).(*caller)
	if r.keyspaces == 0 {
		event.Work = 0
	}
	r.note(func(b *openBucket) {
		loads := &b.Background
		if isRequest {
			loads = &b.Streams[from.stream].Loads
		}
		if isRequest && r.Now() > from.leaves {
			event.Abandoned = event.Completed
		}
		loads.Add(event)
		if r.keyspaces > 0 {
			r.tallyOf(b, keyspace).Loads.Add(event)
		}
	})
}

// Workers notes one look at the requests inside the app.
func (r *Recorder) Workers(sample record.Workers) {
	sample.Samples = 1
	r.note(func(b *openBucket) {
		if b.Workers == nil {
			b.Workers = &record.Workers{}
		}
		b.Workers.Add(sample)
	})
}

// DBWrites counts statements that write.
func (r *Recorder) DBWrites(count int64) { r.note(func(b *openBucket) { b.DBWrites += count }) }

// Capacity notes the database's from now on.
func (r *Recorder) Capacity(perSecond float64) {
	r.note(func(b *openBucket) { b.Capacity = perSecond })
}

// KeyLoads notes how many loads the key with the most has in flight from now on.
func (r *Recorder) KeyLoads(most int64) {
	r.note(func(b *openBucket) { b.KeyLoads, b.lastKeyLoads = max(b.KeyLoads, most), &most })
}

// RedisCall counts a command of the app's.
func (r *Recorder) RedisCall(failed bool) {
	r.note(func(b *openBucket) {
		if b.RedisCalls++; failed {
			b.RedisErrors++
		}
	})
}

// PoolWait adds time that such commands have waited for a connection.
func (r *Recorder) PoolWait(waited time.Duration) {
	r.note(func(b *openBucket) { b.PoolWait += waited })
}

// Redirect counts a Cluster's redirect of such a command.
func (r *Recorder) Redirect() { r.note(func(b *openBucket) { b.Redirects++ }) }

// Nodes notes what the Redis nodes say of themselves now. A nil sample is one that did not answer.
func (r *Recorder) Nodes(samples []*record.NodeSample, slow []record.SlowCommand) {
	r.note(func(b *openBucket) {
		if b.SlowLog = record.Slowest(append(b.SlowLog, slow...)); b.Nodes == nil {
			b.Nodes = make([]*record.NodeSample, len(samples))
		}
		for i, sample := range samples {
			if b.Nodes[i] == nil {
				b.Nodes[i] = sample
			} else if sample != nil {
				b.Nodes[i].Add(*sample)
			}
		}
	})
}

// BeginCacheWrite holds the bucket of this moment open for a write that was due
// at the given time, and returns the bucket's number. Call it from 0s on.
func (r *Recorder) BeginCacheWrite(due time.Duration) (bucket int, end func(acknowledged bool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.Now()
	b := r.bucketAt(now)
	if b.inFlight++; b.CacheWrites == nil {
		b.CacheWrites = &record.CacheWrites{}
	}
	return int(now / record.BucketWidth), func(acknowledged bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if b.inFlight--; acknowledged {
			b.CacheWrites.Acknowledged++
			b.cacheWrites.Add(r.Now()-due, 1)
		} else {
			b.CacheWrites.Failed++
		}
	}
}

// Usage notes what Redis holds now.
func (r *Recorder) Usage(u record.Usage) { r.note(func(b *openBucket) { b.Cache = &u }) }

// Echo notes a round trip over the link with no fault.
func (r *Recorder) Echo(took time.Duration) { r.note(func(b *openBucket) { b.echo.Add(took, 1) }) }

// CPU adds processor time that the lab has just used.
func (r *Recorder) CPU(used time.Duration) { r.note(func(b *openBucket) { b.CPU += used }) }

// ServiceCPU adds what a user's service has.
func (r *Recorder) ServiceCPU(used time.Duration) {
	r.note(func(b *openBucket) { b.ServiceCPU += used })
}

// note reads the clock under the lock, so the bucket of the moment cannot have closed.
func (r *Recorder) note(change func(*openBucket)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now := r.Now(); !r.zero.IsZero() && now >= 0 {
		change(r.bucketAt(now))
	}
}

func (r *Recorder) bucketAt(at time.Duration) *openBucket {
	i := int(at/record.BucketWidth) - r.closed
	for len(r.open) <= i {
		r.open = append(r.open, &openBucket{
			Bucket: record.Bucket{Streams: make([]record.Tally, r.streams)},
			reads:  make([]timings, r.streams),
		})
	}
	return r.open[i]
}

func (r *Recorder) begin(arrival workloads.Arrival) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bucketAt(arrival.At).inFlight++
}

func (r *Recorder) finish(arrival workloads.Arrival, result Result, lag, latency time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := r.bucketAt(arrival.At)
	b.inFlight--
	tally, took := &b.Streams[arrival.Stream], &b.reads[arrival.Stream]
	if arrival.Op != workloads.Read {
		if b.Writes == nil {
			b.Writes, b.writes = make([]record.Tally, r.streams), make([]timings, r.streams)
		}
		tally, took = &b.Writes[arrival.Stream], &b.writes[arrival.Stream]
	}
	result.addTo(tally)
	r.addBadRows(b, result)
	if result.Outcome == record.Dropped {
		return
	}
	b.lag.Add(lag, 1)
	if result.Outcome.Answered() {
		took.answered.Add(latency, 1)
	} else {
		took.failed.Add(latency, 1)
	}
}

func (r *Recorder) advance(dispatched time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dispatched = dispatched
}

func (r *Recorder) endArrivals() { r.advance(math.MaxInt64) }

// Flush hands the observers every bucket that can close. One goroutine at a time may call it.
func (r *Recorder) Flush() { r.flush(r.Now()) }

// Close flushes the bucket of this moment too. Nothing may be recorded after it.
func (r *Recorder) Close() { r.flush(r.Now() + record.BucketWidth) }

func (r *Recorder) flush(until time.Duration) {
	for b := r.takeClosed(until); b != nil; b = r.takeClosed(until) {
		b.Lag, b.Echo = b.lag.Pairs(), b.echo.Pairs()
		if b.CacheWrites != nil {
			b.CacheWrites.Latency = b.cacheWrites.Pairs()
		}
		for i := range b.Streams {
			b.reads[i].closeInto(&b.Streams[i])
		}
		for i := range b.Writes {
			b.writes[i].closeInto(&b.Writes[i])
		}
		for _, observe := range r.observers {
			observe(b.Bucket)
		}
	}
}

func (r *Recorder) takeClosed(until time.Duration) *openBucket {
	r.mu.Lock()
	defer r.mu.Unlock()
	start := time.Duration(r.closed) * record.BucketWidth
	if start+record.BucketWidth > min(until, r.dispatched) {
		return nil
	}
	b := r.bucketAt(start)
	if b.inFlight > 0 {
		return nil
	}
	if b.KeyLoads = max(b.KeyLoads, r.keyLoads); b.lastKeyLoads != nil {
		r.keyLoads = *b.lastKeyLoads
	}
	r.capacity = cmp.Or(b.Capacity, r.capacity)
	b.Capacity = r.capacity
	r.open[0] = nil
	r.open, r.closed = r.open[1:], r.closed+1
	return b
}

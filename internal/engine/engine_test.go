package engine

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/workloads"
)

type target func(context.Context, workloads.Arrival) Result

func (f target) Serve(ctx context.Context, a workloads.Arrival) Result { return f(ctx, a) }

func taking(d time.Duration) target {
	return func(context.Context, workloads.Arrival) Result { time.Sleep(d); return Result{} }
}

// rig is an engine at 1,000 evenly paced requests a second, with a timeout of 1 s.
type rig struct {
	*Engine
	recorder *Recorder
	trial    record.Trial
	mostOpen int
}

func newRig(end time.Duration, serve Target) *rig {
	r := &rig{}
	r.recorder = NewRecorder(1, func(b record.Bucket) { r.trial.Buckets = append(r.trial.Buckets, b) })
	r.recorder.Start(time.Now())
	stream := workloads.Stream{Arrivals: workloads.Constant, Rate: workloads.Steady(1000), Keys: workloads.Keys{Pattern: workloads.Uniform}}
	traffic := workloads.Traffic{Streams: []workloads.Stream{stream}, Rows: 10, MaxID: 10}
	r.Engine = New(Config{Traffic: traffic, End: end, Timeout: time.Second, Recorder: r.recorder}, serve)
	return r
}

func (r *rig) play(ctx context.Context) record.Metrics {
	done := make(chan struct{})
	go func() { r.Run(ctx); close(done) }()
	for {
		select {
		case <-time.After(record.BucketWidth):
			r.recorder.Flush()
			r.recorder.mu.Lock()
			r.mostOpen = max(r.mostOpen, len(r.recorder.open))
			r.recorder.mu.Unlock()
		case <-done:
			r.recorder.Close()
			return (&record.Run{}).Measure(record.Strategy{Timeout: time.Second}, &r.trial).Metrics
		}
	}
}

// Honesty rule 1. A closed loop would send almost nothing during the freeze, and report a p75 near zero.
func TestArrivalsGoOnWhileTheTargetIsFrozen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		thaw := time.Now().Add(time.Second)
		m := newRig(2*time.Second, target(func(context.Context, workloads.Arrival) Result {
			time.Sleep(time.Until(thaw))
			return Result{}
		})).play(t.Context())
		if m.Requests != 2000 || m.OK != 2000 || m.P75Millis < 498 || m.P75Millis > 502 {
			t.Errorf("%v requests, %v ok, p75 %v ms", m.Requests, m.OK, m.P75Millis)
		}
	})
}

func TestLateAnswerFailsInTheBucketOfItsStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(100*time.Millisecond, taking(1001*time.Millisecond))
		if m := r.play(t.Context()); r.trial.Buckets[0].Streams[0].Outcomes[record.Failed] != 100 || m.Requests != 100 {
			t.Errorf("first bucket: %+v", r.trial.Buckets[0])
		}
	})
}

// Honesty rule 4.
func TestRequestsBeyondTheWorkersAreDroppedAndVoidTheTrial(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(3*time.Second, taking(time.Minute))
		m := r.play(t.Context())
		if flaws := r.trial.Flaws(); m.Requests != 3000 || m.Dropped != 1400 || len(flaws) != 1 || flaws[0].Check != "dropped" {
			t.Errorf("%v requests, %v dropped, flaws %v", m.Requests, m.Dropped, flaws)
		}
	})
}

func TestWorkersAndBucketsDoNotGrowWithTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(time.Minute, taking(50*time.Millisecond))
		if m := r.play(t.Context()); m.OK != 60_000 || r.workers.hired > 52 || r.mostOpen > 3 {
			t.Errorf("%v ok took %d workers and %d open buckets", m.OK, r.workers.hired, r.mostOpen)
		}
	})
}

func TestRateAndTargetChangeInARunWithNoEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		r := newRig(0, taking(0))
		time.AfterFunc(time.Second, func() { r.SetRate(0, 0) })
		time.AfterFunc(2*time.Second, func() {
			r.SetTarget(target(func(context.Context, workloads.Arrival) Result { return Result{Outcome: record.Shed} }))
			r.SetRate(0, 4000)
		})
		if m := r.play(ctx); m.OK != 1000 || m.Shed != 4000 {
			t.Errorf("%v ok and %v shed", m.OK, m.Shed)
		}
	})
}

func TestLoadsFallInTheirOwnMomentAndStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r *rig
		r = newRig(100*time.Millisecond, target(func(ctx context.Context, _ workloads.Arrival) Result {
			time.Sleep(500 * time.Millisecond)
			r.recorder.Load(ctx, record.Loads{Demand: 1})
			r.recorder.Load(t.Context(), record.Loads{Demand: 2})
			return Result{}
		}))
		r.play(t.Context())
		if b := r.trial.Buckets[5]; b.Streams[0].Loads.Demand != 100 || b.Background.Demand != 200 {
			t.Errorf("bucket at 0.5 s: %+v", b)
		}
	})
}

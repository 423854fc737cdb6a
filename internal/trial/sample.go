package trial

import (
	"time"

	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/record"
)

// followRequests must come before the engine is made. The lab cannot follow a request inside a user's service.
func (t *trial) followRequests(duration time.Duration) {
	if t.plan.App == plan.Fleet {
		t.sampler = journey.NewSampler(t.plan.Scenario.Workload(), duration, t.recorder.Now)
	}
}

func (t *trial) takeSample(before time.Duration) journey.Sample {
	s := t.plan.Scenario
	sample := t.sampler.Take(before)
	sample.Instances, sample.Workers, sample.Connections = s.App.Instances, s.App.Workers, s.Database.Connections
	sample.Finishes = s.App.Finishes()
	return sample
}

// saveSample comes after the measurement, so that the trial does not pay for the encoding.
func (t *trial) saveSample(out Output) error {
	if t.sampler == nil {
		return nil
	}
	return t.takeSample(t.plan.Scenario.Duration).Save(out.Dir, out.Opening.Strategy, out.Opening.Attempt)
}

const (
	liveSlice = 500 * time.Millisecond
	// liveSettling is for a query that outlives its caller. One that takes longer is handed over unfinished.
	liveSettling = 200 * time.Millisecond
)

// handOverSamples gives the watcher the requests of free play in slices, once their callers have all been answered.
func (t *trial) handOverSamples(watcher func(journey.Sample)) {
	t.followRequests(0)
	observe := t.observe
	var closed time.Duration
	t.observe = func(bucket record.Bucket) {
		observe(bucket)
		closed += record.BucketWidth
		if settled := closed - liveSettling; t.sampler != nil && settled > 0 && settled%liveSlice == 0 {
			watcher(t.takeSample(settled))
		}
	}
}

package service

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/record"
)

// meter records a service's statements from the database's own statistics.
type meter struct {
	recorder *engine.Recorder
	ended    context.Context
	end      context.CancelFunc

	mu         sync.Mutex // held while it follows
	statistics db.Meter
	counts     counts
}

type counts struct {
	reads, mostRunning int64
	everRead           bool // while warming too
}

func newMeter(statistics db.Meter, recorder *engine.Recorder) *meter {
	m := &meter{statistics: statistics, recorder: recorder}
	m.ended, m.end = context.WithCancel(context.Background())
	return m
}

// begin passes over all that has been counted so far.
func (m *meter) begin(ctx context.Context) error {
	activity, err := m.statistics.Sample(ctx)
	m.counts.everRead = activity.Reads > 0
	return err
}

// follow samples twice a bucket. The second falls just before the bucket's end, so that
// a little lateness does not move its statements into the next.
func (m *meter) follow() {
	const period, early = record.BucketWidth / 2, 10 * time.Millisecond
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.ended.Err() == nil {
		untilNext := period - (m.recorder.Now()+early)%period
		select {
		case <-time.After(untilNext):
			asking, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
			_, _ = m.sample(asking) // it fails while a fault has the database
			cancel()
		case <-m.ended.Done():
		}
	}
}

func (m *meter) sample(ctx context.Context) (running int64, err error) {
	activity, err := m.statistics.Sample(ctx)
	m.recorder.Load(ctx, record.Loads{Completed: activity.Reads})
	m.recorder.DBWrites(activity.Writes)
	m.counts.reads += activity.Reads
	m.counts.mostRunning = max(m.counts.mostRunning, activity.Running)
	m.counts.everRead = m.counts.everRead || activity.Reads > 0
	return activity.Running, err
}

// finish waits a while for the statements that are still running.
func (m *meter) finish(ctx context.Context) (counts, error) {
	m.end()
	m.mu.Lock()
	defer m.mu.Unlock()
	deadline := time.Now().Add(15 * time.Second)
	for {
		running, err := m.sample(ctx)
		if err != nil {
			return counts{}, fmt.Errorf("counting the service's statements: %w", err)
		}
		if running == 0 || time.Now().After(deadline) {
			return m.counts, nil
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (m *meter) close() {
	m.end()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.statistics.Close()
}

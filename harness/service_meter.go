package harness

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cachelab/cachelab/faults"
	labdb "github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/record"
)

// serviceMeter records a service's statements from PostgreSQL's statistics.
type serviceMeter struct {
	trial *trial
	mu    sync.Mutex // held while it follows
	meter labdb.Meter
	ended context.Context
	end   context.CancelFunc

	reads, mostRunning int64
	everRead           bool // while warming too
}

func (t *trial) newServiceMeter() *serviceMeter {
	m := &serviceMeter{trial: t, meter: t.postgres.NewMeter()}
	m.ended, m.end = context.WithCancel(context.Background())
	return m
}

// begin passes over all that has been counted so far.
func (m *serviceMeter) begin(ctx context.Context) error {
	activity, err := m.meter.Sample(ctx)
	m.everRead = activity.Reads > 0
	return err
}

// follow samples twice a bucket. The second falls just before the bucket's end, so that
// a little lateness does not move its statements into the next.
func (m *serviceMeter) follow() {
	const period, early = record.BucketWidth / 2, 10 * time.Millisecond
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.ended.Err() == nil {
		select {
		case <-time.After(period - (m.trial.recorder.Now()+early)%period):
			asking, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
			_, _ = m.sample(asking) // it fails while a fault has the database
			cancel()
		case <-m.ended.Done():
		}
	}
}

func (m *serviceMeter) sample(ctx context.Context) (running int64, err error) {
	t := m.trial
	activity, err := m.meter.Sample(ctx)
	t.recorder.Load(ctx, record.Loads{Completed: activity.Reads})
	t.recorder.DBWrites(activity.Writes)
	m.reads, m.mostRunning = m.reads+activity.Reads, max(m.mostRunning, activity.Running)
	m.everRead = m.everRead || activity.Reads > 0
	return activity.Running, err
}

// finish waits for the statements that are still running.
func (m *serviceMeter) finish(ctx context.Context, closing *record.Closing) error {
	m.end()
	m.mu.Lock()
	defer m.mu.Unlock()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		running, err := m.sample(ctx)
		if err != nil {
			return fmt.Errorf("reading PostgreSQL's statistics: %w", err)
		} else if running == 0 || time.Now().After(deadline) {
			break
		}
	}
	t := m.trial
	closing.ServerQueries = new(m.reads)
	// A connection that a fault has broken leaves its statement running beside the next.
	broken := slices.ContainsFunc(t.Faults, func(f faults.Fault) bool { return f.Target != faults.Redis && f.Target != faults.Master })
	if pool := max(t.Database.Connections, t.App.Instances); t.options.Service.Schema != "" {
		closing.Cautions = append(closing.Cautions, "The service read its own schema, so its answers are unchecked, its queries do not cost what the other strategies' do, and it is not ranked.")
	} else if m.mostRunning > int64(pool) && !broken {
		closing.Cautions = append(closing.Cautions, fmt.Sprintf("The service ran up to %d statements at once, and the other strategies have %d connections, so it had more capacity than is drawn. "+
			"Its pool may be larger than DATABASE_POOL_SIZE, or it may abandon connections in mid-query.", m.mostRunning, pool))
	}
	return nil
}

func (m *serviceMeter) close() {
	m.end()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.meter.Close()
}

// Package trial plays one plan once. It opens the servers and the app, warms the cache, sends
// the traffic and the faults, drains and audits. It hands each part only what that part needs.
package trial

import (
	"context"
	"time"

	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/internal/servers"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
)

// Servers are those that outlive a trial.
type Servers struct {
	Lab      *servers.Lab
	Database db.Server
	// Redis is usually nil, and the trial starts its own, so that none inherits another's state.
	Redis *redis.Topology
}

// Output is where a trial goes.
type Output struct {
	Dir     string
	Opening record.Opening
	// Observe is given each bucket as it closes, and the opening with the names of the nodes.
	Observe func(record.Opening, record.Bucket)
}

// Run plays the plan, and records it in the run's folder.
func Run(ctx context.Context, p *plan.Plan, on Servers, out Output) (*record.Trial, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	t, err := open(ctx, p, on, out.Opening.Seed, abort)
	if err != nil {
		return nil, err
	}
	defer t.close()
	keepConnected := context.AfterFunc(ctx, t.redis.HangUp)
	defer keepConnected()

	out.Opening.Nodes = t.redis.NodeNames()
	file, err := record.NewTrialWriter(out.Dir, out.Opening)
	if err != nil {
		return nil, err
	}
	defer file.Discard()
	t.observe = func(bucket record.Bucket) {
		file.Add(bucket)
		if file.Err() != nil {
			abort(file.Err())
		}
		out.Observe(out.Opening, bucket)
	}

	// One trial of each strategy is enough to replay, and the first ones all have the same arrivals.
	if out.Opening.Repeat == 0 {
		t.followRequests(p.Scenario.Duration)
	}
	closing, err := t.play(ctx)
	err = t.blame(ctx, err)
	if err != nil {
		return nil, err
	}
	played, err := file.Finish(closing)
	if err != nil {
		return nil, err
	}
	return played, t.saveSample(out)
}

func (t *trial) play(ctx context.Context) (closing record.Closing, err error) {
	s := t.plan.Scenario
	load := t.newEngine(s.Duration)
	writer, err := openCacheWriter(ctx, s, t.redis, t.recorder)
	if err != nil {
		return closing, err
	}
	defer writer.disconnect()

	// A call to a frozen Redis may have far longer to wait than its request has.
	waiting, giveUp := context.WithCancel(ctx)
	defer giveUp()
	giveUpAfter := func(end time.Duration) {
		time.AfterFunc(end+s.App.Timeout+t.plan.Settling-t.recorder.Now(), giveUp)
	}
	var stopped time.Duration // the watcher sets it, so it may be read once that has stopped
	t.endOnRecovery(func() {
		stopped = load.EndEarly()
		if stopped > 0 {
			writer.stopAt(stopped)
			giveUpAfter(stopped)
		}
	})

	// Warm.
	cautions, err := t.warm(ctx)
	if err != nil {
		return closing, err
	}
	closing.Cautions = closing.Messages.AddAll(cautions)
	closing.TimedQuery = t.timedQuery

	// Send the traffic, with the faults and the actions beside it.
	watcher := t.start()
	for _, fault := range s.Faults {
		t.nemesis.Schedule(fault)
	}
	finishActions := t.nemesis.Operate(t.plan.Actions, t.app.Controls().Actions)
	writer.start(ctx)
	giveUpAfter(s.Duration)
	context.AfterFunc(waiting, func() {
		t.app.Disconnect()
		writer.disconnect()
	})
	load.Run(ctx)
	closing.Actions = finishActions()
	writer.wait()

	// Drain.
	err = t.drain(ctx, &closing)
	closing.Events = watcher.stop()
	if err != nil {
		return closing, err
	}
	t.recorder.Close()
	closing.Stopped = stopped

	// Audit, around the links.
	closing.LostCacheWrites, err = writer.lost(ctx)
	if err != nil {
		return closing, err
	}
	err = t.checker.Audit(ctx, t.audited(), t.app, &closing)
	return closing, err
}

// drain waits until all is still. Faults stay in place until the last request has ended,
// and must be gone before the queries that they hold up can end and be counted.
func (t *trial) drain(ctx context.Context, closing *record.Closing) (err error) {
	settled := t.checker.LastWrite() + t.plan.Settling
	select {
	case <-time.After(settled - t.recorder.Now()):
	case <-ctx.Done():
	}
	t.app.StopBackground()
	closing.Faults, err = t.nemesis.Finish()
	if err != nil {
		return err
	}
	closing.Messages.Merge(t.nemesis.Messages())
	return t.app.Drain(ctx, closing)
}

package harness

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	labservers "github.com/cachelab/cachelab/internal/servers"
	labdb "github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/link"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// trial is one strategy's pass through a scenario. Redis, the app and its
// connections are new for each, so that none inherits another's state.
type trial struct {
	*scenarios.Scenario // as this strategy meets it
	strategy            scenarios.Strategy
	standby             []strategies.Layer // behind switches, in live play
	cuttable            bool               // some strategy of the run cuts a node from its peers
	lab                 *labservers.Lab
	postgres            labdb.Server
	options             Options
	progress            Progress

	recorder  *engine.Recorder
	ledger    *checker.Ledger
	redis     *labredis.Topology
	app       app
	database  *database // these two are nil for a service
	fleet     *fleet
	cautions  []string
	abort     context.CancelCauseFunc
	switches  sync.Map     // of the names of layers, to flags
	lastWrite atomic.Int64 // when one last ended, as a time.Duration
}

func redisSpec(s *scenarios.Scenario, strategy scenarios.Strategy) labredis.Spec {
	spec := labredis.Spec{FailureTimeout: s.Redis.FailureTimeout, Config: s.Redis.Config, Image: s.Redis.Image, LockMasters: strategy.LockMasters()}
	spec.Shards, spec.Replicas, spec.Sentinels = s.Redis.Size()
	spec.Service, spec.Room = strategy.Name == scenarios.Service, room(s, strategy)
	for _, fault := range s.Faults {
		needs, _ := fault.Plan(s.Layout(fault)) // the scenario has been checked
		spec.Cuttable, spec.Standbys = spec.Cuttable || needs.PeerCut, spec.Standbys+max(needs.Masters, 0)
	}
	for _, layer := range strategy.Use {
		if user, ok := layer.(strategies.SpareUser); ok {
			spec.SpareBytes += user.SpareBytes()
		}
	}
	return spec
}

func (t *trial) run(ctx context.Context) (_ *record.Trial, err error) {
	ctx, t.abort = context.WithCancelCause(ctx)
	defer t.abort(nil)
	t.options.Progress(t.progress)
	spec := redisSpec(t.Scenario, t.strategy)
	spec.Cuttable = spec.Cuttable || t.cuttable && t.lab.Engine != "" && (spec.Shards > 1 || spec.Replicas > 0)
	if t.redis == nil {
		if t.redis, err = t.lab.StartRedis(ctx, spec); err != nil {
			return nil, err
		}
		defer t.redis.Close()
	}
	t.progress.Nodes = t.redis.NodeNames()
	writer, err := record.NewTrialWriter(t.options.Dir, t.progress.Opening)
	if err != nil {
		return nil, err
	}
	defer writer.Discard()
	t.recorder = engine.NewRecorder(len(t.Traffic), func(b record.Bucket) {
		if writer.Add(b); writer.Err() != nil {
			t.abort(writer.Err())
		}
	}, t.reportBucket)
	t.ledger = checker.NewLedger(t.Database.Rows)

	if t.app, err = t.openApp(ctx); err != nil {
		return nil, t.blame(ctx, err)
	}
	defer t.app.close()

	go t.abortOnDeath(ctx)
	closing, err := t.play(ctx)
	if err = t.blame(ctx, err); err != nil {
		return nil, err
	}
	if t.progress.Ended, err = writer.Finish(closing); err != nil {
		return nil, err
	}
	t.options.Progress(t.progress)
	return t.progress.Ended, nil
}

// blame prefers the cause of an error to the error. A server drops its connections a moment before it exits.
func (t *trial) blame(ctx context.Context, err error) error {
	if err != nil && ctx.Err() == nil {
		time.Sleep(500 * time.Millisecond)
	}
	return cmp.Or(context.Cause(ctx), t.death(), err)
}

// death reports a server that has exited without being asked to.
func (t *trial) death() error { return cmp.Or(t.redis.Err(), t.postgres.Err()) }

// abortOnDeath spares the user the rest of a trial that can no longer count.
func (t *trial) abortOnDeath(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if err := t.death(); err != nil {
				t.abort(err)
			}
		}
	}
}

func (t *trial) reportBucket(b record.Bucket) {
	t.progress.Played = min(t.progress.Played+record.BucketWidth, t.Duration)
	progress := t.progress
	progress.Bucket = &b
	t.options.Progress(progress)
}

func (t *trial) newEngine(end time.Duration) *engine.Engine {
	return engine.New(engine.Config{
		Traffic: t.Workload(), Seed: t.progress.Seed, End: end, Timeout: t.App.Timeout, Overrun: 2 * t.App.RedisTimeout, Recorder: t.recorder,
	}, t.app)
}

// play warms the cache, sends the traffic and the faults, and drains.
func (t *trial) play(ctx context.Context) (closing record.Closing, err error) {
	load := t.newEngine(t.Duration)
	echo, err := link.NewEcho()
	if err != nil {
		return closing, err
	}
	defer echo.Close()
	writer, err := t.newCacheWriter(ctx)
	if err != nil {
		return closing, err
	}
	defer writer.disconnect()
	readyMemory(t.Workload().PeakRate())
	zero, err := t.app.warm(ctx)
	if err != nil {
		return closing, err
	}

	t.recorder.Start(zero)
	watcher := watch(t.recorder, t.redis, echo, t.app)
	nemesis := t.newNemesis(ctx)
	for _, fault := range t.Faults {
		nemesis.schedule(fault)
	}
	stopOperating := t.operate(ctx)
	writer.start(ctx)
	background := time.AfterFunc(time.Until(zero), t.app.startBackground)
	defer background.Stop()
	// A call to a frozen Redis may have far longer to wait than its request has.
	lastDeadline, cancel := context.WithDeadline(ctx, zero.Add(t.Duration+t.App.Timeout+t.settlingTime()))
	defer cancel()
	context.AfterFunc(lastDeadline, func() { t.app.disconnect(); writer.disconnect() })
	load.Run(ctx)
	closing.Actions, closing.Cautions = stopOperating(), t.cautions
	writer.writes.Wait()
	t.settle(ctx)

	// Faults stay in place until the last request has ended, and must be gone
	// before the queries that they hold up can end and be counted.
	t.app.stopBackground()
	closing.Faults, err = nemesis.finish()
	if err == nil {
		err = t.app.drain(ctx, &closing)
	}
	closing.Events = watcher.stop()
	if err == nil {
		t.recorder.Close()
		closing.LostCacheWrites, err = writer.lost(ctx)
	}
	if err == nil {
		err = t.audit(ctx, &closing)
	}
	return closing, err
}

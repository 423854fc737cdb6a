package harness

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/stack"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// trial is one strategy's pass through a scenario. Redis, the app and its
// connections are new for each, so that none inherits another's state.
type trial struct {
	*scenarios.Scenario // as this strategy meets it
	layers              []strategies.Layer
	lab                 *stack.Lab
	postgres            *stack.Postgres
	options             Options
	progress            Progress

	recorder *engine.Recorder
	redis    *stack.Redis
	database *database
	fleet    *fleet
}

func redisSpec(s *scenarios.Scenario) stack.RedisSpec {
	spec := stack.RedisSpec{FailureTimeout: s.Redis.FailureTimeout, Config: s.Redis.Config}
	spec.Shards, spec.Replicas, spec.Sentinels = s.Redis.Size()
	return spec
}

func (t *trial) run(ctx context.Context) (*record.Trial, error) {
	t.options.Progress(t.progress)
	// The last trial's garbage should not be collected on this one's time.
	debug.FreeOSMemory()

	writer, err := record.NewTrialWriter(t.options.Dir, t.progress.Opening)
	if err != nil {
		return nil, err
	}
	defer writer.Discard()
	t.recorder = engine.NewRecorder(len(t.Traffic), writer.Add, t.reportBucket)

	if t.redis, err = t.lab.StartRedis(ctx, redisSpec(t.Scenario)); err != nil {
		return nil, err
	}
	defer t.redis.Close()
	if t.database, err = openDatabase(ctx, t.postgres, t.Database, t.recorder); err != nil {
		return nil, err
	}
	defer t.database.close()
	if t.fleet, err = t.newFleet(ctx); err != nil {
		return nil, err
	}
	defer t.fleet.close()

	closing, err := t.play(ctx)
	if err = cmp.Or(ctx.Err(), errors.Join(t.redis.Err(), t.postgres.Err()), err); err != nil {
		return nil, err
	}
	if t.progress.Ended, err = writer.Finish(closing); err != nil {
		return nil, err
	}
	t.options.Progress(t.progress)
	return t.progress.Ended, nil
}

func (t *trial) reportBucket(b record.Bucket) {
	t.progress.Played = min(t.progress.Played+record.BucketWidth, t.Duration)
	progress := t.progress
	progress.Bucket = &b
	t.options.Progress(progress)
}

// play warms the cache, sends the traffic and the faults, and drains.
func (t *trial) play(ctx context.Context) (closing record.Closing, err error) {
	load := engine.New(engine.Config{
		Traffic: t.Workload(), Seed: t.progress.Seed, End: t.Duration,
		Timeout: t.App.Timeout, Overrun: 2 * t.App.RedisTimeout, Recorder: t.recorder,
	}, t.fleet)
	echo, err := stack.NewEcho()
	if err != nil {
		return closing, err
	}
	defer echo.Close()
	zero, err := t.warm(ctx)
	if err != nil {
		return closing, err
	}

	t.recorder.Start(zero)
	watcher := watch(t.recorder, t.redis, echo)
	nemesis := t.newNemesis(ctx)
	for _, fault := range t.Faults {
		nemesis.schedule(fault)
	}
	// A call to a frozen Redis may have far longer to wait than its request has.
	lastDeadline, cancel := context.WithDeadline(ctx, zero.Add(t.Duration+t.App.Timeout))
	defer cancel()
	context.AfterFunc(lastDeadline, t.fleet.disconnect)
	load.Run(ctx)

	// Faults stay in place until the last request has ended, and must be gone
	// before the queries that they hold up can end and be counted.
	t.fleet.stopBackground()
	closing.Faults, err = nemesis.finish()
	if err == nil {
		closing.ServerQueries, closing.Unseen, err = t.database.drain(ctx)
	}
	closing.Events = watcher.stop()
	if err == nil {
		t.recorder.Close()
	}
	return closing, err
}

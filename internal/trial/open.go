package trial

import (
	"context"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/app"
	"github.com/cachelab/cachelab/internal/app/fleet"
	"github.com/cachelab/cachelab/internal/app/service"
	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/nemesis"
	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/link"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/internal/warm"
	"github.com/cachelab/cachelab/record"
)

// trial holds the parts of one pass. No part holds it.
type trial struct {
	plan    *plan.Plan
	seed    int64
	observe func(record.Bucket) // set before the traffic starts

	redis    *redis.Topology
	database db.Server
	replica  db.Replica // nil unless the loads go to one
	echo     *link.Echo
	recorder *engine.Recorder
	checker  *checker.Checker
	app      app.App
	targets  *nemesis.Targets
	nemesis  *nemesis.Nemesis

	sampler    *journey.Sampler   // nil if no request is followed
	timedQuery *record.TimedQuery // nil if none was timed
	closers    []func()
}

// open readies all the parts, for a run and for live play alike. Abort ends the context.
func open(ctx context.Context, p *plan.Plan, on Servers, seed int64, abort func(error)) (*trial, error) {
	t := &trial{plan: p, seed: seed, redis: on.Redis, database: on.Database}
	if t.redis == nil {
		started, err := on.Lab.StartRedis(ctx, p.Redis)
		if err != nil {
			return nil, err
		}
		t.redis = started
		t.atClose(started.Close)
	}
	err := t.openParts(ctx, on, abort)
	if err != nil {
		err = t.blame(ctx, err)
		t.close()
		return nil, err
	}
	go t.abortOnDeath(ctx, abort)
	return t, nil
}

func (t *trial) openParts(ctx context.Context, on Servers, abort func(error)) (err error) {
	s := t.plan.Scenario
	t.recorder = engine.NewRecorder(len(s.Traffic), func(bucket record.Bucket) { t.observe(bucket) })
	if s.InProductionNumbers() {
		t.recorder.CountKeyspaces(len(s.AllKeyspaces()))
	}
	ledger := newLedger(s)
	t.checker = checker.New(ledger, t.recorder)

	if err := t.openDatabase(ctx); err != nil {
		return err
	}
	env := app.Env{Seed: t.seed, Recorder: t.recorder, Ledger: ledger, Abort: abort, Settling: t.plan.Settling}
	t.app, err = t.openApp(ctx, on, env)
	if err != nil {
		return t.blameScenario(err)
	}
	t.atClose(t.app.Close)

	t.echo, err = link.NewEcho()
	if err != nil {
		return err
	}
	t.atClose(t.echo.Close)

	t.targets = &nemesis.Targets{
		Redis: t.redis, Databases: t.databases(), Instances: nemesis.AsServers(t.app.Instances()),
		LayoutOf: s.Layout, Keyspaces: keyRanges(s, t.app.KeysOf), Seed: t.seed,
	}
	t.nemesis = nemesis.New(ctx, t.targets, t.recorder, s.Duration)
	return nil
}

func (t *trial) openApp(ctx context.Context, on Servers, env app.Env) (app.App, error) {
	if t.plan.App == plan.Service {
		return service.Open(ctx, t.plan.Service, service.Servers{Redis: t.redis, Database: t.database, Launcher: on.Lab}, env)
	}
	cache := fleet.Redis{
		Main: t.redis.Endpoint(), Locks: t.redis.LockEndpoints(), Prefix: t.redis.Prefix, EachValue: t.redis.EachValue,
	}
	if t.plan.ReadReplicas {
		cache.Replicas = new(t.redis.ReplicaEndpoint())
	}
	if t.plan.Redis.SpareBytes > 0 {
		cache.Spare = new(t.redis.SpareEndpoint())
	}
	return fleet.Open(ctx, t.plan.Fleet, fleet.Servers{Redis: cache, Database: t.database, Replica: t.replica}, env)
}

// newEngine sends traffic until the given end or, if that is zero, until it is stopped.
func (t *trial) newEngine(end time.Duration) *engine.Engine {
	s := t.plan.Scenario
	config := engine.Config{
		Traffic: s.Workload(), Seed: t.seed, End: end,
		Timeout: s.App.Timeout, Overrun: 2 * s.App.RedisTimeout, Recorder: t.recorder, Sampler: t.sampler,
	}
	return engine.New(config, app.NewBalancer(t.app.Instances(), t.checker))
}

// warm fills the cache, and sets the clock to a 0s that lies a little ahead.
func (t *trial) warm(ctx context.Context) (cautions []message.Message, _ error) {
	readyMemory(t.plan.Scenario.Workload().PeakRate())
	if err := t.nemesis.Prepare(t.plan.Scenario.Faults); err != nil {
		return nil, t.blameScenario(err)
	}
	on := warm.Servers{Redis: t.redis, Prefix: t.redis.Prefix, Database: t.contents()}
	warmed, err := t.app.Warm(ctx, warm.New(t.plan.Warming, t.seed, on))
	if err != nil {
		return nil, t.blameScenario(err)
	}
	t.recorder.Start(warmed.Zero)
	return warmed.Cautions, nil
}

// start begins what runs beside the traffic: the watcher at once, and the app's background work at 0s.
func (t *trial) start() *watcher {
	background := time.AfterFunc(time.Until(t.recorder.Zero()), t.app.StartBackground)
	t.atClose(func() { background.Stop() })
	return watch(t.recorder, t.redis, t.echo, t.app.Sample)
}

func (t *trial) atClose(closer func()) { t.closers = append(t.closers, closer) }

func (t *trial) close() {
	for _, closer := range slices.Backward(t.closers) {
		closer()
	}
}

package fleet_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachelab/cachelab/internal/app"
	"github.com/cachelab/cachelab/internal/app/fleet"
	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// A thousand evenly paced requests for one row, which is not cached and takes 100.5 ms to load.
const hotKey = `
duration: 1s
database: {rows: 1, connections: 200}
app: {instances: 4, redis_connections: 4}
cache: {warm: cold}
traffic:
  - {name: readers, rate: 1000, arrivals: constant}
strategies: [{name: only}]`

const queryTime = 100500 * time.Microsecond

// rig drives the engine, the fleet and the checker on a simulated clock, with no server.
type rig struct {
	*testing.T
	scenario *scenarios.Scenario
	// meanwhile, if set, runs beside the traffic.
	meanwhile func(*fleet.Fleet)
	abort     func(error)
}

func newRig(t *testing.T, overrides ...scenarios.Override) *rig {
	s, err := scenarios.Parse("hot-key", []byte(hotKey), overrides...)
	if err != nil {
		t.Fatal(err)
	}
	return &rig{T: t, scenario: s, abort: func(err error) { t.Error(err) }}
}

func (r *rig) must(err error) {
	if err != nil {
		r.Helper()
		r.Fatal(err)
	}
}

func (r *rig) play() (record.Metrics, record.Closing) {
	ctx := r.Context()
	planned, err := plan.New(r.scenario, plan.Supplied{})
	r.must(err)
	p := planned.Plans[0]
	s := p.Scenario

	var trial record.Trial
	recorder := engine.NewRecorder(len(s.Traffic), func(b record.Bucket) { trial.Buckets = append(trial.Buckets, b) })
	ledger := checker.NewLedger(checker.Keyspace{Rows: s.Database.Rows})
	judge := checker.New(ledger, recorder)
	cache := &memoryRedis{}
	database := &memoryDatabase{queryTime: queryTime, written: map[int64]db.Row{}}
	servers := fleet.Servers{
		Redis:    fleet.Redis{Main: redis.Endpoint{Addrs: []string{"memory:0"}, Dial: cache.dial}, EachValue: cache.eachValue},
		Database: database,
	}
	f, err := fleet.Open(ctx, p.Fleet, servers, app.Env{Recorder: recorder, Ledger: ledger, Abort: r.abort, Settling: p.Settling})
	r.must(err)
	defer f.Close()

	recorder.Start(time.Now())
	if r.meanwhile != nil {
		go r.meanwhile(f)
	}
	config := engine.Config{Traffic: s.Workload(), Seed: 1, End: s.Duration, Timeout: s.App.Timeout, Recorder: recorder}
	engine.New(config, app.NewBalancer(f.Instances(), judge)).Run(ctx)
	r.must(f.Drain(ctx, &trial.Closing))
	recorder.Close()
	r.must(judge.Audit(ctx, database, f, &trial.Closing))

	run := planned.Describe()
	return run.Measure(run.Strategies[0], &trial).Metrics, trial.Closing
}

// All share one bubble, since go-redis pools timers, and a timer may not leave the bubble that made it.
func TestTheEngineTheFleetAndTheCheckerWithNoServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		everyReaderDuringTheLoadQueries(t)
		singleflightQueriesOnceForEachInstance(t)
		aWriteThatKeepsItsEntryIsConvicted(t)
		aCrashFailsOnlyTheRequestsInFlight(t)
		anOwnLayerTakesTheSlotThatItChooses(t)
		undeclaredControlsAreRefused(t)

		workersBoundAStampedeAndHitsQueueBehindIt(t)
		aFullBacklogRejects(t)
		onlyAnAppThatFinishesFillsAfterItsCallerLeft(t)
		aQueuedRequestIsServedThoughItsCallerLeft(t)
		eachInstanceWaitsForItsOwnPool(t)
		aLayerCanBeSwitchedOffAndOn(t)
		aCrashEndsAbandonedHandlers(t)
		theBacklogThatATrialDropsIsNoDemand(t)
		aWriteThatTheTrialCutsShortIsNotAudited(t)
	})
}

func everyReaderDuringTheLoadQueries(t *testing.T) {
	m, closing := newRig(t).play()
	if m.DBDemand != 101 || *closing.ServerQueries != 101 || m.OK != m.Requests || m.Requests < 999 {
		t.Errorf("a stampede: %v queries, %d by the server, %v of %v right", m.DBDemand, *closing.ServerQueries, m.OK, m.Requests)
	}
}

func singleflightQueriesOnceForEachInstance(t *testing.T) {
	m, _ := newRig(t, scenarios.Override{Path: "strategies.only.use", Value: "[singleflight]"}).play()
	if m.DBDemand != 4 || m.OK != m.Requests {
		t.Errorf("singleflight: %v queries, %v of %v right", m.DBDemand, m.OK, m.Requests)
	}
}

func aWriteThatKeepsItsEntryIsConvicted(t *testing.T) {
	oneWrite := scenarios.Override{Path: "traffic", Value: `[
		{name: readers, rate: 1000, arrivals: constant},
		{name: writer, rate: 100, arrivals: constant, writes: 100%, start: 500ms, stop: 510ms}]`}
	m, closing := newRig(t, oneWrite).play()
	if m.Stale != 0 || closing.StaleEntries != 0 {
		t.Errorf("cache-aside: %v stale answers, %d stale entries", m.Stale, closing.StaleEntries)
	}

	forgetful := newRig(t, oneWrite)
	forgetful.scenario.Strategies[0].Use = []strategies.Layer{
		strategies.Wrap(strategies.Writing, func(p *strategies.Path) { p.Write = p.Database.Store }),
	}
	m, closing = forgetful.play()
	if m.Stale < 489 || m.Stale > 500 || closing.StaleEntries != 1 || len(closing.Anomalies) == 0 {
		t.Errorf("with no delete: %v stale answers, %d stale entries", m.Stale, closing.StaleEntries)
	}
}

func aCrashFailsOnlyTheRequestsInFlight(t *testing.T) {
	r := newRig(t)
	lost := make(chan int64, 1)
	r.meanwhile = func(f *fleet.Fleet) {
		instance := f.Instances()[0].(*fleet.Instance)
		time.Sleep(50200 * time.Microsecond)
		requests, _, err := instance.Crash()
		time.Sleep(500 * time.Millisecond)
		if err != nil || instance.Replace(context.Background()) != nil {
			t.Error("the instance was not replaced")
		}
		lost <- requests
	}
	m, _ := r.play()
	inFlight := <-lost
	if inFlight == 0 || int64(m.Failed) != inFlight || m.OK+m.Failed != m.Requests {
		t.Errorf("a crash with %d in flight: %v failed, %v of %v right", inFlight, m.Failed, m.OK, m.Requests)
	}
}

// loadCounter sits in the guard's slot, which only the misses reach.
type loadCounter struct{ loads atomic.Int64 }

func (*loadCounter) Slot() strategies.Slot { return strategies.Guard }

func (c *loadCounter) Install(p *strategies.Path) {
	load := p.Read
	p.Read = func(ctx context.Context, request strategies.Request) (strategies.Answer, error) {
		c.loads.Add(1)
		return load(ctx, request)
	}
}

func anOwnLayerTakesTheSlotThatItChooses(t *testing.T) {
	r, counter := newRig(t), &loadCounter{}
	r.scenario.Strategies[0].Use = []strategies.Layer{counter, &strategies.Singleflight{Context: "caller"}}
	r.play()
	if got := counter.loads.Load(); got != 4 {
		t.Errorf("below singleflight it saw %d reads", got)
	}
}

func undeclaredControlsAreRefused(t *testing.T) {
	r := newRig(t)
	refusals := make(chan error, 2)
	r.abort = func(err error) { refusals <- err }
	r.meanwhile = func(f *fleet.Fleet) {
		controls := f.Controls().Actions
		refusals <- controls.ResizePool(t.Context(), 201)
		controls.SwitchOn(&strategies.Bulkhead{})
	}
	r.play()
	if len(refusals) != 2 || <-refusals == nil {
		t.Error("a pool that cannot grow, or a switch that is not there, passed in silence")
	}
}

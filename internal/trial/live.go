package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/app"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/nemesis"
	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// Live steers traffic that runs until it is stopped. harness.Live describes its methods.
type Live struct {
	plan     *plan.Plan
	clock    nemesis.Clock
	load     *engine.Engine
	controls app.Controls
	targets  *nemesis.Targets
	nemesis  *nemesis.Nemesis
	abort    func(error)
}

// Play runs a plan until the context ends, and records nothing. Ready is called
// once, before the first bucket goes to observe.
func Play(ctx context.Context, p *plan.Plan, on Servers, ready func(*Live), observe func(record.Bucket)) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	t, err := open(ctx, p, on, p.Scenario.Seed, abort)
	if err != nil {
		return err
	}
	defer t.close()
	t.observe = observe
	if watcher := journey.WatcherOf(ctx); watcher != nil {
		t.handOverSamples(watcher)
	}

	load := t.newEngine(0)
	if _, err := t.warm(ctx); err != nil {
		return t.blame(ctx, err)
	}
	ready(&Live{
		plan: p, clock: t.recorder, load: load, controls: t.app.Controls(),
		targets: t.targets, nemesis: t.nemesis, abort: abort,
	})
	watcher := t.start()
	defer watcher.stop()
	context.AfterFunc(ctx, t.app.Disconnect)
	load.Run(ctx)
	_, stuck := t.nemesis.Finish()
	return cmp.Or(t.death(), stuck)
}

// Now is the time since the traffic began.
func (l *Live) Now() time.Duration { return l.clock.Now() }

// Nodes names those of Redis that hold data.
func (l *Live) Nodes() []string { return l.targets.Redis.NodeNames() }

// Pool counts the statements that hold a connection, and those that wait for one.
func (l *Live) Pool() (running, waiting int64) { return l.controls.Pool() }

// SetRate gives the named stream a steady rate.
func (l *Live) SetRate(stream string, perSecond float64) error {
	traffic := l.plan.Scenario.Traffic
	i := slices.IndexFunc(traffic, func(s workloads.Stream) bool { return s.Name == stream })
	if i < 0 || traffic[i].Keys.Trace != nil {
		return fmt.Errorf("no stream named %.40q has a rate", stream)
	}
	if !(perSecond > 0 && perSecond <= 1e6) {
		return fmt.Errorf("a rate of %v is not above 0 and at most a million", perSecond)
	}
	l.load.SetRate(i, perSecond)
	return nil
}

// Switch turns the layer of that type on or off.
func (l *Live) Switch(name string, on bool) error {
	for _, layer := range l.plan.Fleet.Switched {
		if kind, _ := strategies.KindOf(layer); kind.Name == name {
			l.controls.Switch(layer, on)
			return nil
		}
	}
	return fmt.Errorf("the strategy has no layer %.40q", name)
}

// Messages has the id and values of each proof and failure so far.
func (l *Live) Messages() record.Glossary { return l.nemesis.Messages() }

// Strike injects a fault now: on the named node of Redis or, with no name, on its own target.
func (l *Live) Strike(fault faults.Fault, node string, done func(record.Fault)) error {
	if err := l.plan.CheckLiveFault(fault); err != nil {
		return err
	}
	stage := l.targets.Stage(fault)
	if node != "" {
		named := l.targets.Redis.Node(node)
		if named == nil {
			return fmt.Errorf("there is no node %.40q", node)
		}
		stage.Servers = []faults.Server{named}
	}
	return l.nemesis.StrikeNow(fault, stage, func(happened record.Fault, stuck error) {
		done(happened)
		if stuck != nil {
			l.abort(stuck)
		}
	})
}

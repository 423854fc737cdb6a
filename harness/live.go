package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/servers/link"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// Live is traffic that runs until it is stopped, and is steered meanwhile. It records nothing.
type Live struct {
	trial   *trial
	load    *engine.Engine
	nemesis *nemesis
}

// Play runs a scenario's first strategy until the context ends, with each of its layers
// behind a switch that starts off. The scenario's faults and duration are left out.
// Ready is called once, before the first bucket goes to observe.
func (l *Lab) Play(ctx context.Context, s *scenarios.Scenario, ready func(*Live), observe func(record.Bucket)) (err error) {
	variant, err := l.placed(s).For(0)
	if err != nil {
		return err
	}
	t := &trial{Scenario: variant, strategy: scenarios.Strategy{Name: s.Strategies[0].Name}, standby: variant.Strategies[0].Use, lab: l.servers}
	for _, layer := range t.standby {
		if err := strategies.Switchable(layer); err != nil {
			return &scenarios.Error{Source: s.Name, Cause: err.Error()}
		}
	}
	t.Faults, t.progress.Seed = nil, s.Seed
	t.recorder, t.ledger = engine.NewRecorder(len(t.Traffic), observe), checker.NewLedger(t.Database.Rows)
	if t.postgres, err = l.database(ctx, t.Database.Image, t.Database.Connections); err != nil {
		return err
	}
	if t.redis, err = l.servers.StartRedis(ctx, redisSpec(variant, t.strategy)); err != nil {
		return err
	}
	defer t.redis.Close()
	if t.app, err = t.openApp(ctx); err != nil {
		return err
	}
	defer t.app.close()
	return t.playLive(ctx, ready)
}

func (t *trial) playLive(ctx context.Context, ready func(*Live)) error {
	echo, err := link.NewEcho()
	if err != nil {
		return err
	}
	defer echo.Close()
	zero, err := t.app.warm(ctx)
	if err != nil {
		return err
	}
	var playing context.Context
	playing, t.abort = context.WithCancelCause(ctx)
	defer t.abort(nil)
	t.recorder.Start(zero)
	live := &Live{trial: t, load: t.newEngine(0), nemesis: t.newNemesis(playing)}
	ready(live)
	defer watch(t.recorder, t.redis, echo, t.app).stop()
	t.app.startBackground()
	context.AfterFunc(playing, t.app.disconnect)

	go t.abortOnDeath(playing)
	live.load.Run(playing)
	_, undoing := live.nemesis.finish()
	return cmp.Or(t.death(), undoing)
}

// Now is the time since the traffic began.
func (l *Live) Now() time.Duration { return l.trial.recorder.Now() }

// Nodes names those of Redis that hold data, as a bucket's samples follow them.
func (l *Live) Nodes() []string { return l.trial.redis.NodeNames() }

// Pool counts the statements that hold a connection to the database, and those that wait for one.
func (l *Live) Pool() (running, waiting int64) {
	return l.trial.database.pool.Busy()
}

// SetRate gives the named stream a steady rate.
func (l *Live) SetRate(stream string, perSecond float64) error {
	i := slices.IndexFunc(l.trial.Traffic, func(s workloads.Stream) bool { return s.Name == stream })
	if i < 0 || l.trial.Traffic[i].Keys.Trace != nil {
		return fmt.Errorf("no stream named %.40q has a rate", stream)
	}
	if !(perSecond > 0 && perSecond <= 1e6) {
		return fmt.Errorf("a rate of %v is not above 0 and at most a million", perSecond)
	}
	l.load.SetRate(i, perSecond)
	return nil
}

// Switch turns the strategy's layer of that type on or off.
func (l *Live) Switch(layer string, on bool) error {
	i := slices.IndexFunc(l.trial.standby, func(own strategies.Layer) bool { kind, _ := strategies.KindOf(own); return kind.Name == layer })
	if i < 0 {
		return fmt.Errorf("the strategy has no layer %.40q", layer)
	}
	l.trial.switchOf(l.trial.standby[i]).Store(on)
	return nil
}

// Strike injects a fault now: on the named node of Redis or, with no name, on its own target.
// Done is told how it went once it is over. A fault that cannot be undone ends the play.
// It refuses a fault on the database, which outlives the play, and one that must be readied before the traffic.
func (l *Live) Strike(fault faults.Fault, node string, done func(record.Fault)) error {
	needs, err := fault.Plan(l.trial.Layout(fault))
	if _, prepares := fault.Action.(faults.Preparer); err != nil {
		return err
	} else if prepares || needs != (faults.Needs{}) || fault.Target == faults.Database {
		return fmt.Errorf("%s on %s can be played only from a scenario", fault.Kind().Name, fault.Target)
	}
	stage := l.trial.stage(fault)
	if node != "" {
		named := l.trial.redis.Node(node)
		if named == nil {
			return fmt.Errorf("there is no node %.40q", node)
		}
		stage.Servers = servers(named)
	}
	n := l.nemesis
	n.mu.Lock()
	defer n.mu.Unlock()
	if err := n.playing.Err(); err != nil {
		return errors.New("the traffic has stopped")
	}
	n.faults.Go(func() {
		done(n.strike(fault, stage, record.Fault{Planned: l.Now()}, func() {}))
		n.locked(func() {
			if err := errors.Join(n.failures...); err != nil {
				l.trial.abort(err)
			}
		})
	})
	return nil
}

package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/stack"
	"github.com/cachelab/cachelab/internal/truth"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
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
	t.recorder, t.ledger = engine.NewRecorder(len(t.Traffic), observe), truth.New(t.Database.Rows)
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
	echo, err := stack.NewEcho()
	if err != nil {
		return err
	}
	defer echo.Close()
	zero, err := t.app.warm(ctx)
	if err != nil {
		return err
	}
	playing, stop := context.WithCancel(ctx)
	defer stop()
	t.recorder.Start(zero)
	live := &Live{trial: t, load: t.newEngine(0), nemesis: t.newNemesis(context.WithoutCancel(ctx))}
	ready(live)
	defer watch(t.recorder, t.redis, echo, t.app).stop()
	t.app.startBackground()
	context.AfterFunc(playing, t.app.disconnect)

	died := make(chan error, 1)
	go func() {
		var err error
		for ticks := time.Tick(time.Second); err == nil && playing.Err() == nil; err = errors.Join(t.redis.Err(), t.postgres.Err()) {
			select {
			case <-ticks:
			case <-playing.Done():
			}
		}
		stop()
		died <- err
	}()
	live.load.Run(playing)
	_, undoing := live.nemesis.finish()
	return cmp.Or(<-died, undoing)
}

// Now is the time since the traffic began.
func (l *Live) Now() time.Duration { return l.trial.recorder.Now() }

// Nodes names those of Redis that hold data, as a bucket's samples follow them.
func (l *Live) Nodes() []string { return l.trial.redis.NodeNames() }

// Pool counts the statements that hold a connection to the database, and those that wait for one.
func (l *Live) Pool() (running, waiting int64) {
	db := l.trial.database
	return int64(db.pool.Stat().AcquiredConns()), db.waiting.Load()
}

// SetRate gives the stream at a position a steady rate.
func (l *Live) SetRate(stream int, perSecond float64) { l.load.SetRate(stream, perSecond) }

// Switch turns a layer on or off. It is false if the strategy has none of that type.
func (l *Live) Switch(layer string, on bool) bool {
	i := slices.IndexFunc(l.trial.standby, func(own strategies.Layer) bool { kind, _ := strategies.KindOf(own); return kind.Name == layer })
	if i >= 0 {
		l.trial.switchOf(l.trial.standby[i]).Store(on)
	}
	return i >= 0
}

// Strike injects a fault now: on the named node of Redis or, with no name, on its own target.
// Done is told how it went once it is over.
func (l *Live) Strike(fault faults.Fault, node string, done func(record.Fault)) error {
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
	n.faults.Go(func() { done(n.strike(fault, stage, record.Fault{Planned: l.Now()}, func() {})) })
	return nil
}

package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/record"
)

// nemesis injects faults, gathers their proofs and undoes them. A fault can be
// given to it at any moment of a trial.
type nemesis struct {
	trial   *trial
	run     context.Context // ends on an interrupt
	playing context.Context // ends also when the last request has
	stop    context.CancelFunc
	faults  sync.WaitGroup

	// turns makes faults that are due together strike in the order of the file.
	turns map[time.Duration]chan struct{}

	mu       sync.Mutex
	records  []record.Fault
	cleanups []faults.Undo
	failures []error
}

func (t *trial) newNemesis(ctx context.Context) *nemesis {
	n := &nemesis{trial: t, run: ctx, turns: map[time.Duration]chan struct{}{}}
	n.playing, n.stop = context.WithCancel(ctx)
	return n
}

// schedule injects a fault at its time, or at once if that has passed.
func (n *nemesis) schedule(fault faults.Fault) {
	n.mu.Lock()
	defer n.mu.Unlock()
	before, struck := n.turns[fault.At], make(chan struct{})
	n.turns[fault.At] = struck
	n.faults.Go(func() {
		passTurn := sync.OnceFunc(func() { close(struck) })
		defer passTurn()
		if before != nil {
			<-before
		}
		// One strike ends before the next, which is then late rather than skipped.
		for strike := range fault.Strikes(n.trial.Duration) {
			planned := fault.At + time.Duration(strike)*fault.Every
			if n.sleepUntil(planned); n.run.Err() != nil || strike > 0 && n.trial.recorder.Now() >= n.trial.Duration {
				return
			}
			happened := n.strike(fault, n.trial.stage(fault), record.Fault{Planned: planned, Every: fault.Every, Strike: strike}, passTurn)
			n.locked(func() { n.records = append(n.records, happened) })
		}
	})
}

func (n *nemesis) locked(change func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	change()
}

// patience bounds a fault's own commands, which a frozen server would hold for ever.
const patience = 15 * time.Second

func (n *nemesis) strike(fault faults.Fault, stage faults.Stage, happened record.Fault, struck func()) record.Fault {
	t, kind := n.trial, fault.Kind()
	happened.Name, happened.Type, happened.Target, happened.Lasting = fault.Name, kind.Name, fault.Target, kind.Course != faults.Instant
	for _, server := range stage.Servers {
		happened.Servers = append(happened.Servers, server.Name())
	}

	proving, cancel := context.WithTimeout(n.run, patience)
	defer cancel()
	happened.At = t.recorder.Now()
	effect, err := faults.Effect{}, errors.New("no such "+fault.Target+" was running")
	if len(stage.Servers) > 0 {
		effect, err = fault.Action.Inject(proving, stage)
	}
	struck()

	// Docker can take longer to inject a brief fault than it is meant to last, and the proof needs time too.
	undoAt := max(happened.At+fault.For, t.recorder.Now()+min(fault.For, 250*time.Millisecond))
	if kind.Course == faults.Passing {
		proving = n.playing
	} else if fault.For > 0 {
		proving, cancel = context.WithDeadline(proving, t.recorder.Zero().Add(undoAt))
		defer cancel()
	}
	if err == nil {
		happened.Proof, err = effect.Prove(proving)
	}
	if errors.Is(err, faults.ErrNothingLeft) && happened.Strike > 0 {
		happened.Proof = err.Error()
	} else if err != nil {
		happened.Failure = err.Error()
	}

	ended := kind.Course == faults.Passing && err == nil && n.playing.Err() == nil
	if kind.Course == faults.Held && fault.For > 0 && effect.Undo != nil && n.sleepUntil(undoAt) {
		failure := effect.Undo(n.run)
		n.locked(func() { n.failures = append(n.failures, failure) })
		ended = true
	}
	switch now := t.recorder.Now(); {
	case ended && now < t.Duration:
		// An end after the last arrival comes only if a request is still waiting, so recovery must not be timed from it.
		if happened.Undone = now; effect.Ended != nil {
			happened.Undone = effect.Ended().Sub(t.recorder.Zero())
		}
	case !ended && effect.Undo != nil && fault.Target == faults.Database:
		// Redis ends with the trial, but the database must drain and serve the next.
		n.locked(func() { n.cleanups = append(n.cleanups, effect.Undo) })
	}
	return happened
}

// sleepUntil returns false if the trial ended first.
func (n *nemesis) sleepUntil(at time.Duration) bool {
	select {
	case <-time.After(at - n.trial.recorder.Now()):
		return true
	case <-n.playing.Done():
		return false
	}
}

// finish undoes what is still in place, and returns the faults as they happened.
func (n *nemesis) finish() ([]record.Fault, error) {
	n.locked(n.stop)
	n.faults.Wait()
	for _, cleanup := range slices.Backward(n.cleanups) {
		n.failures = append(n.failures, cleanup(n.run))
	}
	slices.SortFunc(n.records, func(a, b record.Fault) int { return cmp.Compare(a.At, b.At) })
	return n.records, errors.Join(n.failures...)
}

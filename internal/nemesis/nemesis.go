// Package nemesis does to a trial what its scenario says will happen: it injects the faults,
// gathers their proofs and undoes them, and it takes the operator's actions. It names none of them.
package nemesis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// Clock tells a trial's time.
type Clock interface {
	Zero() time.Time
	Now() time.Duration
}

// Stager gives a fault the servers that it targets, in the roles that they have now.
type Stager interface {
	Stage(fault faults.Fault) faults.Stage
}

// Nemesis injects the faults of one trial. It can be given one at any moment.
type Nemesis struct {
	stager   Stager
	clock    Clock
	duration time.Duration // of the traffic

	run     context.Context // ends on an interrupt
	playing context.Context // ends also when the last request has
	stop    context.CancelFunc
	strikes sync.WaitGroup

	mu sync.Mutex
	// turns makes faults that are due together strike in the order of the file.
	turns    map[time.Duration]chan struct{}
	records  []record.Fault
	messages record.Glossary // of the texts in its records of faults and actions
	cleanups []faults.Undo
	failures []error // that end the run
	pending  int     // scheduled faults and actions that are not over
	lastOver time.Duration
}

// New makes a nemesis that works until the context ends or Finish is called.
func New(ctx context.Context, stager Stager, clock Clock, duration time.Duration) *Nemesis {
	n := &Nemesis{stager: stager, clock: clock, duration: duration, run: ctx, turns: map[time.Duration]chan struct{}{}}
	n.playing, n.stop = context.WithCancel(ctx)
	return n
}

// Prepare readies the faults that need something in place before 0s.
func (n *Nemesis) Prepare(all []faults.Fault) error {
	for _, fault := range all {
		preparer, prepares := fault.Action.(faults.Preparer)
		if !prepares {
			continue
		}
		if err := preparer.Prepare(n.run, n.stager.Stage(fault)); err != nil {
			return fmt.Errorf("preparing the %s fault: %w", fault.Kind().Name, err)
		}
	}
	return nil
}

// Schedule injects a fault at its time, or at once if that has passed, and again if it repeats.
func (n *Nemesis) Schedule(fault faults.Fault) {
	n.mu.Lock()
	defer n.mu.Unlock()
	before, injected := n.turns[fault.At], make(chan struct{})
	n.turns[fault.At] = injected
	n.pending++
	n.strikes.Go(func() {
		defer n.over()
		passTurn := sync.OnceFunc(func() { close(injected) })
		defer passTurn()
		if before != nil {
			<-before
		}
		n.repeat(fault, passTurn)
	})
}

// repeat lets one strike end before the next, which is then late rather than skipped.
func (n *Nemesis) repeat(fault faults.Fault, injected func()) {
	for strike := range fault.Strikes(n.duration) {
		planned := fault.At + time.Duration(strike)*fault.Every
		n.sleepUntil(planned)
		tooLate := strike > 0 && n.clock.Now() >= n.duration
		if tooLate || n.run.Err() != nil {
			return
		}
		happened := n.strike(fault, n.stager.Stage(fault), strike, injected)
		happened.Planned, happened.Every = planned, fault.Every
		n.locked(func() { n.records = append(n.records, happened) })
	}
}

// StrikeNow injects a fault on the given stage, and keeps no record of it. When it is over, done
// is told how it went, and whether any fault could not be undone.
func (n *Nemesis) StrikeNow(fault faults.Fault, stage faults.Stage, done func(record.Fault, error)) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.playing.Err() != nil {
		return errors.New("the traffic has stopped")
	}
	planned := n.clock.Now()
	n.strikes.Go(func() {
		happened := n.strike(fault, stage, 0, func() {})
		happened.Planned = planned
		var stuck error
		n.locked(func() { stuck = errors.Join(n.failures...) })
		done(happened, stuck)
	})
	return nil
}

// Finish undoes what must not outlive the trial, and returns the scheduled faults as they happened.
func (n *Nemesis) Finish() ([]record.Fault, error) {
	n.locked(n.stop)
	n.strikes.Wait()
	for _, cleanup := range slices.Backward(n.cleanups) {
		n.failures = append(n.failures, cleanup(n.run))
	}
	slices.SortFunc(n.records, func(a, b record.Fault) int { return cmp.Compare(a.At, b.At) })
	return n.records, errors.Join(n.failures...)
}

// Messages has the id and values of each text that the nemesis has recorded so far.
func (n *Nemesis) Messages() record.Glossary {
	n.mu.Lock()
	defer n.mu.Unlock()
	return maps.Clone(n.messages)
}

// keep adds a message to those, and returns its English.
func (n *Nemesis) keep(m message.Message) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.messages.Add(m)
}

func (n *Nemesis) fail(err error) { n.locked(func() { n.failures = append(n.failures, err) }) }

func (n *Nemesis) locked(change func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	change()
}

// sleepUntil returns false if the trial ended first.
func (n *Nemesis) sleepUntil(at time.Duration) bool {
	select {
	case <-time.After(at - n.clock.Now()):
		return true
	case <-n.playing.Done():
		return false
	}
}

package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/stack"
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
	cleanups []func() error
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
		if before != nil {
			<-before
		}
		if n.sleepUntil(fault.At); n.run.Err() != nil {
			close(struck)
			return
		}
		happened := n.play(fault, struck)
		n.mu.Lock()
		defer n.mu.Unlock()
		n.records = append(n.records, happened)
	})
}

func (n *nemesis) play(fault faults.Fault, struck chan<- struct{}) record.Fault {
	t := n.trial
	stage := faults.Stage{Servers: t.targets(fault), Keys: t.Workload().Reach(), Key: t.Env().Key, Seed: t.progress.Seed}
	happened := record.Fault{
		Name: fault.Name, Type: fault.Kind().Name, Target: fault.Target, Lasting: fault.Kind().Undoable,
		Planned: fault.At, At: t.recorder.Now(),
	}
	for _, server := range stage.Servers {
		happened.Servers = append(happened.Servers, server.Name())
	}

	// A frozen server would hold a fault's own commands for ever.
	injecting, cancel := context.WithTimeout(n.run, 15*time.Second)
	defer cancel()
	effect, err := fault.Action.Inject(injecting, stage)
	close(struck)

	undoAt := happened.At + fault.For
	if err == nil {
		proving := injecting
		if fault.For > 0 {
			proving, cancel = context.WithDeadline(injecting, t.recorder.Zero().Add(undoAt))
			defer cancel()
		}
		happened.Proof, err = effect.Prove(proving)
	}
	if err != nil {
		happened.Failure = err.Error()
	}
	if effect.Undo == nil {
		return happened
	}

	if fault.For > 0 && n.sleepUntil(undoAt) {
		err := effect.Undo(n.run)
		// An undo that is due after the last arrival comes only if a request is still
		// waiting, so recovery must not be timed from it.
		if fault.At+fault.For < t.Duration {
			happened.Undone = t.recorder.Now()
		}
		n.mu.Lock()
		defer n.mu.Unlock()
		n.failures = append(n.failures, err)
	} else if fault.Target == faults.Database {
		// Redis ends with the trial, but the database must drain and serve the next.
		n.mu.Lock()
		defer n.mu.Unlock()
		n.cleanups = append(n.cleanups, func() error { return effect.Undo(n.run) })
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
	n.stop()
	n.faults.Wait()
	for _, cleanup := range slices.Backward(n.cleanups) {
		n.failures = append(n.failures, cleanup())
	}
	slices.SortFunc(n.records, func(a, b record.Fault) int { return cmp.Compare(a.At, b.At) })
	return n.records, errors.Join(n.failures...)
}

// targets finds the servers that a fault names, in the roles that they have now.
func (t *trial) targets(fault faults.Fault) []faults.Server {
	shard, index := *cmp.Or(fault.Shard, new(0)), *cmp.Or(fault.Index, new(0))
	var nodes []*stack.Node
	switch fault.Target {
	case faults.Database:
		return []faults.Server{t.database}
	case faults.Master:
		nodes = append(nodes, t.redis.Master(shard))
	case faults.Replica:
		nodes = append(nodes, t.redis.ReplicasOf(shard)[index])
	case faults.Sentinel:
		nodes = append(nodes, t.redis.Sentinel(index))
	case faults.Redis:
		for i := range t.redis.Shards {
			if fault.Shard != nil && i != shard {
				continue
			}
			nodes = append(nodes, t.redis.Master(i))
			// Replicas take no writes, so they lose keys only through their master.
			if slices.Contains(fault.Kind().Targets, faults.Replica) {
				nodes = append(nodes, t.redis.ReplicasOf(i)...)
			}
		}
		// Nodes that an earlier fault has killed are left alone, unless there is no other.
		if alive := slices.DeleteFunc(slices.Clone(nodes), (*stack.Node).Down); len(alive) > 0 {
			nodes = alive
		}
	}
	servers := make([]faults.Server, len(nodes))
	for i, node := range nodes {
		servers[i] = node
	}
	return servers
}

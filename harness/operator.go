package harness

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

// layers gives the strategy's own, and those that wait for an action to switch them on.
func (t *trial) layers() []strategies.Layer {
	layers := slices.Clone(t.strategy.Use)
	if code, own := t.options.Own[t.strategy.Name]; own {
		layers = append(layers, code)
	}
	for _, later := range append(t.strategy.Later(), t.standby...) {
		layers = append(layers, strategies.Switched{Layer: later, On: t.switchOf(later)})
	}
	return layers
}

// switchOf outlives an instance, so one that restarts finds the flag as it was left.
func (t *trial) switchOf(layer strategies.Layer) *atomic.Bool {
	kind, _ := strategies.KindOf(layer)
	on, _ := t.switches.LoadOrStore(kind.Name, new(atomic.Bool))
	return on.(*atomic.Bool)
}

// operate takes each of the strategy's actions at its time. Finish cuts short those still going.
func (t *trial) operate(ctx context.Context) (finish func() []record.Action) {
	ctx, stop := context.WithCancel(ctx)
	taken := make([]record.Action, len(t.strategy.Actions))
	var operators sync.WaitGroup
	for i, action := range t.strategy.Actions {
		operators.Go(func() {
			// Every action is due before the end, so only an interrupt ends this wait.
			select {
			case <-time.After(action.At - t.recorder.Now()):
			case <-ctx.Done():
			}
			taken[i] = record.Action{Type: action.Kind().Name, Label: action.Step.Label(), At: min(t.recorder.Now(), t.Duration)}
			taken[i].Evidence = action.Step.Take(ctx, t.controls())
		})
	}
	return func() []record.Action {
		stop()
		operators.Wait()
		slices.SortStableFunc(taken, func(a, b record.Action) int { return cmp.Compare(a.At, b.At) })
		return taken
	}
}

func (t *trial) controls() actions.Controls {
	return actions.Controls{
		Keys: t.Workload().Reach(),
		Path: func() *strategies.Path {
			if up := t.fleet.lives(); len(up) > 0 {
				return up[0].path
			}
			return nil
		},
		SwitchOn: func(layer strategies.Layer) { t.switchOf(layer).Store(true) },
		ResizePool: func(ctx context.Context, connections int) error {
			err := t.database.pool.Resize(ctx, connections)
			if resized := t.Database; err == nil {
				resized.Connections = connections
				t.recorder.Capacity(resized.Capacity())
			}
			return err
		},
	}
}

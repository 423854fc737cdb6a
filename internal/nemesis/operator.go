package nemesis

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// Operate takes each action at its time. Finish cuts short those still going, and says what came of all.
func (n *Nemesis) Operate(all []actions.Action, on actions.Controls) (finish func() []record.Action) {
	ctx, stop := context.WithCancel(n.run)
	taken := make([]record.Action, len(all))
	var operators sync.WaitGroup
	n.locked(func() { n.pending += len(all) })
	for i, action := range all {
		operators.Go(func() {
			defer n.over()
			// Every action is due before the end, so only an interrupt ends this wait.
			select {
			case <-time.After(action.At - n.clock.Now()):
			case <-ctx.Done():
			}
			at := min(n.clock.Now(), n.duration)
			noting, notes := message.WithNotes(ctx)
			evidence := notes.Find(action.Step.Take(noting, on))
			taken[i] = record.Action{
				Type: action.Kind().Name, Label: n.keep(action.Called()), At: at, Evidence: n.keep(evidence),
			}
		})
	}
	return func() []record.Action {
		stop()
		operators.Wait()
		slices.SortStableFunc(taken, func(a, b record.Action) int { return cmp.Compare(a.At, b.At) })
		return taken
	}
}

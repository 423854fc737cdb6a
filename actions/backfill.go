package actions

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/strategies"
)

// Backfill loads the missing and expired keys into the cache, hottest first.
//
// Its loads wait for the app's pool like any other, but have no deadline, so
// each one fills its key even while every caller's load ends too late.
type Backfill struct {
	Rate    float64 `yaml:"rate" range:"0.01..1000000" scale:"yes"`
	Hottest int64   `yaml:"hottest,omitempty" range:"1..10000000000" scale:"yes"` // zero: every key
	// Jitter keeps what is loaded together from expiring together, and starting it all again.
	Jitter strategies.Span `yaml:"jitter"`
}

// maxBackfills bounds the loads that wait on a database that has stopped.
const maxBackfills = 1000

// Check implements Step.
func (b *Backfill) Check() error {
	if b.Rate == 0 {
		return errors.New("backfill needs a rate, in keys a second")
	}
	return nil
}

// Label implements Step.
func (b *Backfill) Label() string { return b.called().String() }

func (b *Backfill) called() message.Message {
	return message.New("action.backfill", "rate", human.Number(b.Rate))
}

// Take implements Step.
func (b *Backfill) Take(ctx context.Context, on Controls) string {
	pace := rate.NewLimiter(rate.Limit(b.Rate), 1+int(b.Rate/200)) // timers are too coarse for each to wait its turn
	var loads errgroup.Group
	loads.SetLimit(maxBackfills)
	var filled, cached atomic.Int64
	keys, ids := b.rows(on)
	for id := range ids {
		path := on.Path()
		if path == nil {
			break
		}
		if entry, found, _ := path.Cached(ctx, strategies.Request{ID: id}); found && time.Now().Before(entry.Expires) {
			cached.Add(1)
			continue
		}
		if pace.Wait(ctx) != nil {
			break
		}
		loads.Go(func() error {
			if path.Backfill(ctx, id, b.Jitter) == nil {
				filled.Add(1)
			}
			return nil
		})
	}
	_ = loads.Wait()
	done := message.New("action.backfill.done", "keys", keys, "filled", filled.Load(), "cached", cached.Load())
	return message.Note(ctx, done)
}

// rows takes the keyspaces side by side, so that the hottest rows of each come first.
func (b *Backfill) rows(on Controls) (count int64, ids iter.Seq[int64]) {
	wanted := slices.Clone(on.Cached)
	if wanted == nil {
		wanted = []int64{on.Keys}
	}
	for i, rows := range wanted {
		wanted[i] = min(rows, cmp.Or(b.Hottest, rows))
		count += wanted[i]
	}
	return count, func(yield func(int64) bool) {
		for rank := range slices.Max(wanted) {
			for keyspace, rows := range wanted {
				if rank < rows && !yield(rowid.Of(keyspace, rank+1)) {
					return
				}
			}
		}
	}
}

package strategies

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// WriteBehind acknowledges a write as soon as the cache has it.
//
// The problem: each write waits for the database, and takes one of its connections.
// The mechanism: put the row in Redis and in the instance's buffer. At each Interval, write the
// latest version of every buffered row to the database in one statement.
// The price: a crash loses the buffered writes, although they were acknowledged and the cache goes
// on showing them. If Redis loses a row before it reaches the database, readers get the old row.
type WriteBehind struct {
	Interval time.Duration `yaml:"interval" range:"1ms..1h"`
}

// Install implements Layer.
func (w WriteBehind) Install(p *Path) {
	p.fillOnlyGaps()
	buffer := &writeBuffer{rows: map[int64]Row{}}
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		draft := p.Batcher.Draft(change)
		err := p.Put(ctx, draft.Row)
		if err == nil {
			buffer.add(draft.Row)
		}
		return draft, err
	}
	flush := func(ctx context.Context) error {
		rows := buffer.take()
		if len(rows) == 0 {
			return nil
		}
		err := p.Batcher.StoreAll(ctx, rows)
		if err != nil {
			buffer.add(rows...)
		}
		return err
	}
	p.every(w.Interval, func(ctx context.Context) { _ = flush(ctx) }) // the next one tries again
	p.OnShutdown(flush)
}

type writeBuffer struct {
	mu   sync.Mutex
	rows map[int64]Row
}

func (b *writeBuffer) add(rows ...Row) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, row := range rows {
		if row.Version > b.rows[row.ID].Version {
			b.rows[row.ID] = row
		}
	}
}

func (b *writeBuffer) take() []Row {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer clear(b.rows)
	return slices.Collect(maps.Values(b.rows))
}

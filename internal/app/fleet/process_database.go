package fleet

import (
	"context"

	"github.com/cachelab/cachelab/strategies"
)

// processDatabase is the shared database as one process uses it. When the process
// crashes, its requests leave the pool's queue and ask for nothing more.
type processDatabase struct {
	shared *database
	pools  instancePools
	alive  context.Context
}

// whileAlive gives a context that ends with the process too.
func (d processDatabase) whileAlive(ctx context.Context) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(d.alive, cancel)
	return ctx, func() {
		forget()
		cancel()
	}
}

// Load implements strategies.Database.
func (d processDatabase) Load(ctx context.Context, id int64) (strategies.Row, error) {
	if err := d.alive.Err(); err != nil {
		return strategies.Row{}, err
	}
	ctx, done := d.whileAlive(ctx)
	defer done()
	return d.shared.load(ctx, d.pools.reads, id)
}

// LoadMany implements strategies.BatchLoader.
func (d processDatabase) LoadMany(ctx context.Context, ids []int64) ([]strategies.Row, error) {
	if err := d.alive.Err(); err != nil {
		return nil, err
	}
	ctx, done := d.whileAlive(ctx)
	defer done()
	return d.shared.loadMany(ctx, d.pools.reads, ids)
}

// Store implements strategies.Database.
func (d processDatabase) Store(ctx context.Context, change strategies.Change) (strategies.Stored, error) {
	if err := d.alive.Err(); err != nil {
		return strategies.Stored{}, err
	}
	ctx, done := d.whileAlive(ctx)
	defer done()
	return d.shared.store(ctx, d.pools.writes, change)
}

// Draft implements strategies.Batcher.
func (d processDatabase) Draft(change strategies.Change) strategies.Stored {
	return d.shared.draft(change)
}

// StoreAll implements strategies.Batcher.
func (d processDatabase) StoreAll(ctx context.Context, rows []strategies.Row) error {
	if err := d.alive.Err(); err != nil {
		return err
	}
	ctx, done := d.whileAlive(ctx)
	defer done()
	return d.shared.storeAll(ctx, d.pools.writes, rows)
}

// EachID implements strategies.Index.
func (d processDatabase) EachID(ctx context.Context, visit func(id int64)) error {
	return eachID(ctx, d.pools.writes, visit)
}

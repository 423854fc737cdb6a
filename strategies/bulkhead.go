package strategies

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/semaphore"
)

// Bulkhead caps the loads that are in flight at once.
//
// The problem: a queue of misses grows until every load ends too late to fill.
// The mechanism: each load takes a place, and a miss that finds none is refused
// at once. A slower database frees places more slowly, so the cap follows it.
// The price: the refused requests, some of them during harmless bursts. A limit
// far above the pool's size lets the queue back in.
type Bulkhead struct {
	// Limit is for the whole fleet. Zero means the number of database connections.
	Limit int `yaml:"limit,omitempty" range:"1..1000000" scale:"shared"`
}

var errBulkheadFull = fmt.Errorf("%w: bulkhead full", ErrShed)

// Check implements Checker.
func (b Bulkhead) Check(env Env) error {
	if limit := cmp.Or(b.Limit, env.Connections); limit < env.Instances {
		return fmt.Errorf("a limit of %d for the fleet cannot be divided among %d instances; raise it, or lower app.instances", limit, env.Instances)
	}
	return nil
}

// Install implements Layer.
func (b Bulkhead) Install(p *Path) {
	places := semaphore.NewWeighted(int64(p.share(cmp.Or(b.Limit, p.Connections))))
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if !places.TryAcquire(1) {
			return Answer{}, errBulkheadFull
		}
		defer places.Release(1)
		return next(ctx, req)
	}
}

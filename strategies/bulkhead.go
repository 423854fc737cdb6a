package strategies

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/semaphore"
)

// Bulkhead is a concurrency limit. It caps the database queries that are in flight at once.
//
// The problem: under overload, misses queue until every query finishes after its caller has timed
// out. Such a query does not fill the cache, so the overload continues.
// The mechanism: each query takes one of Limit places, and a miss that finds none free is rejected
// at once. A slower database frees places more slowly, so it is sent fewer queries.
// The price: some requests are rejected, even during bursts that the database could have absorbed.
// A limit far above the pool's size lets the queue form again.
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

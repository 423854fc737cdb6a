package strategies

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Prewarm refills an emptied cache from a list of hot keys before it lets misses through.
//
// The problem: when Redis comes back empty, misses refill it in no useful order. Their queries
// queue until they finish too late to fill the cache.
// The mechanism: when Redis is found empty, the instances divide the Hottest keys among them and
// query them, hottest first, on Loaders connections. An instance rejects misses until it has done
// its part, so the warming has the database to itself.
// The price: requests are rejected during the warming, and you must keep a list of hot keys. This
// layer is given a perfect list. If the keys that are not on the list are still too many for the
// database, it collapses when the warming ends.
type Prewarm struct {
	Hottest int64 `yaml:"hottest" range:"1..10000000" scale:"yes"`
	// Loaders is for the whole fleet. Zero means the number of database connections.
	Loaders int `yaml:"loaders,omitempty" range:"1..500" scale:"yes"`
}

var errWarming = fmt.Errorf("%w: the cache is being warmed", ErrShed)

// Install implements Layer.
func (w Prewarm) Install(p *Path) {
	var warmers atomic.Int64
	load, covered := p.Read, p.covered()
	p.onEmptied(func(time.Time) {
		warmers.Add(1)
		p.Go(func(ctx context.Context) {
			defer warmers.Add(-1)
			w.warm(ctx, p, covered, p.filling(load))
		})
	})
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if warmers.Load() > 0 {
			return Answer{}, errWarming
		}
		return load(ctx, req)
	}
}

func (w Prewarm) warm(ctx context.Context, p *Path, covered coverage, fill Read) {
	keyspaces, last := int64(len(covered)), min(w.Hottest, covered.rows())
	var taken atomic.Int64
	var loaders sync.WaitGroup
	for range p.share(cmp.Or(w.Loaders, p.Connections)) {
		loaders.Go(func() {
			for ctx.Err() == nil {
				// The keyspaces take turns, so that each has its hottest keys first.
				turn := int64(p.Instance) + int64(p.Instances)*(taken.Add(1)-1)
				keyspace, row := covered[turn%keyspaces], 1+turn/keyspaces
				if row > last {
					return
				}
				if row > keyspace.Rows {
					continue
				}
				id := rowid.Of(keyspace.position, row)
				// No caller is waiting, so there is no deadline. A key that fails is left to a later miss.
				if _, found, err := p.Cached(ctx, Request{ID: id}); !found && err == nil {
					_, _ = fill(ctx, Request{ID: id})
				}
			}
		})
	}
	loaders.Wait()
}

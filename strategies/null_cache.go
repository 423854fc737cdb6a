package strategies

import (
	"context"
	"time"
)

// NullCache remembers that a row does not exist.
//
// The problem: cache-aside stores only rows, so an absent id misses for ever.
// The mechanism: store "not found" too, with a short TTL of its own.
// The price: a Redis key for every absent id, and a new row stays hidden until
// its null expires, unless inserts invalidate too. Ids that never repeat get no
// help and spend the most memory.
type NullCache struct {
	TTL time.Duration `yaml:"ttl" range:"1ms..8760h"`
	// Learn sends inserts down the write path. Without it they go straight to the
	// database, as in a service whose author thought that a new row has nothing cached.
	Learn bool `yaml:"learn"`
}

// Install implements Layer.
func (n NullCache) Install(p *Path) {
	next := p.Lifetime
	p.Lifetime = func(row Row) time.Duration {
		if row.Absent {
			return n.TTL
		}
		return next(row)
	}
	write := p.Write
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		if change.Op == Insert && !n.Learn {
			return p.Database.Store(ctx, change)
		}
		return write(ctx, change)
	}
}

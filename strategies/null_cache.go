package strategies

import (
	"context"
	"time"
)

// NullCache remembers that a row does not exist (negative caching).
//
// The problem: cache-aside stores only rows that exist, so every request for an absent id is a
// miss.
// The mechanism: cache "not found" too, with a short TTL of its own.
// The price: every absent id takes a Redis key. A new row stays hidden until its "not found"
// expires, unless inserts also invalidate the cache. Ids that never repeat get no benefit, and use
// the most memory.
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

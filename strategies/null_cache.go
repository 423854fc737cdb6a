package strategies

import "time"

// NullCache remembers that a row does not exist.
//
// The problem: cache-aside stores only rows, so an absent id misses for ever.
// The mechanism: store "not found" too, with a short TTL of its own.
// The price: a Redis key for every absent id, and a new row stays hidden until
// its null expires. Ids that never repeat get no help and spend the most memory.
type NullCache struct {
	TTL time.Duration `yaml:"ttl" range:"1ms..8760h"`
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
}

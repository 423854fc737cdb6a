package strategies

import "time"

// Jitter lengthens each TTL by a random amount.
//
// The problem: keys that were cached together expire together, and their misses reach the database
// at once.
// The mechanism: add a random time from zero to Spread to every TTL. It is never subtracted, so no
// TTL can round down to zero.
// The price: entries live longer. It works only if keys / Spread stays well under the database's
// capacity, and it does nothing for a flush or a crash.
type Jitter struct {
	Spread Span `yaml:"spread"`
}

// Install implements Layer.
func (j Jitter) Install(p *Path) {
	next := p.Lifetime
	p.Lifetime = func(row Row) time.Duration {
		ttl := next(row)
		if ttl == 0 {
			return 0
		}
		return ttl + time.Duration(p.Random()*float64(j.Spread.Of(ttl)))
	}
}

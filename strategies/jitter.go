package strategies

import "time"

// Jitter lengthens each TTL by a random amount.
//
// The problem: keys written together expire together.
// The mechanism: add 0..Spread to every TTL. Adding, never subtracting, means
// that no TTL can round down to zero.
// The price: entries live longer. It works only if keys / spread stays well
// under the database's capacity, and it does nothing for a flush or a crash.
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

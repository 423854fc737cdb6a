package strategies

import "context"

// NoCache keeps no row in Redis: every read is a query, and a write only commits.
//
// The problem: a cache brings all the other problems here.
// The mechanism: none. It is the baseline that is never stale and never wrong.
// The price: the database carries every read, and each takes a query's time.
type NoCache struct{}

// Install implements Layer.
func (NoCache) Install(p *Path) {
	p.Uncached = true
	p.Invalidate = func(context.Context, int64) error { return nil }
}

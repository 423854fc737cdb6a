package strategies

import "context"

// NoCache keeps no row in Redis: every read is a query, and a write only commits.
//
// The problem: every other problem in this package comes from having a cache.
// The mechanism: do without one. This is the baseline that is never stale and never wrong.
// The price: the database serves every read, and each read takes as long as a query.
type NoCache struct{}

// Install implements Layer.
func (NoCache) Install(p *Path) {
	p.Uncached = true
	p.Invalidate = func(context.Context, int64) error { return nil }
}

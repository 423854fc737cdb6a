package strategies

import (
	"context"
	"slices"
)

// Pipeline looks up the keys of one request in one round trip.
//
// The problem: a call for each key holds a connection for a round trip for each key.
// The mechanism: send all the GETs on one connection, then read all the replies.
// Each key then takes the read path with its reply in hand.
// The price: it asks Redis for keys that a local cache or a filter would have answered,
// a breaker does not see it, and the misses are still loaded one by one, unless it is joined by FanOut.
type Pipeline struct{}

// Install implements Layer.
func (Pipeline) Install(p *Path) {
	next := p.ReadMany
	p.ReadMany = func(ctx context.Context, requests []Request) ([]Answer, error) {
		lookups := make([][]any, len(requests))
		for i, req := range requests {
			lookups[i] = []any{"GET", p.Key(req.ID)}
		}
		requests = slices.Clone(requests)
		for i, reply := range p.Pipeliner.DoAll(ctx, lookups) {
			requests[i].lookedUp = reply
		}
		return next(ctx, requests)
	}
}

package strategies

import "context"

// Pipeline looks up the keys of one request in one round trip.
//
// The problem: with a call for each key, a request that reads 20 keys holds a connection for 20
// round trips.
// The mechanism: send all the GETs on one connection, then read all the replies. Each key then goes
// through the read path with its reply. Keys that a local cache or a local filter will answer are
// not sent.
// The price: the misses are still queried one by one, unless you add FanOut. A filter that is kept
// in Redis, or a layer of your own, sees a key only after its lookup.
type Pipeline struct{}

// Install implements Layer.
func (Pipeline) Install(p *Path) {
	next, applies := p.ReadMany, p.applies
	p.ReadMany = func(ctx context.Context, requests []Request) ([]Answer, error) {
		return next(ctx, p.lookAhead(ctx, requests, func(req Request) bool { return applies(ctx, req.ID) }))
	}
}

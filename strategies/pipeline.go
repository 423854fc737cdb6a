package strategies

import "context"

// Pipeline looks up the keys of one request in one round trip.
//
// The problem: a call for each key holds a connection for a round trip for each key.
// The mechanism: send all the GETs on one connection, then read all the replies.
// Each key then takes the read path with its reply in hand. Those that a local cache or a filter will answer are not sent.
// The price: the misses are still loaded one by one, unless it is joined by FanOut. A filter
// that is kept in Redis, or a layer of your own, sees a key only after its lookup.
type Pipeline struct{}

// Install implements Layer.
func (Pipeline) Install(p *Path) {
	next, applies := p.ReadMany, p.applies
	p.ReadMany = func(ctx context.Context, requests []Request) ([]Answer, error) {
		return next(ctx, p.lookAhead(ctx, requests, func(req Request) bool { return applies(ctx, req.ID) }))
	}
}

package strategies

import (
	"context"
	"slices"
)

// FanOut reads the keys of one request all at once, each with a call of its own.
//
// The problem: one after another, many keys cost many round trips.
// The mechanism: a goroutine for each key, or for each batch.
// The price: as many calls as before, and each takes a connection. The pool must be as large, and is asked for in bursts.
type FanOut struct{}

// Install implements Layer.
func (FanOut) Install(p *Path) {
	next, applies := p.ReadMany, p.applies
	p.ReadMany = func(ctx context.Context, requests []Request) ([]Answer, error) {
		requests = slices.Clone(requests)
		for i, req := range requests {
			requests[i].atOnce = applies(ctx, req.ID)
		}
		return next(ctx, requests)
	}
}

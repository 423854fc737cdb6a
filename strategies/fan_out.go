package strategies

import (
	"context"
	"slices"
)

// FanOut reads the keys of one request concurrently, each with its own Redis call.
//
// The problem: a request that reads many keys one after another waits for many round trips.
// The mechanism: start a goroutine for each key, or for each batch.
// The price: there are as many calls as before, and each needs a connection at the same moment. The
// Redis pool must be large enough for these bursts.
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

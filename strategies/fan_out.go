package strategies

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// FanOut reads the keys of one request all at once, each with a call of its own.
//
// The problem: one after another, many keys cost many round trips.
// The mechanism: a goroutine for each key.
// The price: as many calls as before, and each takes a connection. The pool must be as large, and is asked for in bursts.
type FanOut struct{}

// Install implements Layer.
func (FanOut) Install(p *Path) {
	p.ReadMany = func(ctx context.Context, requests []Request) ([]Answer, error) {
		answers := make([]Answer, len(requests))
		var reads errgroup.Group
		for i, req := range requests {
			reads.Go(func() (err error) { answers[i], err = p.Read(ctx, req); return err })
		}
		return answers, reads.Wait()
	}
}

package strategies

import (
	"context"
	"math"
	"time"
)

// XFetch rebuilds a key a little before it expires. This is probabilistic early expiration (Vattani
// et al., VLDB 2015).
//
// The problem: when a hot key expires, all its readers miss at the same moment.
// The mechanism: each hit pretends that the time is later than it is, by a random amount. The
// amount is exponentially distributed, and scaled by Beta and by how long the last rebuild took. On
// a hot key, some reader therefore sees the expiry early and rebuilds the key, with no lock.
// The price: each expiry causes a mean of e^(1/Beta) rebuilds, and those readers wait for theirs.
// It does nothing for a key that is missing or seldom read.
type XFetch struct {
	Beta float64 `yaml:"beta" range:"0.01..100"`
}

// Install implements Layer.
func (x XFetch) Install(p *Path) {
	p.rebuildsHits = true
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		answer, err := next(ctx, req)
		if err != nil || answer.Source != FromRedis {
			return answer, err
		}
		headStart := time.Duration(-float64(answer.RebuildTime) * x.Beta * math.Log(p.Random()))
		// An entry that is already past its expiry is logical expiry's to renew.
		if left := time.Until(answer.Expires); left > 0 && left <= headStart {
			req.Replacing, req.early, req.ahead = answer.Filled, true, nil
			// If the rebuild fails, or another request is at it, the entry in hand is still good.
			if fresh, err := p.Rebuild(ctx, req); err == nil {
				answer.Entry = fresh.Entry
			}
		}
		return answer, nil
	}
}

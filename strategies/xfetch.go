package strategies

import (
	"context"
	"math"
	"time"
)

// XFetch rebuilds a key a little before it expires (Vattani et al., VLDB 2015).
//
// The problem: every reader learns of an expiry at the same moment.
// The mechanism: each hit pretends that the time is later than it is, by an
// exponential draw scaled by Beta and the entry's last rebuild time. On a hot
// key some reader crosses the expiry early and rebuilds, with no lock.
// The price: a mean of e^(1/Beta) rebuilds for each expiry, and those readers
// wait. It does nothing for a key that is missing or seldom read.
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

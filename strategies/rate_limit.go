package strategies

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/time/rate"
)

// RateLimit caps the loads per second that reach the database.
//
// The problem: a queue of misses grows until every load ends too late to fill.
// The mechanism: a token bucket in each instance. A miss without a token is
// refused at once, so the admitted ones are quick and the cache refills.
// The price: the refused requests. A rate above the database's capacity does
// nothing, and a fixed rate does not notice when the database slows down.
type RateLimit struct {
	// Rate is for the whole fleet. Zero means 80% of the database's capacity.
	Rate float64 `yaml:"rate,omitempty" range:"0.01..1000000"`
}

var errOverRate = fmt.Errorf("%w: over the rate limit", ErrShed)

// Check implements Checker.
func (r RateLimit) Check(env Env) error {
	if r.Rate == 0 && env.Capacity == 0 {
		return errors.New("needs a rate, since a query_time of 0s gives no capacity to derive one from")
	}
	return nil
}

// Install implements Layer.
func (r RateLimit) Install(p *Path) {
	perSecond := cmp.Or(r.Rate, 0.8*p.Capacity) / float64(p.Instances)
	// The bucket holds a token for each connection, or 50 ms of them if that is
	// more: enough for uneven arrivals, too few to build a queue.
	bucket := rate.NewLimiter(rate.Limit(perSecond), max(p.share(p.Connections), int(perSecond/20)))
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if !bucket.Allow() {
			return Answer{}, errOverRate
		}
		return next(ctx, req)
	}
}

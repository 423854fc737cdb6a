package strategies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"golang.org/x/time/rate"
)

// RateLimit caps the queries per second that reach the database.
//
// The problem: under overload, misses queue until every query finishes after its caller has timed
// out. Such a query does not fill the cache, so the overload continues.
// The mechanism: use a token bucket in each instance, or a count for each time window in Redis. A
// miss over the rate is rejected at once, so the admitted queries are fast and the cache refills.
// The price: some requests are rejected. A rate above the database's capacity protects nothing, and
// a fixed rate does not adjust when the database slows down. A count in Redis lets everything
// through when Redis fails, which is when the limit is needed most.
type RateLimit struct {
	// Rate is for the whole fleet. Zero means 80% of the database's capacity.
	Rate   float64       `yaml:"rate,omitempty" range:"0.01..1000000" scale:"yes"`
	By     string        `yaml:"by" oneof:"token_bucket fixed_window sliding_window"`
	Window time.Duration `yaml:"window,omitempty" range:"10ms..1m"` // zero: a second
}

var errOverRate = fmt.Errorf("%w: over the rate limit", ErrShed)

func (r RateLimit) perSecond(env Env) float64 { return cmp.Or(r.Rate, 0.8*env.Capacity) }

func (r RateLimit) inRedis() bool { return r.By == "fixed_window" || r.By == "sliding_window" }

func (r RateLimit) allowance(env Env) (window time.Duration, loads int) {
	window = cmp.Or(r.Window, time.Second)
	return window, int(math.Floor(r.perSecond(env)*window.Seconds() + 1e-9))
}

// Check implements Checker.
func (r RateLimit) Check(env Env) error {
	switch window, loads := r.allowance(env); {
	case r.perSecond(env) == 0:
		return errors.New("needs a rate, since a query_time of 0s gives no capacity to derive one from")
	case r.Window > 0 && !r.inRedis():
		return errors.New("a token bucket has no window; set by: fixed_window or sliding_window")
	case r.inRedis() && loads == 0:
		return fmt.Errorf("this rate allows no whole load in a window of %v", window)
	}
	return nil
}

// Install implements Layer.
func (r RateLimit) Install(p *Path) {
	admits, next := r.tokenBucket(p), p.Read
	if r.inRedis() {
		admits = r.shared(p)
	}
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if !admits(ctx, req) {
			return Answer{}, errOverRate
		}
		return next(ctx, req)
	}
}

func (r RateLimit) tokenBucket(p *Path) func(context.Context, Request) bool {
	perSecond := r.perSecond(p.Env) / float64(p.Instances)
	// The bucket holds a token for each connection, or 50 ms of them if that is
	// more: enough for uneven arrivals, too few to build a queue.
	bucket := rate.NewLimiter(rate.Limit(perSecond), max(p.share(p.Connections), int(perSecond/20)))
	return func(context.Context, Request) bool { return bucket.Allow() }
}

func (r RateLimit) shared(p *Path) func(context.Context, Request) bool {
	count := p.inFixedWindow
	if r.By == "sliding_window" {
		count = p.inSlidingWindow
	}
	window, loads := r.allowance(p.Env)
	return func(ctx context.Context, req Request) bool {
		if req.CacheDown {
			return true
		}
		admitted, err := count(ctx, time.Now(), window, loads)
		return admitted || err != nil
	}
}

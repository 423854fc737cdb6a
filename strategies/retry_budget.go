package strategies

import (
	"context"
	"sync"
)

// RetryBudget allows retries only up to a share of the requests.
//
// The problem: when every attempt fails, n retries make n + 1 times the load.
// The mechanism: each request earns Share of a token for its instance, and a
// retry spends a whole one. Rare failures are all retried, and general ones hardly.
// The price: requests that a retry would have saved. Hits earn tokens too, so
// behind a good cache a small share of all requests is a large one of the misses.
type RetryBudget struct {
	Share float64 `yaml:"share" unit:"share" range:"0.01%..1000%"`
}

// savedRetries is all that an instance can put by, so that a long calm buys no storm.
const savedRetries = 10

// Install implements Layer.
func (b RetryBudget) Install(p *Path) {
	var mu sync.Mutex
	tokens := float64(savedRetries)
	add := func(n float64) bool {
		mu.Lock()
		defer mu.Unlock()
		if tokens+n < 0 {
			return false
		}
		tokens = min(tokens+n, savedRetries)
		return true
	}
	read, mayRetry := p.Read, p.MayRetry
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		add(b.Share)
		return read(ctx, req)
	}
	p.MayRetry = func(ctx context.Context, retry int) bool { return add(-1) && mayRetry(ctx, retry) }
}

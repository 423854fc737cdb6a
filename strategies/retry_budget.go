package strategies

import (
	"context"
	"sync"
)

// RetryBudget allows retries only up to a share of the requests.
//
// The problem: when every attempt fails, n retries multiply the traffic by n + 1.
// The mechanism: each request earns its instance Share of a token, and a retry spends a whole
// token. When failures are rare, all of them are retried. When they are widespread, few are.
// The price: some requests fail that a retry would have saved. Cache hits earn tokens too, so with
// a high hit ratio, a small share of all requests is a large share of the misses.
type RetryBudget struct {
	Share float64 `yaml:"share" unit:"share" range:"0.01%..1000%"`
}

// savedRetries caps the tokens that an instance can save, so that a quiet period cannot pay for a retry storm.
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

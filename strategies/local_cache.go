package strategies

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

// LocalCache keeps popular entries in the instance's own memory.
//
// The problem: when Redis is slow or gone, every read is.
// The mechanism: look in memory first, and copy there whatever comes back.
// The price: each instance has its own copy, which nothing invalidates, so
// answers can lag Redis by TTL. It starts empty, and it covers an outage only
// for the keys it holds and only until they expire.
type LocalCache struct {
	Size int           `yaml:"size" range:"1..10000000"` // entries in each instance
	TTL  time.Duration `yaml:"ttl" range:"1ms..8760h"`
}

// Install implements Layer.
func (l LocalCache) Install(p *Path) {
	local := otter.Must(&otter.Options[int64, Entry]{
		MaximumSize:      l.Size,
		ExpiryCalculator: otter.ExpiryWriting[int64, Entry](l.TTL),
	})
	p.Go(func(ctx context.Context) {
		<-ctx.Done()
		local.StopAllGoroutines()
	})

	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		// Otter's loading Get would merge concurrent misses, and so hide a singleflight in here.
		if entry, ok := local.GetIfPresent(req.ID); ok {
			return Answer{entry, FromLocalCache}, nil
		}
		answer, err := next(ctx, req)
		if cacheable := !answer.Expires.IsZero(); err == nil && cacheable {
			local.Set(req.ID, answer.Entry)
		}
		return answer, err
	}
}

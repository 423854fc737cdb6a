package strategies

import (
	"context"
	"errors"
	"time"
)

// Backoff waits before each retry.
//
// The problem: an immediate retry meets the same overload as the attempt before it.
// The mechanism: wait Base, then twice as long each time, up to Cap. With Jitter
// the wait is drawn from zero to that, so callers who failed together do not return together.
// The price: slower answers. New callers keep coming meanwhile, so a retry that is
// put off is still sent: the load falls only by the retries that the deadline overtakes.
type Backoff struct {
	Base   time.Duration `yaml:"base" range:"1ms..10m"`
	Cap    time.Duration `yaml:"cap" range:"1ms..10m"`
	Jitter bool          `yaml:"jitter"`
}

// Check implements Checker.
func (b Backoff) Check(Env) error {
	if b.Cap < b.Base {
		return errors.New("cap is below base")
	}
	return nil
}

// Install implements Layer.
func (b Backoff) Install(p *Path) {
	next := p.MayRetry
	p.MayRetry = func(ctx context.Context, retry int) bool {
		wait := min(b.Base<<(retry-1), b.Cap)
		if b.Jitter {
			wait = time.Duration(p.Random() * float64(wait))
		}
		return next(ctx, retry) && sleep(ctx, wait)
	}
}

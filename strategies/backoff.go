package strategies

import (
	"context"
	"errors"
	"time"
)

// Backoff waits before each retry (exponential backoff).
//
// The problem: an immediate retry meets the same overload as the attempt before it.
// The mechanism: wait Base, then twice as long each time, up to Cap. With Jitter, the wait is a
// random time from zero to that length, so callers that failed together do not retry together.
// The price: slower answers. A delayed retry is still sent, and new callers keep arriving, so the
// load falls only by the retries whose request times out first.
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

package strategies

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Check implements Checker.
func (m Mutex) Check(env Env) error {
	switch {
	case m.MaxWait == 0 && m.OnTimeout != "fail":
		return errors.New("on_timeout needs a max_wait, since a request that has run out of time can do nothing")
	case m.MaxWait >= env.Timeout:
		return fmt.Errorf("max_wait must be below app.timeout, %v, or no waiter reaches it", env.Timeout)
	}
	return nil
}

// hold applies the options to a lock that has just been taken, and returns the way to release it.
func (m Mutex) hold(ctx context.Context, held *lock, req *Request) (release func(), err error) {
	if m.Fence {
		req.fence, err = held.path.drawFence(ctx, req.ID)
		if err != nil {
			held.release(ctx)
			return nil, err
		}
	}
	stopRenewing := func() {}
	if m.Watchdog {
		stopRenewing = held.keepRenewing(m.Lease)
	}
	return func() {
		stopRenewing()
		if m.Release == "blind" {
			held.releaseBlindly(ctx)
		} else {
			held.release(ctx)
		}
		if m.Wait == "pubsub" {
			_ = held.path.publishID(context.WithoutCancel(ctx), releasesChannel, req.ID)
		}
	}, nil
}

// releaseBlindly lets a slow holder release a lock that is no longer its own:
//
//	A: lock, query .. (lease ends) ............. DEL
//	B:                             lock, query ....... (C can lock now)
func (l *lock) releaseBlindly(ctx context.Context) {
	l.path.Redis.Do(context.WithoutCancel(ctx), "DEL", l.key)
}

const renewScript = `if redis.call("GET", KEYS[1]) == ARGV[1] then ` +
	`return redis.call("PEXPIRE", KEYS[1], ARGV[2]) end return 0`

// keepRenewing is the watchdog. It dies with its instance, and the lease then runs out.
func (l *lock) keepRenewing(lease time.Duration) (stop func()) {
	renewing, stop := context.WithCancel(l.path.background)
	l.path.Go(func(context.Context) {
		for sleep(renewing, lease/3) {
			l.path.Redis.Do(renewing, "EVAL", renewScript, 1, l.key, l.token, lease.Milliseconds())
		}
	})
	return stop
}

const releasesChannel = "released"

// releaseListener wakes an instance's waiters when a holder publishes its release.
type releaseListener struct {
	waiting sync.Map // from an id to the channel that its waiters share
}

func listenForReleases(p *Path) *releaseListener {
	r := &releaseListener{}
	p.hearIDs(releasesChannel, r.wake)
	return r
}

// next returns a channel that is closed when the id's lock is next released. With no listener it never is.
func (r *releaseListener) next(id int64) <-chan struct{} {
	if r == nil {
		return nil
	}
	released, _ := r.waiting.LoadOrStore(id, make(chan struct{}))
	return released.(chan struct{})
}

func (r *releaseListener) wake(id int64) {
	released, awaited := r.waiting.LoadAndDelete(id)
	if awaited {
		close(released.(chan struct{}))
	}
}

// maxWaitTimer never fires if there is no maxWait, so the request waits until its own deadline.
func (l lockedLoader) maxWaitTimer() <-chan time.Time {
	if l.maxWait <= 0 {
		return nil
	}
	return time.After(l.maxWait)
}

var (
	errLockWait     = errors.New("gave up waiting for the lock")
	errLockFallback = fmt.Errorf("%w: gave up waiting for the lock, fallback answer given", ErrShed)
)

func (l lockedLoader) giveUp(ctx context.Context, req Request) (Answer, error) {
	switch l.onTimeout {
	case "load":
		return l.load(ctx, req)
	case "shed":
		return Answer{}, errLockFallback
	}
	return Answer{}, errLockWait
}

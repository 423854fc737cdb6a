package strategies

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// lock is a key in Redis that holds its owner's token.
type lock struct {
	path       *Path
	key, token string
}

// tryLock takes a lock for at most the lease. It returns nil if someone else holds it.
func (p *Path) tryLock(ctx context.Context, key string, lease time.Duration) (*lock, error) {
	l := &lock{p, p.Prefix + key, rand.Text()}
	err := p.Redis.Do(ctx, "SET", l.key, l.token, "NX", "PX", lease.Milliseconds()).Err()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return l, nil
}

const (
	releaseScript = `if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end return 0`
	extendScript  = `if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("PEXPIRE", KEYS[1], ARGV[2]) end return 0`
)

// release deletes the lock only for its owner. The holder may be past its
// deadline, and the others should not wait out the lease.
func (l *lock) release(ctx context.Context) {
	l.path.Redis.Do(context.WithoutCancel(ctx), "EVAL", releaseScript, 1, l.key, l.token)
}

// releaseBlindly lets a slow holder release a lock that is no longer its own:
//
//	A: lock, load ... (lease ends) ............. DEL
//	B:                             lock, load ........ (C can lock now)
func (l *lock) releaseBlindly(ctx context.Context) {
	l.path.Redis.Do(context.WithoutCancel(ctx), "DEL", l.key)
}

// watch renews the lease until stop. It dies with its instance, and the lease then runs out.
func (l *lock) watch(lease time.Duration) (stop func()) {
	watching, stop := context.WithCancel(l.path.background)
	l.path.Go(func(context.Context) {
		for sleep(watching, lease/3) {
			l.path.Redis.Do(watching, "EVAL", extendScript, 1, l.key, l.token, lease.Milliseconds())
		}
	})
	return stop
}

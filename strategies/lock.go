package strategies

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// releaseScript deletes a lock only for its owner. A plain DEL would let a slow
// holder release a lock that is no longer its own:
//
//	A: lock, load ... (lease ends) ............. DEL
//	B:                             lock, load ........ (C can lock now)
const releaseScript = `if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end return 0`

// tryLock takes a lock in Redis for at most the lease. It returns a nil release
// if someone else holds it.
func (p *Path) tryLock(ctx context.Context, key string, lease time.Duration) (release func(), err error) {
	token := rand.Text()
	err = p.Redis.Do(ctx, "SET", key, token, "NX", "PX", lease.Milliseconds()).Err()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return func() {
		// The holder may be past its deadline, and the others should not wait out the lease.
		p.Redis.Do(context.WithoutCancel(ctx), "EVAL", releaseScript, 1, key, token)
	}, nil
}

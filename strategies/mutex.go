package strategies

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// Mutex is a distributed lock. It lets one request across all instances rebuild a key.
//
// The problem: when a hot key is missing, singleflight still allows one query for each instance.
// The mechanism: the request that takes a lock in Redis queries the database and fills the cache.
// The others wait until the entry appears or the lock is free.
// The price: every reader waits for the rebuild and up to one poll more, and the polling adds
// traffic to Redis. If a rebuild outlasts the lease, a second request takes the lock. If the holder
// dies, the others wait until the lease ends. While Redis is down, there is no lock at all.
type Mutex struct {
	Lease   time.Duration `yaml:"lease" range:"1ms..1h"`
	Release string        `yaml:"release" oneof:"owner blind"`
	// Watchdog renews the lease while its holder lives, so that it can be short.
	Watchdog bool `yaml:"watchdog"`
	// Fence refuses a holder's fill once a later holder has filled.
	Fence bool `yaml:"fence"`

	// Wait is how a waiter learns of a release. One that listens for Pub/Sub still
	// checks once in each lease, since a message can be lost and a dead holder sends none.
	Wait string        `yaml:"wait" oneof:"poll pubsub"`
	Poll time.Duration `yaml:"poll" range:"1ms..1m"`
	// After MaxWait a waiter fails, gives a fallback answer, or queries the database without the lock.
	MaxWait   time.Duration `yaml:"max_wait,omitempty" range:"1ms..10m"`
	OnTimeout string        `yaml:"on_timeout" oneof:"fail shed load"`
}

// lock is a key in Redis that holds its owner's token.
type lock struct {
	path       *Path
	key, token string
}

// tryLock takes a lock for at most the lease. It returns nil if someone else holds it.
func (p *Path) tryLock(ctx context.Context, key string, lease time.Duration) (*lock, error) {
	l := &lock{path: p, key: p.Prefix + key, token: rand.Text()}
	err := p.Redis.Do(ctx, "SET", l.key, l.token, "NX", "PX", lease.Milliseconds()).Err()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

const releaseScript = `if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end return 0`

// release deletes the lock only for its owner. It ignores the holder's
// deadline, which may have passed: the others should not wait out the lease.
func (l *lock) release(ctx context.Context) {
	l.path.Redis.Do(context.WithoutCancel(ctx), "EVAL", releaseScript, 1, l.key, l.token)
}

// loadOrWait handles a cache miss: take the lock and query, or wait for its holder to fill the cache.
func (l lockedLoader) loadOrWait(ctx context.Context, req Request) (Answer, error) {
	if req.CacheDown {
		return l.load(ctx, req)
	}
	waitedTooLong := l.maxWaitTimer()
	for {
		// Listen before trying, or a release between the two would go unheard.
		released := l.releases.next(req.ID)

		release, err := l.acquire(ctx, &req)
		if err != nil {
			return l.path.withoutCache(ctx, req, err, l.load)
		}
		if release != nil {
			defer release()
			// The last holder may have filled the cache since this request missed.
			return l.path.unlessFilled(ctx, req, l.load)
		}
		if req.early {
			return Answer{}, errBeingRebuilt
		}

		req.seat.giveUp()
		select {
		case <-time.After(l.poll):
		case <-released:
		case <-waitedTooLong:
			return l.path.unlessFilled(ctx, req, l.giveUp)
		case <-ctx.Done():
			return Answer{}, ctx.Err()
		}

		entry, found, err := l.path.Cached(ctx, req)
		if err != nil {
			return l.path.withoutCache(ctx, req, err, l.load)
		}
		if found {
			return Answer{Entry: entry, Source: FromOtherLoad}, nil
		}
	}
}

// lockedLoader has the requests for a missing key take turns, whatever the kind of lock.
type lockedLoader struct {
	path *Path
	load Read // queries the database and fills the cache
	// acquire returns a nil release if someone else holds the lock.
	acquire func(ctx context.Context, req *Request) (release func(), err error)
	poll    time.Duration

	// The rest are options, in mutex_options.go. Each is off at its zero value.
	releases  *releaseListener
	maxWait   time.Duration
	onTimeout string
}

// Install implements Layer.
func (m Mutex) Install(p *Path) {
	loader := lockedLoader{path: p, load: p.Read, poll: m.Poll, maxWait: m.MaxWait, onTimeout: m.OnTimeout}
	loader.acquire = func(ctx context.Context, req *Request) (func(), error) {
		held, err := p.tryLock(ctx, "lock:"+p.Key(req.ID), m.Lease)
		if held == nil {
			return nil, err
		}
		return m.hold(ctx, held, req)
	}
	if m.Fence {
		p.fenceFills()
	}
	if m.Wait == "pubsub" {
		loader.releases = listenForReleases(p)
		loader.poll = m.Lease
	}
	p.Read = loader.loadOrWait
}

package strategies

import (
	"context"
	"errors"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
)

// Redlock is a mutex that is held on a majority of independent Redis masters.
//
// The problem: replication is asynchronous, so a replica that takes over may never have received a
// lock, and grants it to a second request.
// The mechanism: ask several independent masters for the lock at once. Any two majorities overlap,
// so losing a minority of the masters loses no lock.
// The price: more servers, and every miss waits for a majority of them. The lock still expires: if
// its holder stalls past the lease, a second request takes it, and there is no fencing token to
// stop the first. While no majority is reachable, no request can rebuild a key.
type Redlock struct {
	Masters int           `yaml:"masters" range:"3..7"`
	Lease   time.Duration `yaml:"lease" range:"10ms..1h"`
	Poll    time.Duration `yaml:"poll" range:"1ms..1m"`
}

// Install implements Layer.
func (r Redlock) Install(p *Path) {
	var masters []redis.Pool
	for _, client := range p.Locks {
		masters = append(masters, goredis.NewPool(client))
	}
	locks := redsync.New(masters...)

	acquire := func(ctx context.Context, req *Request) (release func(), err error) {
		// redsync would by default retry by itself, and wait for every master.
		mutex := locks.NewMutex("lock:"+p.Key(req.ID),
			redsync.WithExpiry(r.Lease), redsync.WithFailFast(true), redsync.WithTimeoutFactor(0.5))
		won := mutex.TryLockContext(ctx) == nil
		if !won {
			return nil, nil
		}
		return func() { _, _ = mutex.UnlockContext(context.WithoutCancel(ctx)) }, nil
	}
	loader := lockedLoader{path: p, load: p.Read, acquire: acquire, poll: r.Poll}
	p.Read = loader.loadOrWait
}

// Check implements Checker.
func (r Redlock) Check(Env) error {
	if r.Masters%2 == 0 {
		return errors.New("masters must be odd: an even number survives no more losses than one fewer")
	}
	return nil
}

// LockMasters implements LockUser.
func (r Redlock) LockMasters() int { return r.Masters }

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
// The problem: replication is asynchronous, so a replica that takes over may
// never have heard of a lock, and grants it again.
// The mechanism: ask several masters that share nothing, all at once. Any two
// majorities overlap, so losing a minority loses no lock.
// The price: the servers, and a wait for the slower half of them on every miss.
// It is still a lease: a holder that stalls past it gets company, and there is
// no counter to fence it with. Without a majority, nobody loads.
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

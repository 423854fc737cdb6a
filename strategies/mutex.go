package strategies

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Mutex lets one request in the whole fleet rebuild a key.
//
// The problem: singleflight still allows one rebuild per instance.
// The mechanism: the request that takes a lock in Redis rebuilds, and the rest
// wait until the entry appears or the lock comes free.
// The price: everyone waits, for the rebuild and up to one poll more, and the
// polling loads Redis. A rebuild that outlasts the lease gets company, a holder
// that dies keeps the others out until it ends, and with Redis down there is no lock at all.
type Mutex struct {
	Lease   time.Duration `yaml:"lease" range:"1ms..1h"`
	Release string        `yaml:"release" oneof:"owner blind"`
	// Watchdog renews the lease while its holder lives, so that it can be short.
	Watchdog bool `yaml:"watchdog"`
	// Fence refuses a holder's fill once a later holder has filled.
	Fence bool `yaml:"fence"`

	// Wait is how a waiter learns of a release. One that listens for Pub/Sub still
	// looks once a lease, since a message can be lost and a dead holder sends none.
	Wait string        `yaml:"wait" oneof:"poll pubsub"`
	Poll time.Duration `yaml:"poll" range:"1ms..1m"`
	// After MaxWait a waiter fails, gives a fallback answer, or loads with no lock.
	MaxWait   time.Duration `yaml:"max_wait,omitempty" range:"1ms..10m"`
	OnTimeout string        `yaml:"on_timeout" oneof:"fail shed load"`
}

const releasesChannel = "released"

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

// Install implements Layer.
func (m Mutex) Install(p *Path) {
	if m.Fence {
		p.fenceFills()
	}
	t := turns{poll: m.Poll, maxWait: m.MaxWait, onTimeout: m.OnTimeout}
	t.try = func(ctx context.Context, req *Request) (func(), error) { return m.try(ctx, p, req) }
	if m.Wait == "pubsub" {
		var bells sync.Map // of ids, to channels
		p.hearIDs(releasesChannel, func(id int64) {
			if bell, waited := bells.LoadAndDelete(id); waited {
				close(bell.(chan struct{}))
			}
		})
		t.poll, t.released = m.Lease, func(id int64) <-chan struct{} {
			bell, _ := bells.LoadOrStore(id, make(chan struct{}))
			return bell.(chan struct{})
		}
	}
	t.install(p)
}

func (m Mutex) try(ctx context.Context, p *Path, req *Request) (release func(), err error) {
	held, err := p.tryLock(ctx, "lock:"+p.Key(req.ID), m.Lease)
	if held == nil {
		return nil, err
	}
	if m.Fence {
		if req.fence, err = p.drawFence(ctx, req.ID); err != nil {
			held.release(ctx)
			return nil, err
		}
	}
	stopWatching := func() {}
	if m.Watchdog {
		stopWatching = held.watch(m.Lease)
	}
	return func() {
		if stopWatching(); m.Release == "blind" {
			held.releaseBlindly(ctx)
		} else {
			held.release(ctx)
		}
		if m.Wait == "pubsub" {
			_ = p.publishID(context.WithoutCancel(ctx), releasesChannel, req.ID)
		}
	}, nil
}

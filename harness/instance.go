package harness

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// instance is one place in the fleet, and the process that fills it for now.
type instance struct {
	trial  *trial
	number int
	cable
	deployed atomic.Bool
	life     atomic.Pointer[life] // nil while it is down
}

// Name implements faults.Server.
func (i *instance) Name() string { return fmt.Sprint("app-", i.number) }

// Crash ends the instance for the restart_app fault, and returns what it lost.
func (i *instance) Crash() (requests, connections int64, err error) {
	l := i.life.Swap(nil)
	if l == nil {
		return 0, 0, errors.New(i.Name() + " is already down")
	}
	requests = l.inFlight.Load()
	for _, client := range l.clients {
		connections += int64(client.PoolStats().TotalConns)
	}
	for _, client := range l.counted {
		client.closed.Store(true) // so that what the crash fails is no error of Redis's
	}
	l.end()
	l.disconnect()
	l.path.Close()
	return requests, connections, nil
}

// Replace starts a new one in its place.
func (i *instance) Replace(ctx context.Context) error {
	l, err := i.boot(ctx, false)
	if err == nil {
		l.path.Start()
		i.life.Store(l)
	}
	return err
}

// Upgrade is the deploy fault.
func (i *instance) Upgrade(ctx context.Context) error {
	i.deployed.Store(true)
	old := i.life.Load()
	if old == nil {
		return nil // whatever replaces it will be the new release
	}
	if err := i.Replace(ctx); err != nil {
		return err
	}
	// It drains in the background, so that a slow request does not hold up the next instance.
	app := i.trial.fleet
	app.replaced.Store(old, true)
	app.draining.Go(func() {
		defer app.replaced.Delete(old)
		defer old.disconnect()
		for first := true; first || old.inFlight.Load() > 0; first = false {
			time.Sleep(10 * time.Millisecond) // a request may have been routed to it, and not yet counted
		}
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		_ = old.path.Shutdown(closing) // what it cannot flush, the audit finds lost
	})
	return nil
}

package harness

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
)

// instance is one place in the fleet, and the process that fills it for now.
type instance struct {
	trial  *trial
	number int
	cable
	life atomic.Pointer[life] // nil while it is down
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

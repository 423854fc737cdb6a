package db

import (
	"context"
	"sync"

	"github.com/cachelab/cachelab/internal/servers/override"
)

// TableLock is one session that holds the table for all the faults that want it held.
type TableLock struct {
	mu      sync.Mutex
	holders int
	release func(context.Context)
}

// TakeLock locks the table in a new session. If that was opened, it returns a way to end it, even with an error.
type TakeLock func(context.Context) (release func(context.Context), err error)

// Hold takes the lock unless it is held. The last undo releases it.
func (l *TableLock) Hold(ctx context.Context, take TakeLock) (_ override.Undo, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holders == 0 {
		l.release, err = take(ctx)
	}
	if l.release == nil {
		return nil, err
	}
	l.holders++
	return l.letGo, err
}

func (l *TableLock) letGo(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holders--
	if l.holders == 0 {
		l.release(ctx)
	}
	return nil
}

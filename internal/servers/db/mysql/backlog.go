package mysql

import (
	"context"
	"sync"
	"time"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// backlog holds each commit for the lag. It has no bound, since one would add to the lag.
type backlog struct {
	lag   time.Duration
	added chan struct{}

	mu      sync.Mutex
	commits []commit
}

type commit struct {
	due  time.Time
	rows []db.Row
}

func newBacklog(lag time.Duration) backlog { return backlog{lag: lag, added: make(chan struct{}, 1)} }

func (b *backlog) add(rows []db.Row) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.commits = append(b.commits, commit{time.Now().Add(b.lag), rows})
	select {
	case b.added <- struct{}{}:
	default:
	}
	return nil
}

// takeDue waits until a commit is due, and takes the rows of those that are.
func (b *backlog) takeDue(ctx context.Context) ([]db.Row, error) {
	for {
		rows, untilNext := b.dueNow()
		if len(rows) > 0 {
			return rows, nil
		}
		select {
		case <-time.After(untilNext):
		case <-b.added:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (b *backlog) dueNow() (rows []db.Row, untilNext time.Duration) {
	const mostRows = 500 // so that the largest values fit in one statement
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.commits) > 0 && len(rows) < mostRows {
		if wait := time.Until(b.commits[0].due); wait > 0 {
			return rows, wait
		}
		rows = append(rows, b.commits[0].rows...)
		b.commits[0] = commit{}
		b.commits = b.commits[1:]
	}
	return rows, b.lag
}

package db

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Tally keeps a server's count of reads across crashes, which erase it. An engine's
// Server has one, and tells it of its connections, reads and crashes.
type Tally struct {
	enabled     atomic.Bool
	sent, ended atomic.Int64 // reads

	mu    sync.Mutex
	saved ReadCount // up to the latest crash
}

// Enable says whether to count before a crash. A trial of a user's service has
// no use for the count, and asking for it could delay the crash.
func (t *Tally) Enable(enabled bool) { t.enabled.Store(enabled) }

// BeginRead is called before a read is sent.
func (t *Tally) BeginRead() { t.sent.Add(1) }

// EndRead is called when it has ended, well or badly.
func (t *Tally) EndRead() { t.ended.Add(1) }

// Crash saves the server's count, and then kills it.
func (t *Tally) Crash(
	ctx context.Context, count func(context.Context) (int64, error), kill func(context.Context) error,
) error {
	if !t.enabled.Load() {
		return kill(ctx)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	surelyCounted := t.ended.Load()
	counting, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	reads, countErr := count(counting)
	if err := kill(ctx); err != nil {
		return err
	}
	t.saved.Reads += reads
	t.saved.Unseen += t.sent.Load() - surelyCounted
	t.saved.Lost = t.saved.Lost || countErr != nil
	return nil
}

// Total adds what was saved to the server's count since its latest start.
func (t *Tally) Total(sinceStart int64) ReadCount {
	t.mu.Lock()
	defer t.mu.Unlock()
	total := t.saved
	total.Reads += sinceStart
	return total
}

// Reset forgets what was saved.
func (t *Tally) Reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.saved = ReadCount{}
}

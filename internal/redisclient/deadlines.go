package redisclient

import (
	"context"
	"sync/atomic"
	"time"
)

// sharedDeadlines gives contexts that end a timeout from now, or up to 1% later.
// Calls share them, since a timer for each is costly.
type sharedDeadlines struct {
	timeout time.Duration
	latest  atomic.Pointer[deadline]
}

type deadline struct {
	context.Context
	at     time.Time
	cancel context.CancelFunc // never needed: at most a hundred are pending
}

// bound returns the caller's own context if that ends first.
func (s *sharedDeadlines) bound(ctx context.Context) context.Context {
	earliest := time.Now().Add(s.timeout)
	latest := earliest.Add(s.timeout / 100)
	if own, ok := ctx.Deadline(); ok && own.Before(latest) {
		return ctx
	}
	shared := s.latest.Load()
	if shared == nil || shared.at.Before(earliest) {
		shared = &deadline{at: latest}
		shared.Context, shared.cancel = context.WithDeadline(context.Background(), latest)
		s.latest.Store(shared)
	}
	return shared.Context
}

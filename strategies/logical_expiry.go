package strategies

import (
	"context"
	"time"
)

// LogicalExpiry serves an expired entry while it is rebuilt in the background
// (stale-while-revalidate).
//
// The problem: a lock protects the database when a hot key expires, but every reader has to wait.
// The mechanism: the expiry time is stored inside the entry, and the Redis key has no TTL. A read
// that finds the entry expired returns the old value at once and starts one background rebuild.
// The price: answers can be older than the TTL, and keys never expire from Redis. It does nothing
// for a key that is missing, as after a delete, a flush or a crash.
type LogicalExpiry struct{}

// Install implements Layer.
func (LogicalExpiry) Install(p *Path) {
	p.KeepExpired = true
	refresh := newRefresher(p)
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		answer, err := next(ctx, req)
		if err == nil && answer.Source == FromRedis && time.Now().After(answer.Expires) {
			refresh.offer(answer.Entry)
		}
		return answer, err
	}
}

package strategies

import (
	"context"
	"time"
)

// LogicalExpiry serves an expired entry while it is rebuilt in the background.
//
// The problem: with a lock, the database is safe but everyone waits.
// The mechanism: the expiry is written inside the entry and Redis gets no TTL.
// A read that finds it passed returns the old value at once and starts one rebuild.
// The price: answers older than the TTL, and keys that never leave Redis. It
// does nothing for a key that is missing, as after a delete, a flush or a crash.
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

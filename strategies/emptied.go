package strategies

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// A Redis that has lost its data looks like any other, so the fleet keeps a
// marker in it. Whoever finds the marker missing writes the time there, and all
// instances agree on when the cache was emptied. In a Cluster, only the loss of
// the marker's own shard is seen.
const (
	emptiedKey  = "cache:emptied"
	emptiedPoll = 50 * time.Millisecond
)

// onEmptied calls back, from one goroutine, each time that Redis is found to have been emptied.
func (p *Path) onEmptied(notice func(at time.Time)) {
	var last int64 // Unix nanoseconds; 0 for a cache that was warm from the start
	look := func(ctx context.Context, ifMissing int64) error {
		at, err := p.Redis.Do(ctx, "SET", p.Prefix+emptiedKey, strconv.FormatInt(ifMissing, 10), "NX", "GET").Int64()
		if errors.Is(err, redis.Nil) {
			at, err = ifMissing, nil
		}
		if err == nil && at > last {
			last = at
			notice(time.Unix(0, at))
		}
		return err
	}
	if p.Warm {
		p.OnSetup(func(ctx context.Context) error { return look(ctx, 0) })
	}
	p.OnStart(func(ctx context.Context) {
		for {
			_ = look(ctx, time.Now().UnixNano()) // while Redis is down there is nothing to learn
			if !sleep(ctx, emptiedPoll) {
				return
			}
		}
	})
}

package strategies

import (
	"context"
	"crypto/rand"
	"time"
)

// A rate limit that is shared in Redis needs no dividing among the instances, and
// costs a round trip on every miss. Both kinds let a whole window's queries through
// at once if they are asked for at once, so a long window hardly protects a database:
//
//	fixed    |....####|####....|   twice the allowance can pass around a boundary
//	sliding  ....####........####  never more than the allowance in any window
const (
	fixedWindowScript = `local count = redis.call("INCR", KEYS[1])
		if count == 1 then redis.call("PEXPIRE", KEYS[1], 2 * ARGV[1]) end
		return count <= tonumber(ARGV[2]) and 1 or 0`

	slidingWindowScript = `redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", ARGV[3] - ARGV[1])
		if redis.call("ZCARD", KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
		redis.call("ZADD", KEYS[1], ARGV[3], ARGV[4]) redis.call("PEXPIRE", KEYS[1], ARGV[1]) return 1`
)

func (p *Path) inFixedWindow(ctx context.Context, now time.Time, window time.Duration, allowance int) (bool, error) {
	key := p.Prefix + "rate:" + now.Truncate(window).Format("150405.000")
	return p.Redis.Do(ctx, "EVAL", fixedWindowScript, 1, key, window.Milliseconds(), allowance).Bool()
}

func (p *Path) inSlidingWindow(ctx context.Context, now time.Time, window time.Duration, allowance int) (bool, error) {
	return p.Redis.Do(ctx, "EVAL", slidingWindowScript, 1, p.Prefix+"rate", window.Milliseconds(), allowance, now.UnixMilli(), rand.Text()).Bool()
}

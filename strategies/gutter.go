package strategies

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// Gutter is a small spare cache that stands in for whatever part of Redis is down.
//
// The problem: every read of a lost shard becomes a query, for as long as it is lost.
// The mechanism: a lookup or a fill that Redis fails is tried on a separate
// Redis, where entries live for TTL only, since writes reach it only during an outage.
// The price: one more server, which starts each outage empty. It does nothing
// for a shard that answers but has lost its data, and a frozen shard still
// costs its timeout first, unless a breaker is around Redis.
type Gutter struct {
	Size int64         `yaml:"size" unit:"bytes" range:"4mb..16gb"` // its maxmemory
	TTL  time.Duration `yaml:"ttl" range:"1ms..8760h"`
}

// SpareBytes implements SpareUser.
func (g Gutter) SpareBytes() int64 { return g.Size }

// Install implements Layer.
func (g Gutter) Install(p *Path) {
	p.Redis = gutteredRedis{p.Redis, p.Spare, g.TTL, p.isRowKey}
	// A request whose lock or lease has failed no longer tries Redis.
	p.fillAside = func(ctx context.Context, entry Entry) {
		p.Spare.Do(ctx, "SET", p.Key(entry.ID), entry.encode(), "PX", g.TTL.Milliseconds())
	}
}

type gutteredRedis struct {
	main, spare Redis
	ttl         time.Duration
	isRowKey    func(any) bool
}

func (g gutteredRedis) Do(ctx context.Context, args ...any) *redis.Cmd {
	reply := g.main.Do(ctx, args...)
	// Only rows go there: a lock would be granted twice, and a filter would read as empty.
	if err := reply.Err(); err == nil || errors.Is(err, redis.Nil) || !g.isRowKey(args[1]) {
		return reply
	}
	switch {
	case args[0] == "GET":
		return g.spare.Do(ctx, args...)
	case args[0] == "DEL":
		g.spare.Do(ctx, args...)
	case args[0] == "SET" && args[len(args)-1] != "GET": // that one asks for a lease
		g.spare.Do(ctx, "SET", args[1], args[2], "PX", g.ttl.Milliseconds())
	}
	// A change is still a failure: Redis may come back with the old row.
	return reply
}

package strategies

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// Gutter is a small spare cache that stands in for whatever part of Redis is down.
//
// The problem: while a shard is down, every read of its keys becomes a database query.
// The mechanism: when Redis fails a lookup or a fill, try it on a separate Redis. Entries there get
// a short TTL, because writes invalidate them only during an outage.
// The price: one more server, which is empty at the start of each outage. It does nothing for a
// shard that answers but has lost its data. A frozen shard still costs each request a timeout
// first, unless there is a circuit breaker around Redis.
type Gutter struct {
	Size int64         `yaml:"size" unit:"bytes" range:"4mb..16gb"` // its maxmemory
	TTL  time.Duration `yaml:"ttl" range:"1ms..8760h"`
}

// gutterClient is a Redis client that turns to the spare when the main Redis fails.
type gutterClient struct {
	main, spare Redis
	ttl         time.Duration
	isRowKey    func(any) bool
}

func (g gutterClient) Do(ctx context.Context, args ...any) *redis.Cmd {
	reply := g.main.Do(ctx, args...)
	if !failed(reply) {
		return reply
	}
	command, key := args[0], args[1]
	// Only rows go to the spare: a lock would be granted twice, and a filter would read as empty.
	if !g.isRowKey(key) {
		return reply
	}
	switch {
	case command == "GET":
		return g.spare.Do(ctx, args...)
	case command == "SET" && !asksForLease(args):
		g.fillSpare(ctx, key, args[2])
	case command == "DEL":
		g.spare.Do(ctx, args...)
	}
	// A SET or a DEL has still failed: the main Redis may come back with the old row.
	return reply
}

// lookingUpAll asks the spare, in one more round trip, for the rows that the main Redis has failed.
func (g gutterClient) lookingUpAll(main lookUpAll) lookUpAll {
	spare := func(ctx context.Context, keys []string, mget bool) []*redis.Cmd {
		return sendLookups(ctx, pipelinerOf(g.spare), false, keys, mget)
	}
	return func(ctx context.Context, keys []string, mget bool) []*redis.Cmd {
		replies := main(ctx, keys, mget)
		lookUpSome(ctx, spare, keys, mget, replies, func(i int) bool { return failed(replies[i]) && g.isRowKey(keys[i]) })
		return replies
	}
}

func (g gutterClient) fillSpare(ctx context.Context, key, value any) {
	g.spare.Do(ctx, "SET", key, value, "PX", g.ttl.Milliseconds())
}

// asksForLease tells the SET ... NX GET of Lease from a fill.
func asksForLease(set []any) bool { return set[len(set)-1] == "GET" }

// Install implements Layer.
func (g Gutter) Install(p *Path) {
	client := gutterClient{main: p.Redis, spare: p.Spare, ttl: g.TTL, isRowKey: p.isRowKey}
	p.wrapRedis(client, client.lookingUpAll(p.lookUpAll))
	// A request whose lock or lease has failed no longer tries the main Redis.
	p.fillAside = func(ctx context.Context, entry Entry) {
		client.fillSpare(ctx, p.Key(entry.ID), entry.encode())
	}
}

// SpareBytes implements SpareUser.
func (g Gutter) SpareBytes() int64 { return g.Size }

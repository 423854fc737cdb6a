package strategies

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// LocalCache keeps popular entries in the instance's own memory.
//
// The problem: when Redis is slow or down, every read is affected.
// The mechanism: look in memory first, and keep a copy there of whatever Redis or the database
// returns.
// The price: each instance has its own copy, and a writer drops only the copy in its own instance.
// The others are stale until TTL ends or an invalidation arrives, which is always after the write.
// The local cache starts empty. It covers an outage only for the keys that it holds, and only until
// they expire.
type LocalCache struct {
	Size int           `yaml:"size" range:"1..10000000" scale:"yes"` // entries in each instance
	TTL  time.Duration `yaml:"ttl" range:"1ms..8760h"`
	// Invalidation is how other instances learn of a write: not at all, from the
	// writer by Pub/Sub or a Stream, or from Redis itself when the key changes.
	Invalidation string `yaml:"invalidation" oneof:"none pubsub stream tracking"`
}

const invalidations = "invalidations" // a channel or a Stream

// Check implements Checker.
func (l LocalCache) Check(env Env) error {
	if l.Invalidation == "tracking" && env.Cluster {
		return errors.New("tracking listens to one master, so it cannot be used with a cluster; use pubsub or stream")
	}
	return nil
}

// Install implements Layer.
func (l LocalCache) Install(p *Path) {
	local := newCopies(p, l.Size, l.TTL)
	p.Local = local.peek
	p.answerInFront(func(id int64) bool {
		_, held := local.peek(id)
		return held
	})

	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if entry, ok := local.get(req.ID); ok {
			return Answer{Entry: entry, Source: FromLocalCache}, nil
		}
		keep := local.expect(req.ID)
		answer, err := next(ctx, req)
		outdated := req.ahead != nil && local.mayHaveDropped(req.ID, req.ahead.sent)
		keep(answer.Entry, err == nil && !answer.Expires.IsZero() && !outdated)
		return answer, err
	}

	// Redis changes first, or an instance that had dropped its copy would fetch the old row again.
	announce := l.connect(p, local)
	changed := func(ctx context.Context, id int64, inRedis error) error {
		local.drop(id)
		return errors.Join(inRedis, announce(ctx, id))
	}
	invalidate, put := p.Invalidate, p.Put
	p.Invalidate = func(ctx context.Context, id int64) error { return changed(ctx, id, invalidate(ctx, id)) }
	p.Put = func(ctx context.Context, row Row) error { return changed(ctx, row.ID, put(ctx, row)) }
}

// connect listens for the other instances' writes, and returns the way to tell them of this one's.
func (l LocalCache) connect(p *Path, local *copies) func(ctx context.Context, id int64) error {
	switch l.Invalidation {
	case "pubsub":
		p.hearIDs(invalidations, local.drop)
		return func(ctx context.Context, id int64) error { return p.publishID(ctx, invalidations, id) }
	case "stream":
		p.followIDs(invalidations, local.drop)
		return func(ctx context.Context, id int64) error { return p.appendID(ctx, invalidations, id) }
	case "tracking":
		track(p, local)
	}
	return func(context.Context, int64) error { return nil }
}

// track has Redis name each row key that changes, in its broadcast mode. What
// changed while the connection was down cannot be known, so the copies go with it.
// Redis says nothing of a key that it does not hold.
func track(p *Path, local *copies) {
	client := p.Connect(func(ctx context.Context, conn *redis.Conn) error {
		self, err := conn.ClientID(ctx).Result()
		if err != nil {
			return err
		}
		return conn.Do(ctx, "CLIENT", "TRACKING", "ON", "REDIRECT", self, "BCAST", "PREFIX", p.Prefix+rowPrefix).Err()
	})
	p.subscribe(subscription{client: client, channel: "__redis__:invalidate", connected: local.trust, hear: func(message *redis.Message) {
		for _, key := range message.PayloadSlice {
			if id, ok := p.idOfKey(key); ok {
				local.drop(id)
			}
		}
	}})
}

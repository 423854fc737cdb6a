package strategies

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// A keyspace that lives only in Redis, as sessions do, has no query for a layer to guard and no
// database to fall back on. Its reads and writes go around the layers, and fail when Redis does.

func (p *Path) readingKept(cached Read) Read {
	return func(ctx context.Context, req Request) (Answer, error) {
		if !p.keyspaceOf(req.ID).OnlyInRedis {
			return cached(ctx, req)
		}
		entry, err := p.fetch(ctx, req)
		if !errors.Is(err, redis.Nil) {
			return Answer{Entry: entry, Source: FromRedis}, err
		}
		// The entry is lost. Its user starts again, as by logging in, so the next read finds a new one.
		_, _ = p.keep(ctx, Change{ID: req.ID})
		return filteredOut(req.ID), nil
	}
}

func (p *Path) writingKept(stored Write) Write {
	return func(ctx context.Context, change Change) (Stored, error) {
		if p.keyspaceOf(change.ID).OnlyInRedis {
			return p.keep(ctx, change)
		}
		return stored(ctx, change)
	}
}

func (p *Path) keep(ctx context.Context, change Change) (Stored, error) {
	draft, now := p.Batcher.Draft(change), time.Now()
	entry := Entry{Row: draft.Row, Filled: now, Expires: now.Add(p.keyspaceOf(change.ID).TTL), Written: true}
	return draft, p.Redis.Do(ctx, p.SetCommand(entry)...).Err()
}

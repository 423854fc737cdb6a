package strategies

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Cache-aside is the read path with no layer: look in Redis, and on a miss query
// the row and store it. Every miss is a database query, so the database sees
// whatever the cache lets through, all at once.

func (p *Path) lookUp(ctx context.Context, req Request) (Answer, error) {
	req.CacheDown = req.CacheDown || p.RetentionOf(req.ID).Uncached
	entry, found, err := p.Cached(ctx, req)
	req.ahead = nil // whoever looks again wants a new answer
	switch {
	case found:
		return Answer{Entry: entry, Source: FromRedis}, nil
	case err != nil:
		return p.withoutCache(ctx, req, err, p.Rebuild)
	}
	return p.Rebuild(ctx, req)
}

// Cached looks in Redis for an entry that satisfies the request.
func (p *Path) Cached(ctx context.Context, req Request) (entry Entry, found bool, err error) {
	if req.CacheDown {
		return Entry{}, false, nil
	}
	entry, err = p.fetch(ctx, req)
	if errors.Is(err, redis.Nil) {
		return Entry{}, false, nil
	}
	return entry, err == nil && entry.Filled.After(req.Replacing), err
}

func (r Request) satisfiedBy(data string) (Entry, bool) {
	entry, ok := ParseEntry(data)
	return entry, ok && entry.Filled.After(r.Replacing)
}

// withoutCache decides the fate of a request that Redis has failed.
func (p *Path) withoutCache(ctx context.Context, req Request, cause error, next Read) (Answer, error) {
	if p.FailOnCacheError || errors.Is(cause, ErrShed) || errors.Is(cause, ErrUndecodable) || ctx.Err() != nil {
		return Answer{}, cause
	}
	req.CacheDown = !p.FillAfterCacheError
	return next(ctx, req)
}

func (p *Path) load(ctx context.Context, req Request) (_ Answer, err error) {
	var row Row
	if req.query == nil {
		row, err = p.Database.Load(ctx, req.ID)
	} else {
		req.query.rows, err = p.BatchLoader.LoadMany(ctx, req.query.ids)
	}
	if err == nil {
		// The handler has been cancelled, so the row fills nothing. This is what lets an
		// overload feed itself: the database works flat out and the cache stays empty.
		err = ctx.Err()
	}
	return Answer{Entry: Entry{Row: row}, Source: FromDatabase}, err
}

func (p *Path) filling(load Read) Read {
	return func(ctx context.Context, req Request) (Answer, error) {
		began := time.Now()
		answer, err := load(ctx, req)
		if err != nil {
			return p.afterDatabaseError(ctx, req, began, err)
		}
		answer.Filled = time.Now()
		answer.RebuildTime = answer.Filled.Sub(began)
		lifetime := p.Lifetime(answer.Row)
		if lifetime == 0 {
			return answer, nil
		}
		answer.Expires = answer.Filled.Add(lifetime)
		p.fill(ctx, req, answer.Entry)
		return answer, nil
	}
}

func (p *Path) fill(ctx context.Context, req Request, entry Entry) {
	switch aside := p.storage[rowid.Keyspace(entry.ID)].fillAside; {
	case !req.CacheDown:
		p.Fill(ctx, req, entry)
	case aside != nil:
		aside(ctx, entry)
	case p.fillAside != nil:
		p.fillAside(ctx, entry)
	}
}

// Backfill queries a row, bypassing every layer, and stores it unless the key has been filled meanwhile.
func (p *Path) Backfill(ctx context.Context, id int64, jitter Span) error {
	began := time.Now()
	row, err := p.Database.Load(ctx, id)
	if err != nil || row.Absent {
		return err
	}
	ttl, kept := p.keyspaceOf(id).TTL, p.RetentionOf(id)
	now, lifetime := time.Now(), ttl+time.Duration(p.Random()*float64(jitter.Of(ttl)))
	entry := Entry{Row: row, Filled: now, Expires: now.Add(lifetime), RebuildTime: now.Sub(began)}
	commands := p.StoreCommands(entry)
	for i, command := range commands {
		if command[0] == "SET" && !kept.KeepExpired && kept.Grace == 0 { // or the key may hold the entry that has expired
			commands[i] = append(command, "NX")
		}
	}
	if err = p.doAll(ctx, commands); errors.Is(err, redis.Nil) {
		return nil
	}
	return err
}

func (p *Path) set(ctx context.Context, _ Request, entry Entry) {
	_ = p.doAll(ctx, p.StoreCommands(entry))
}

func (p *Path) rowLifetime(row Row) time.Duration {
	if row.Absent {
		return 0
	}
	return p.keyspaceOf(row.ID).TTL
}

// SetCommand stores an entry as one plain key.
func (p *Path) SetCommand(e Entry) []any { return p.setAs(p.Key(e.ID), e.encode(), e) }

// setAs stores a value for as long as the entry is kept.
func (p *Path) setAs(key string, value any, e Entry) []any {
	if at := p.removalTime(e); at != 0 {
		return []any{"SET", key, value, "PXAT", at}
	}
	return []any{"SET", key, value}
}

// removalTime is in Unix milliseconds, and zero for never.
func (p *Path) removalTime(e Entry) int64 {
	kept := p.RetentionOf(e.ID)
	if kept.KeepExpired && !e.Absent {
		return 0
	}
	return e.Expires.Add(kept.Grace).UnixMilli()
}

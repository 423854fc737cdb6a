package strategies

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// condition says which reads go through a layer. The others go around it.
type condition struct {
	read    func(ctx context.Context, id int64) bool
	command func(ctx context.Context, key any) bool // of Redis
}

// retriedID holds, in the context that MayRetry is given, the id of the read that has failed.
type retriedID struct{}

// installWhere installs a layer, and puts a fork before each part of the read path that it may have wrapped.
func (p *Path) installWhere(layer Layer, where condition) {
	without, applies := p.readParts(), p.applies
	p.applies = func(ctx context.Context, id int64) bool { return applies(ctx, id) && where.read(ctx, id) }
	layer.Install(p)
	with := p.readParts()
	p.applies = applies

	partsFor := func(ctx context.Context, id int64) *readParts { return either(where.read(ctx, id), &with, &without) }
	p.Read = func(ctx context.Context, req Request) (Answer, error) { return partsFor(ctx, req.ID).read(ctx, req) }
	p.Lifetime = func(row Row) time.Duration { return partsFor(context.Background(), row.ID).lifetime(row) }
	p.answersInFront = func(ctx context.Context, id int64) bool { return partsFor(ctx, id).answersInFront(ctx, id) }
	p.MayRetry = func(ctx context.Context, retry int) bool {
		id, _ := ctx.Value(retriedID{}).(int64)
		return partsFor(ctx, id).mayRetry(ctx, retry)
	}
	if with.wraps == without.wraps {
		return // a fork would cut a round trip for several keyspaces in two, for nothing
	}
	p.Redis = forkedRedis{where.command, with.redis, without.redis}
	p.lookUpAll = func(ctx context.Context, keys []string, mget bool) []*redis.Cmd {
		chosen := func(key string) bool { return where.command(ctx, key) }
		return lookUpEither(ctx, keys, mget, chosen, with.lookUpAll, without.lookUpAll)
	}
}

type readParts struct {
	read           Read
	lifetime       func(Row) time.Duration
	mayRetry       func(ctx context.Context, retry int) bool
	answersInFront func(ctx context.Context, id int64) bool
	redis          Redis
	lookUpAll      lookUpAll
	wraps          int
}

func (p *Path) readParts() readParts {
	return readParts{p.Read, p.Lifetime, p.MayRetry, p.answersInFront, p.Redis, p.lookUpAll, p.redisWraps}
}

// wrapRedis is how a layer stands between the path and Redis. It takes both ways there, so that no pipeline goes around it.
func (p *Path) wrapRedis(commands Redis, lookups lookUpAll) {
	p.Redis, p.lookUpAll = commands, lookups
	p.redisWraps++
}

func either[T any](holds bool, with, without T) T {
	if holds {
		return with
	}
	return without
}

type forkedRedis struct {
	holds         func(ctx context.Context, key any) bool
	with, without Redis
}

func (f forkedRedis) Do(ctx context.Context, args ...any) *redis.Cmd {
	var key any
	switch {
	case args[0] == "EVAL" && len(args) > 3:
		key = args[3]
	case len(args) > 1:
		key = args[1]
	}
	return either(f.holds(ctx, key), f.with, f.without).Do(ctx, args...)
}

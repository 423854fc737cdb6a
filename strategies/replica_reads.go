package strategies

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// ReplicaReads sends cache lookups to Redis replicas.
//
// The problem: a master serves every read of its keys while its replicas are idle.
// The mechanism: a Share of the lookups go to a replica. Fills, deletes and locks stay on the
// master.
// The price: replication is asynchronous, so a replica can answer with an entry that has been
// deleted. A replica that is cut off from its master goes on answering, with ever staler data.
type ReplicaReads struct {
	Share float64 `yaml:"share" unit:"share" range:"0%..100%"`
}

// Check implements Checker.
func (ReplicaReads) Check(env Env) error {
	if !env.Replicated {
		return errors.New("needs replicas; set redis.topology to sentinel or cluster")
	}
	return nil
}

// Install implements Layer.
func (r ReplicaReads) Install(p *Path) {
	toReplica := func() bool { return p.Random() <= r.Share }
	masters := p.lookUpAll
	replicas := func(ctx context.Context, keys []string, mget bool) []*redis.Cmd {
		return sendLookups(ctx, pipelinerOf(p.Replicas), p.Cluster, keys, mget)
	}
	lookups := func(ctx context.Context, keys []string, mget bool) []*redis.Cmd {
		drawn := toReplica()
		return lookUpEither(ctx, keys, mget, func(key string) bool { return drawn && p.isRowKey(key) }, replicas, masters)
	}
	p.wrapRedis(splitReads{p.Redis, p.Replicas, toReplica, p.isRowKey}, lookups)
}

// ReadsReplicas implements ReplicaUser.
func (ReplicaReads) ReadsReplicas() {}

type splitReads struct {
	master, replicas Redis
	toReplica        func() bool
	isRowKey         func(any) bool
}

func (s splitReads) Do(ctx context.Context, args ...any) *redis.Cmd {
	if (args[0] == "GET" || args[0] == "HGETALL") && s.isRowKey(args[1]) && s.toReplica() {
		return s.replicas.Do(ctx, args...)
	}
	return s.master.Do(ctx, args...)
}

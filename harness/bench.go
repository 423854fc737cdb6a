package harness

import (
	"context"
	"errors"

	"github.com/cachelab/cachelab/internal/stack"
)

// Peer is what redis-benchmark achieves, in GETs a second.
type Peer struct {
	Unpipelined float64 // with -c 64
	Pipelined   float64 // with -c 16 -P 16
}

// MeasurePeer starts a standalone Redis and runs redis-benchmark straight at it. The lab's later
// trials all use that same server, so they must have no fault. It needs the local runtime.
func (l *Lab) MeasurePeer(ctx context.Context, keys, valueSize int64) (peer Peer, err error) {
	if l.runtime != Local {
		return peer, errors.New("redis-benchmark needs the local runtime")
	}
	if l.redis == nil {
		if l.redis, err = l.servers.StartRedis(ctx, stack.RedisSpec{Shards: 1}); err != nil {
			return peer, err
		}
	}
	if peer.Unpipelined, err = l.redis.Benchmark(ctx, stack.Load{Clients: 64, Pipeline: 1, Requests: 150_000, Keys: keys, ValueSize: valueSize}); err != nil {
		return peer, err
	}
	peer.Pipelined, err = l.redis.Benchmark(ctx, stack.Load{Clients: 16, Pipeline: 16, Requests: 1_500_000, Keys: keys, ValueSize: valueSize})
	return peer, err
}

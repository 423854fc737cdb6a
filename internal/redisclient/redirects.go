package redisclient

import (
	"context"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/servers/redis"
)

// redirectCounter is a hook on the client of one Cluster node, below where redirects are followed.
type redirectCounter struct{ recorder *engine.Recorder }

func (redirectCounter) DialHook(next goredis.DialHook) goredis.DialHook { return next }

func (c redirectCounter) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return func(ctx context.Context, cmd goredis.Cmder) error {
		err := next(ctx, cmd)
		c.count(err)
		return err
	}
}

func (c redirectCounter) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []goredis.Cmder) error {
		err := next(ctx, cmds)
		for _, cmd := range cmds {
			c.count(cmd.Err())
		}
		return err
	}
}

func (c redirectCounter) count(err error) {
	if err != nil && redis.IsRedirect(err) {
		c.recorder.Redirect()
	}
}

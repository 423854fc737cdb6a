package fleet

import (
	"context"
	"slices"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/redisclient"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// clients are one process's clients of Redis, which end with it.
type clients struct {
	settings scenarios.App
	network  *network
	recorder *engine.Recorder
	alive    context.Context // the process's

	main    *redisclient.Counted
	counted []*redisclient.Counted // that one, the spare's and the replicas'

	mu  sync.Mutex // a user's layer may connect at any time
	all []goredis.UniversalClient
}

// connect gives the layers their ways to Redis.
func (c *clients) connect(to Redis, env *strategies.Env) (err error) {
	c.main, err = c.addCounted(to.Main)
	if err != nil {
		return err
	}
	env.Redis, env.Pipeliner = followedRedis{c.main}, followedRedis{c.main}
	if to.Spare != nil {
		env.Spare, err = c.addFollowed(*to.Spare)
	}
	if to.Replicas != nil && err == nil {
		env.Replicas, err = c.addFollowed(*to.Replicas)
	}
	for _, lock := range to.Locks {
		client := redisclient.Connect(c.network.through(lock), c.settings)
		env.Locks = append(env.Locks, c.addBare(client))
	}
	env.Connect = func(greeting func(context.Context, *goredis.Conn) error) goredis.UniversalClient {
		return c.addBare(redisclient.ConnectBlocking(c.network.through(to.Main), c.settings, greeting))
	}
	return err
}

// addCounted needs no crash hook, which would slow every pipelined call: such a client refuses calls by itself.
func (c *clients) addCounted(to redis.Endpoint) (*redisclient.Counted, error) {
	client, err := redisclient.ConnectCounted(c.network.through(to), c.settings, c.recorder)
	if err != nil {
		return nil, err
	}
	c.counted = append(c.counted, client)
	c.keep(client.Bare)
	return client, nil
}

func (c *clients) addFollowed(to redis.Endpoint) (followedRedis, error) {
	client, err := c.addCounted(to)
	return followedRedis{client}, err
}

func (c *clients) addBare(client goredis.UniversalClient) goredis.UniversalClient {
	client.AddHook(crashHook{c.alive})
	c.keep(client)
	return client
}

func (c *clients) keep(client goredis.UniversalClient) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.all = append(c.all, client)
}

func (c *clients) list() []goredis.UniversalClient {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.all)
}

func (c *clients) fillPools(ctx context.Context) error {
	for _, client := range c.list() {
		if err := redisclient.FillPools(ctx, client, c.settings); err != nil {
			return err
		}
	}
	return nil
}

func (c *clients) connections() (open int64) {
	for _, client := range c.list() {
		open += int64(client.PoolStats().TotalConns)
	}
	return open
}

// poolWait is how long calls have waited for a connection, since it was last asked.
func (c *clients) poolWait() (waited time.Duration) {
	for _, client := range c.counted {
		waited += client.PoolWait()
	}
	return waited
}

func (c *clients) refuse() {
	for _, client := range c.counted {
		client.Refuse()
	}
}

// close also ends the calls that are waiting on Redis.
func (c *clients) close() {
	c.refuse()
	for _, client := range c.list() {
		_ = client.Close()
	}
}

// crashHook keeps a process that has crashed from releasing its locks before its clients are closed.
type crashHook struct{ alive context.Context }

func (crashHook) DialHook(next goredis.DialHook) goredis.DialHook { return next }

func (h crashHook) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return func(ctx context.Context, cmd goredis.Cmder) error {
		if h.alive.Err() != nil {
			return goredis.ErrClosed
		}
		return next(ctx, cmd)
	}
}

func (h crashHook) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []goredis.Cmder) error {
		if h.alive.Err() == nil {
			return next(ctx, cmds)
		}
		for _, cmd := range cmds {
			cmd.SetErr(goredis.ErrClosed)
		}
		return goredis.ErrClosed
	}
}

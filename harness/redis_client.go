package harness

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/stack"
	"github.com/cachelab/cachelab/scenarios"
)

const maxRedirects = 3

// connect makes a go-redis client with every default that could help a strategy
// switched off or spelled out. It connects through the links.
func connect(servers *stack.Redis, app scenarios.App) redis.UniversalClient {
	options := &redis.UniversalOptions{
		Addrs: servers.Entrances(), Dialer: servers.Dial, Password: servers.Password, Protocol: 2,
		MaxRetries: -1, MinRetryBackoff: -1, MaxRetryBackoff: -1, DialerRetries: 1, MaxRedirects: maxRedirects,
		// Each step has the whole timeout. Under one deadline for them all, a caller
		// would reach the head of the pool's queue with no time left and break the
		// connection, and the client would stay down long after Redis was back.
		DialTimeout: app.RedisTimeout, ReadTimeout: app.RedisTimeout, WriteTimeout: app.RedisTimeout, PoolTimeout: app.RedisTimeout,
		ContextTimeoutEnabled: false, PoolSize: app.RedisConnections, PoolFIFO: true, ConnMaxIdleTime: -1,
		// An outage makes a connection for every request, and the default 64 KB each would load the lab.
		ReadBufferSize: 4096, WriteBufferSize: 4096,
		DisableIdentity: true, MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
	switch {
	case servers.IsCluster():
		cluster := options.Cluster()
		cluster.ClusterStateReloadInterval, cluster.DisableRoutingPolicies = app.TopologyRefresh, true
		return redis.NewClusterClient(cluster)
	case servers.Sentinels > 0:
		options.MasterName, options.SentinelPassword = stack.MasterName, servers.Password
		return redis.NewFailoverClient(options.Failover())
	}
	return redis.NewClient(options.Simple())
}

// redisClient is one instance's way to Redis. It counts each command.
type redisClient struct {
	client    redis.UniversalClient
	pipeliner *redis.AutoPipeliner // nil for a pooled client
	timeout   time.Duration
	recorder  *engine.Recorder
}

func newRedisClient(ctx context.Context, servers *stack.Redis, app scenarios.App, recorder *engine.Recorder) (*redisClient, error) {
	c := &redisClient{client: connect(servers, app), timeout: app.RedisTimeout, recorder: recorder}
	// Set-up is not measured, so a hiccup of the machine should not end the run.
	var err error
	for range 5 {
		if err = c.fillPools(ctx, app.RedisConnections); err == nil {
			break
		}
	}
	if err == nil && app.Client == "pipelined" {
		c.pipeliner, err = c.client.(interface {
			AsyncAutoPipeline() (*redis.AutoPipeliner, error)
		}).AsyncAutoPipeline()
	}
	if err != nil {
		c.close()
		return nil, fmt.Errorf("connecting to Redis within app.redis_timeout: %w", err)
	}
	return c, nil
}

// fillPools opens every connection now, as a service that has been running would have.
func (c *redisClient) fillPools(ctx context.Context, size int) error {
	fill := func(ctx context.Context, node *redis.Client) error {
		for range size {
			conn := node.Conn()
			defer conn.Close() // held until all are open, or the pool would hand out the same one
			if err := conn.Ping(ctx).Err(); err != nil {
				return err
			}
		}
		return nil
	}
	if cluster, ok := c.client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, fill)
	}
	return fill(ctx, c.client.(*redis.Client))
}

// Do implements strategies.Redis.
func (c *redisClient) Do(ctx context.Context, args ...any) *redis.Cmd {
	// A caller that ran out of time elsewhere says nothing about Redis.
	if err := ctx.Err(); err != nil {
		return redis.NewCmdResult(nil, err)
	}
	cmd := redis.NewCmd(ctx, args...)
	var err error
	if c.pipeliner == nil {
		err = c.client.Process(ctx, once{cmd})
	} else {
		waiting, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		err = c.pipeliner.Submit(waiting, once{cmd}).WaitContext(waiting)
	}
	failed := err != nil && !errors.Is(err, redis.Nil)
	c.recorder.RedisCall(failed)
	if err != nil {
		return redis.NewCmdResult(nil, err) // a pipeline may still be writing to cmd
	}
	return cmd
}

// once is a command that the Cluster client may redirect, but not retry. Its
// options have one switch for both.
type once struct{ *redis.Cmd }

func (once) NoRetry() bool { return true }

func (c *redisClient) close() {
	_ = c.client.Close() // its pipeliner too
}

package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

const maxRedirects = 3

// connect makes a go-redis client with every default that could help a strategy
// switched off or spelled out. It connects through the links.
func connect(servers labredis.Endpoint, app scenarios.App) redis.UniversalClient {
	return connectWith(servers, app, func(*redis.UniversalOptions) {})
}

func connectWith(servers labredis.Endpoint, app scenarios.App, adjust func(*redis.UniversalOptions)) redis.UniversalClient {
	options := &redis.UniversalOptions{
		Addrs: servers.Addrs, Dialer: servers.Dial, Username: servers.Username, Password: servers.Password, DB: servers.DB,
		Protocol: 2, ReadOnly: servers.Replicas,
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
	if app.Client != "pipelined" {
		options.PipelinePoolSize = -1 // or a pipeline would have ten connections more than its rivals
	}
	switch adjust(options); {
	case servers.Cluster:
		cluster := options.Cluster()
		cluster.ClusterStateReloadInterval, cluster.DisableRoutingPolicies = app.TopologyRefresh, true
		return redis.NewClusterClient(cluster)
	case servers.Sentinels:
		options.MasterName, options.SentinelUsername, options.SentinelPassword = servers.MasterName, servers.SentinelUsername, servers.SentinelPassword
		return redis.NewFailoverClient(options.Failover())
	}
	return redis.NewClient(options.Simple())
}

// redisClient is one instance's way to Redis. It counts each command.
type redisClient struct {
	client    redis.UniversalClient
	pipeliner *redis.AutoPipeliner // nil for a pooled client
	alarm
	recorder *engine.Recorder
	closed   atomic.Bool

	poolsMu sync.Mutex
	pools   []*redis.Client // one for each node
	waited  time.Duration   // for their connections, when last asked
}

func newRedisClient(servers labredis.Endpoint, app scenarios.App, recorder *engine.Recorder) (_ *redisClient, err error) {
	c := &redisClient{client: connect(servers, app), alarm: alarm{timeout: app.RedisTimeout}, recorder: recorder}
	if cluster, ok := c.client.(*redis.ClusterClient); ok {
		cluster.OnNewNode(func(node *redis.Client) { node.AddHook(redirectCounter{recorder}); c.watchPool(node) })
	} else {
		c.watchPool(c.client.(*redis.Client))
	}
	if app.Client == "pipelined" {
		c.pipeliner, err = c.client.(interface {
			AsyncAutoPipeline() (*redis.AutoPipeliner, error)
		}).AsyncAutoPipeline()
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *redisClient) watchPool(node *redis.Client) {
	c.poolsMu.Lock()
	defer c.poolsMu.Unlock()
	c.pools = append(c.pools, node)
}

// poolWait is how long calls have waited for a connection since it was last asked. It asks
// each node's client, since asking a Cluster's would have it reload the topology.
func (c *redisClient) poolWait() time.Duration {
	c.poolsMu.Lock()
	defer c.poolsMu.Unlock()
	before := c.waited
	c.waited = 0
	for _, node := range c.pools {
		stats := node.PoolStats()
		c.waited += time.Duration(stats.WaitDurationNs) + time.Duration(stats.Timeouts)*c.timeout
	}
	return c.waited - before
}

// fillPools opens every connection now, as a service that has been running would have.
func fillPools(ctx context.Context, client redis.UniversalClient, app scenarios.App) (err error) {
	size := app.RedisConnections
	if app.Client == "pipelined" {
		size = 1 // its batches take one connection, and the idle ones would only lengthen garbage collections
	}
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
	// Set-up is not measured, so a hiccup of the machine should not end the run.
	for range 5 {
		if cluster, ok := client.(*redis.ClusterClient); ok {
			each := cluster.ForEachMaster
			if cluster.Options().ReadOnly {
				each = cluster.ForEachSlave
			}
			err = each(ctx, fill)
		} else {
			err = fill(ctx, client.(*redis.Client))
		}
		if err == nil {
			return nil
		}
	}
	return fmt.Errorf("connecting to Redis within app.redis_timeout: %w", err)
}

// Do implements strategies.Redis.
func (c *redisClient) Do(ctx context.Context, args ...any) *redis.Cmd {
	if err := c.refusal(ctx); err != nil {
		return redis.NewCmdResult(nil, err)
	}
	cmd := redis.NewCmd(ctx, args...)
	var err error
	if c.pipeliner == nil {
		err = c.client.Process(ctx, once{cmd})
	} else {
		// The pipeliner itself heeds no deadline.
		err = c.pipeliner.Submit(ctx, once{cmd}).WaitContext(c.bound(ctx))
	}
	failed := c.count(err)
	if trace := checker.TraceOf(ctx); trace != nil {
		trace.Add(record.Step{At: c.recorder.Now(), Kind: record.WriteCalledRedis, Command: commandAndKey(args), Failed: failed})
	}
	if err != nil {
		return redis.NewCmdResult(nil, err) // a pipeline may still be writing to cmd
	}
	return cmd
}

// DoAll implements strategies.Pipeliner.
func (c *redisClient) DoAll(ctx context.Context, commands [][]any) []*redis.Cmd {
	if err := c.refusal(ctx); err != nil {
		return slices.Repeat([]*redis.Cmd{redis.NewCmdResult(nil, err)}, len(commands))
	}
	pipe, replies := c.client.Pipeline(), make([]*redis.Cmd, len(commands))
	for i, args := range commands {
		replies[i] = redis.NewCmd(ctx, args...)
		_ = pipe.Process(ctx, once{replies[i]}) // it only queues
	}
	_, _ = pipe.Exec(ctx) // each reply has its own error
	for _, reply := range replies {
		c.count(reply.Err())
	}
	return replies
}

// refusal is uncounted: a caller that ran out of time elsewhere, or has crashed, says nothing about Redis.
func (c *redisClient) refusal(ctx context.Context) error {
	if c.closed.Load() {
		return redis.ErrClosed
	}
	return ctx.Err()
}

func (c *redisClient) count(err error) (failed bool) {
	if failed = err != nil && !errors.Is(err, redis.Nil); !c.closed.Load() {
		c.recorder.RedisCall(failed)
	}
	return failed
}

func commandAndKey(args []any) string {
	if args[0] == "EVAL" {
		return fmt.Sprint("EVAL on ", args[3])
	}
	return fmt.Sprint(args[0], " ", args[1])
}

// once is a command that the Cluster client may redirect, but not retry. Its
// options have one switch for both.
type once struct{ *redis.Cmd }

func (once) NoRetry() bool { return true }

func (c *redisClient) close() {
	c.closed.Store(true)
	_ = c.client.Close() // its pipeliner too
}

// redirectCounter sits on the client of one Cluster node, below where redirects are followed.
type redirectCounter struct{ recorder *engine.Recorder }

func (redirectCounter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (c redirectCounter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		c.count(err)
		return err
	}
}

func (c redirectCounter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		err := next(ctx, cmds)
		for _, cmd := range cmds {
			c.count(cmd.Err())
		}
		return err
	}
}

func (c redirectCounter) count(err error) {
	if err != nil && labredis.IsRedirect(err) {
		c.recorder.Redirect()
	}
}

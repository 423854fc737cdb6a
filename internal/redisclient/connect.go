// Package redisclient makes the go-redis clients of the lab's own app. They connect through
// the links, and every default that could help a strategy is switched off or spelled out.
package redisclient

import (
	"context"
	"fmt"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/scenarios"
)

// MaxRedirects is how often a Cluster's client follows a MOVED or an ASK for one command.
const MaxRedirects = 3

// Connect makes a client with the app's settings.
func Connect(to redis.Endpoint, app scenarios.App) goredis.UniversalClient {
	return newClient(to, app, options(to, app))
}

// ConnectBlocking makes one that subscribes or blocks, and so heeds its callers' deadlines.
// A greeting, if not nil, opens each of its connections.
func ConnectBlocking(
	to redis.Endpoint, app scenarios.App, greeting func(context.Context, *goredis.Conn) error,
) goredis.UniversalClient {
	blocking := options(to, app)
	blocking.OnConnect = greeting
	blocking.ContextTimeoutEnabled = true
	return newClient(to, app, blocking)
}

func pipelined(app scenarios.App) bool { return app.Client == "pipelined" }

func options(to redis.Endpoint, app scenarios.App) *goredis.UniversalOptions {
	o := &goredis.UniversalOptions{
		Addrs: to.Addrs, Dialer: to.Dial, ReadOnly: to.Replicas,
		Username: to.Username, Password: to.Password, DB: to.DB, Protocol: 2,

		MaxRetries: -1, MinRetryBackoff: -1, MaxRetryBackoff: -1, DialerRetries: 1, MaxRedirects: MaxRedirects,

		// Each step has the whole timeout. Under one deadline for them all, a caller
		// would reach the head of the pool's queue with no time left and break the
		// connection, and the client would stay down long after Redis was back.
		DialTimeout: app.RedisTimeout, PoolTimeout: app.RedisTimeout,
		ReadTimeout: app.RedisTimeout, WriteTimeout: app.RedisTimeout,
		ContextTimeoutEnabled: false,

		PoolSize: app.RedisConnections, PoolFIFO: true, ConnMaxIdleTime: -1,
		// An outage makes a connection for every request, and the default 64 KB each would load the lab.
		ReadBufferSize: 4096, WriteBufferSize: 4096,

		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
	if !pipelined(app) {
		o.PipelinePoolSize = -1 // or a pipeline would have ten connections more than its rivals
	}
	return o
}

func newClient(to redis.Endpoint, app scenarios.App, o *goredis.UniversalOptions) goredis.UniversalClient {
	switch {
	case to.Cluster:
		cluster := o.Cluster()
		cluster.ClusterStateReloadInterval = app.TopologyRefresh
		cluster.DisableRoutingPolicies = true
		return goredis.NewClusterClient(cluster)
	case to.Sentinels:
		o.MasterName = to.MasterName
		o.SentinelUsername, o.SentinelPassword = to.SentinelUsername, to.SentinelPassword
		return goredis.NewFailoverClient(o.Failover())
	}
	return goredis.NewClient(o.Simple())
}

// FillPools opens every connection now, as a service that has been running would have.
func FillPools(ctx context.Context, client goredis.UniversalClient, app scenarios.App) (err error) {
	size := app.RedisConnections
	if pipelined(app) {
		size = 1 // its batches take one connection, and the idle ones would only lengthen garbage collections
	}
	fill := func(ctx context.Context, node *goredis.Client) error {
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
		err = eachNode(ctx, client, fill)
		if err == nil {
			return nil
		}
	}
	return fmt.Errorf("connecting to Redis within app.redis_timeout: %w", err)
}

// eachNode visits the nodes to which the client sends its commands.
func eachNode(
	ctx context.Context, client goredis.UniversalClient, visit func(context.Context, *goredis.Client) error,
) error {
	cluster, isCluster := client.(*goredis.ClusterClient)
	switch {
	case !isCluster:
		return visit(ctx, client.(*goredis.Client))
	case cluster.Options().ReadOnly:
		return cluster.ForEachSlave(ctx, visit)
	}
	return cluster.ForEachMaster(ctx, visit)
}

// Once is a command that the Cluster client may redirect, but not retry. Its
// options have one switch for both.
type Once struct{ *goredis.Cmd }

// NoRetry is what go-redis asks.
func (Once) NoRetry() bool { return true }

package redisclient

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// Counted is a client that records each command.
type Counted struct {
	// Bare is the client beneath, whose commands are not counted.
	Bare goredis.UniversalClient

	pipeliner *goredis.AutoPipeliner // nil for a pooled client
	deadlines sharedDeadlines
	recorder  *engine.Recorder
	closed    atomic.Bool

	poolsMu sync.Mutex
	pools   []*goredis.Client // one for each node
	waited  time.Duration     // for their connections, when last asked
}

type autoPipelining interface {
	AsyncAutoPipeline() (*goredis.AutoPipeliner, error)
}

// ConnectCounted makes a client with the app's settings.
func ConnectCounted(to redis.Endpoint, app scenarios.App, recorder *engine.Recorder) (*Counted, error) {
	c := &Counted{Bare: Connect(to, app), deadlines: sharedDeadlines{timeout: app.RedisTimeout}, recorder: recorder}
	if cluster, ok := c.Bare.(*goredis.ClusterClient); ok {
		cluster.OnNewNode(func(node *goredis.Client) {
			node.AddHook(redirectCounter{recorder})
			c.watchPool(node)
		})
	} else {
		c.watchPool(c.Bare.(*goredis.Client))
	}
	if !pipelined(app) {
		return c, nil
	}
	var err error
	c.pipeliner, err = c.Bare.(autoPipelining).AsyncAutoPipeline()
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Do implements strategies.Redis.
func (c *Counted) Do(ctx context.Context, args ...any) *goredis.Cmd {
	if err := c.refusal(ctx); err != nil {
		return goredis.NewCmdResult(nil, err)
	}
	cmd := goredis.NewCmd(ctx, args...)
	var err error
	if c.pipeliner == nil {
		err = c.Bare.Process(ctx, Once{cmd})
	} else {
		// The pipeliner itself heeds no deadline.
		err = c.pipeliner.Submit(ctx, Once{cmd}).WaitContext(c.deadlines.bound(ctx))
	}
	failed := c.count(err)
	if trace := checker.TraceOf(ctx); trace != nil {
		trace.Add(record.Step{
			At: c.recorder.Now(), Kind: record.WriteCalledRedis, Command: commandAndKey(args), Failed: failed,
		})
	}
	if err != nil {
		return goredis.NewCmdResult(nil, err) // a pipeline may still be writing to cmd
	}
	return cmd
}

// DoAll implements strategies.Pipeliner.
func (c *Counted) DoAll(ctx context.Context, commands [][]any) []*goredis.Cmd {
	if err := c.refusal(ctx); err != nil {
		return slices.Repeat([]*goredis.Cmd{goredis.NewCmdResult(nil, err)}, len(commands))
	}
	pipe := c.Bare.Pipeline()
	replies := make([]*goredis.Cmd, len(commands))
	for i, args := range commands {
		replies[i] = goredis.NewCmd(ctx, args...)
		_ = pipe.Process(ctx, Once{replies[i]}) // it only queues
	}
	_, _ = pipe.Exec(ctx) // each reply has its own error
	for _, reply := range replies {
		c.count(reply.Err())
	}
	return replies
}

// refusal is uncounted: a caller that ran out of time elsewhere, or has crashed, says nothing about Redis.
func (c *Counted) refusal(ctx context.Context) error {
	if c.closed.Load() {
		return goredis.ErrClosed
	}
	return ctx.Err()
}

func (c *Counted) count(err error) (failed bool) {
	failed = err != nil && !errors.Is(err, goredis.Nil)
	if !c.closed.Load() {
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

func (c *Counted) watchPool(node *goredis.Client) {
	c.poolsMu.Lock()
	defer c.poolsMu.Unlock()
	c.pools = append(c.pools, node)
}

// PoolWait is how long calls have waited for a connection since it was last asked. It asks
// each node's client, since asking a Cluster's would have it reload the topology.
func (c *Counted) PoolWait() time.Duration {
	c.poolsMu.Lock()
	defer c.poolsMu.Unlock()
	before := c.waited
	c.waited = 0
	for _, node := range c.pools {
		stats := node.PoolStats()
		c.waited += time.Duration(stats.WaitDurationNs) + time.Duration(stats.Timeouts)*c.deadlines.timeout
	}
	return c.waited - before
}

// Refuse fails all further commands, and stops counting those in flight.
func (c *Counted) Refuse() { c.closed.Store(true) }

// Close also ends the calls that are waiting on Redis.
func (c *Counted) Close() {
	c.Refuse()
	_ = c.Bare.Close() // its pipeliner too
}

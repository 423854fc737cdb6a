package harness

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/cachelab/cachelab/strategies"
)

// instance is one place in the fleet, and the process that fills it for now.
type instance struct {
	trial  *trial
	number int
	life   atomic.Pointer[life] // nil while it is down
}

// life is an instance from its start to its crash: its own clients, layers and memory.
type life struct {
	path     *strategies.Path
	clients  []*redisClient
	database *database
	inFlight atomic.Int64
	over     context.Context
	end      context.CancelFunc
}

// Name implements faults.Server.
func (i *instance) Name() string { return fmt.Sprint("app-", i.number) }

// boot makes a life. Settled, its pools are full, as after a long time in service.
func (i *instance) boot(ctx context.Context, settled bool) (_ *life, err error) {
	t := i.trial
	l := &life{database: t.database}
	l.over, l.end = context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			l.disconnect()
		}
	}()
	for _, entrance := range t.entrances() {
		client, err := newRedisClient(entrance, t.App, t.recorder)
		if err != nil {
			return nil, err
		}
		if l.clients = append(l.clients, client); settled {
			if err := fillPools(ctx, client.client, t.App.RedisConnections); err != nil {
				return nil, err
			}
		}
	}
	env := t.Env()
	env.Redis, env.Database, env.Instance, env.Seed = l.clients[0], l, i.number, t.progress.Seed
	if len(l.clients) > 1 {
		env.Spare = l.clients[1]
	}
	// A newcomer cannot vouch for what the cache holds.
	env.Warm = env.Warm && settled
	if l.path, err = strategies.Build(ctx, env, t.layers); err != nil {
		return nil, t.blameScenario(err)
	}
	return l, nil
}

// Crash ends the instance for the restart_app fault, and returns what it lost.
func (i *instance) Crash() (requests, connections int64, err error) {
	l := i.life.Swap(nil)
	if l == nil {
		return 0, 0, errors.New(i.Name() + " is already down")
	}
	requests = l.inFlight.Load()
	for _, client := range l.clients {
		connections += int64(client.client.PoolStats().TotalConns)
	}
	l.end()
	l.disconnect()
	l.path.Close()
	return requests, connections, nil
}

// Replace starts a new one in its place.
func (i *instance) Replace(ctx context.Context) error {
	l, err := i.boot(ctx, false)
	if err == nil {
		l.path.Start()
		i.life.Store(l)
	}
	return err
}

// Load implements strategies.Database. The requests of a process that has
// crashed leave the pool's queue and ask for nothing more.
func (l *life) Load(ctx context.Context, id int64) (strategies.Row, error) {
	if err := l.over.Err(); err != nil {
		return strategies.Row{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.over, cancel)()
	return l.database.Load(ctx, id)
}

// disconnect also ends the calls that are waiting on Redis.
func (l *life) disconnect() {
	for _, client := range l.clients {
		client.close()
	}
}

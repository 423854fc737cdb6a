package harness

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/redis/go-redis/v9"

	labredis "github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/strategies"
)

// life is an instance from its start to its crash: its own clients, layers and memory.
type life struct {
	trial    *trial
	instance *instance
	path     *strategies.Path
	redis    *redisClient
	counted  []*redisClient          // that one, the spare's and the replicas'
	clients  []redis.UniversalClient // all
	inFlight atomic.Int64
	over     context.Context
	end      context.CancelFunc
}

// boot makes a life. Settled, its pools are full, as after a long time in service.
func (i *instance) boot(ctx context.Context, settled bool) (_ *life, err error) {
	t := i.trial
	l := &life{trial: t, instance: i}
	l.over, l.end = context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			l.disconnect()
		}
	}()
	env, err := l.surroundings()
	if err != nil {
		return nil, err
	}
	// A newcomer cannot vouch for what the cache holds.
	env.Warm, env.Restarted = env.Warm && settled, !settled
	for _, client := range l.clients {
		if !settled {
			break
		}
		if err := fillPools(ctx, client, t.App); err != nil {
			return nil, err
		}
	}
	if l.path, err = strategies.Build(ctx, env, t.layers()); err != nil {
		return nil, t.blameScenario(err)
	}
	return l, nil
}

func (l *life) surroundings() (env strategies.Env, err error) {
	t := l.trial
	env = t.Env()
	env.Instance, env.Seed, env.Deployed = l.instance.number, t.progress.Seed, l.instance.deployed.Load()
	env.Prefix = t.redis.Prefix
	env.Database, env.Batcher, env.Index, env.Changes = l, l, l, t.postgres
	if l.redis, err = l.connectCounted(t.redis.Endpoint()); err != nil {
		return env, err
	}
	if env.Redis, env.Pipeliner = l.redis, l.redis; t.redis.SpareBytes > 0 {
		env.Spare, err = l.connectCounted(t.redis.SpareEndpoint())
	}
	if err == nil && slices.ContainsFunc(t.strategy.Use, func(layer strategies.Layer) bool { _, uses := layer.(strategies.ReplicaUser); return uses }) {
		env.Replicas, err = l.connectCounted(t.redis.ReplicaEndpoint())
	}
	for _, entrance := range t.redis.LockEndpoints() {
		env.Locks = append(env.Locks, l.own(connect(l.instance.through(entrance), t.App)))
	}
	env.Connect = func(greeting func(context.Context, *redis.Conn) error) redis.UniversalClient {
		return l.own(connectWith(l.instance.through(t.redis.Endpoint()), t.App, func(options *redis.UniversalOptions) {
			options.OnConnect, options.ContextTimeoutEnabled = greeting, true
		}))
	}
	return env, err
}

func (l *life) connectCounted(entrance labredis.Endpoint) (*redisClient, error) {
	client, err := newRedisClient(l.instance.through(entrance), l.trial.App, l.trial.recorder)
	if err == nil {
		// These refuse calls by themselves once closed. A hook would slow every pipelined one.
		l.counted, l.clients = append(l.counted, client), append(l.clients, client.client)
	}
	return client, err
}

// own has a client end with the life.
func (l *life) own(client redis.UniversalClient) redis.UniversalClient {
	client.AddHook(lastWord{l.over})
	l.clients = append(l.clients, client)
	return client
}

// lastWord keeps a process that has crashed from releasing its locks before its clients are closed.
type lastWord struct{ over context.Context }

func (lastWord) DialHook(next redis.DialHook) redis.DialHook { return next }

func (w lastWord) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if w.over.Err() != nil {
			return redis.ErrClosed
		}
		return next(ctx, cmd)
	}
}

func (w lastWord) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		if w.over.Err() == nil {
			return next(ctx, cmds)
		}
		for _, cmd := range cmds {
			cmd.SetErr(redis.ErrClosed)
		}
		return redis.ErrClosed
	}
}

// disconnect also ends the calls that are waiting on Redis.
func (l *life) disconnect() {
	for _, client := range l.counted {
		client.close()
	}
	for _, client := range l.clients {
		_ = client.Close()
	}
}

// whileAlive has the requests of a process that has crashed leave the pool's queue and ask for nothing more.
func whileAlive[T any](ctx context.Context, l *life, ask func(context.Context) (T, error)) (answer T, err error) {
	if err := l.over.Err(); err != nil {
		return answer, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.over, cancel)()
	return ask(ctx)
}

// Load implements strategies.Database.
func (l *life) Load(ctx context.Context, id int64) (strategies.Row, error) {
	return whileAlive(ctx, l, func(ctx context.Context) (strategies.Row, error) { return l.trial.database.load(ctx, id) })
}

// Store implements strategies.Database.
func (l *life) Store(ctx context.Context, change strategies.Change) (strategies.Stored, error) {
	return whileAlive(ctx, l, func(ctx context.Context) (strategies.Stored, error) { return l.trial.database.store(ctx, change) })
}

// Draft implements strategies.Batcher.
func (l *life) Draft(change strategies.Change) strategies.Stored {
	return l.trial.database.draft(change)
}

// StoreAll implements strategies.Batcher.
func (l *life) StoreAll(ctx context.Context, rows []strategies.Row) error {
	_, err := whileAlive(ctx, l, func(ctx context.Context) (struct{}, error) { return struct{}{}, l.trial.database.storeAll(ctx, rows) })
	return err
}

// EachID implements strategies.Index.
func (l *life) EachID(ctx context.Context, visit func(id int64)) error {
	return l.trial.database.eachID(ctx, visit)
}

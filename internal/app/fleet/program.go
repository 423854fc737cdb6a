package fleet

import (
	"context"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// program is what every instance runs: a strategy's layers, and the servers that they use.
type program struct {
	settings scenarios.App
	env      strategies.Env // without its clients
	layers   []strategies.Layer
	streams  []string

	redis    Redis
	database *database
	changes  strategies.ChangeLog
	recorder *engine.Recorder
	handlers *handlers
}

// launch is what differs from one process of a program to the next.
type launch struct {
	instance    int
	network     *network
	replacement bool // it starts in mid-trial, with empty pools
	deployed    bool // it runs the release that a deploy has brought
}

func (p *program) start(ctx context.Context, l launch) (_ *process, err error) {
	started := &process{ledger: p.database.ledger, recorder: p.recorder, workers: newWorkers(p.settings)}
	if p.settings.Finishes() {
		started.handlers = p.handlers
	}
	started.alive, started.kill = context.WithCancel(context.Background())
	started.clients = &clients{settings: p.settings, network: l.network, recorder: p.recorder, alive: started.alive}
	defer func() {
		if err != nil {
			started.clients.close()
		}
	}()

	env := p.env
	env.Instance, env.Deployed, env.Restarted = l.instance, l.deployed, l.replacement
	env.Warm = env.Warm && !l.replacement // a newcomer cannot vouch for what the cache holds

	database := processDatabase{shared: p.database, pools: p.database.pools.of(l.instance), alive: started.alive}
	env.Database, env.BatchLoader, env.Batcher, env.Index = database, database, database, database
	env.StreamOf = p.streamOf
	env.Changes = p.changes

	if err := started.clients.connect(p.redis, &env); err != nil {
		return nil, err
	}
	if !l.replacement {
		if err := started.clients.fillPools(ctx); err != nil {
			return nil, err
		}
	}
	started.path, err = strategies.Build(ctx, env, p.layers)
	if err != nil {
		return nil, err
	}
	return started, nil
}

// streamOf is empty for work that no request began.
func (p *program) streamOf(ctx context.Context) string {
	if stream, isRequest := engine.StreamOf(ctx); isRequest {
		return p.streams[stream]
	}
	return ""
}

package harness

import (
	"context"
	"errors"
	"time"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// fleet is the app: instances that each have their own clients, layers and memory.
type fleet struct {
	paths   []*strategies.Path
	clients []*redisClient
	retries int
	rows    int64
}

func (t *trial) newFleet(ctx context.Context) (_ *fleet, err error) {
	f := &fleet{retries: t.App.Retries, rows: t.Database.Rows}
	defer func() {
		if err != nil {
			f.close()
		}
	}()
	for instance := range t.App.Instances {
		client, err := newRedisClient(ctx, t.redis, t.App, t.recorder)
		if err != nil {
			return nil, err
		}
		f.clients = append(f.clients, client)

		env := t.Env()
		env.Redis, env.Database, env.Instance, env.Seed = client, t.database, instance, t.progress.Seed
		path, err := strategies.Build(ctx, env, t.layers)
		if err != nil {
			return nil, t.blameScenario(err)
		}
		f.paths = append(f.paths, path)
	}
	return f, nil
}

// Serve implements engine.Target. A retry follows at once, within the same deadline.
func (f *fleet) Serve(ctx context.Context, arrival workloads.Arrival) engine.Result {
	path := f.paths[arrival.Route%uint32(len(f.paths))]
	began := time.Now()
	for attempt := 0; ; attempt++ {
		answer, err := path.Read(ctx, strategies.Request{ID: arrival.ID})
		switch {
		case err == nil:
			cached := answer.Source == strategies.FromRedis || answer.Source == strategies.FromLocalCache
			return engine.Result{
				Outcome: f.judge(arrival.ID, answer.Row),
				Hit:     cached && attempt == 0,
				// Redis keeps a key through the millisecond of its expiry.
				Expired: cached && began.Sub(answer.Expires) > 2*time.Millisecond,
			}
		case errors.Is(err, strategies.ErrShed):
			return engine.Result{Outcome: record.Shed}
		case attempt == f.retries || ctx.Err() != nil:
			return engine.Result{Outcome: record.Failed}
		}
	}
}

// judge holds an answer to the table, in which ids 1..rows exist and never change.
func (f *fleet) judge(id int64, row strategies.Row) record.Outcome {
	if exists := id <= f.rows; row.ID != id || row.Absent == exists {
		return record.Wrong
	}
	return record.OK
}

func (f *fleet) stopBackground() {
	for _, path := range f.paths {
		path.Close()
	}
}

func (f *fleet) close() {
	f.disconnect()
	f.stopBackground()
}

// disconnect also ends the calls that are waiting on Redis.
func (f *fleet) disconnect() {
	for _, client := range f.clients {
		client.close()
	}
}

// Package fleet is the lab's own app: instances that each run a strategy's layers,
// with their own workers and clients of Redis, and a database pool each or one among them.
package fleet

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/app"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/redisclient"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/internal/warm"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// Config is what a plan settles about the fleet.
type Config struct {
	App      scenarios.App
	Database scenarios.Database
	Table    db.Table
	Use      db.Use
	Streams  []string
	Pool     db.PoolConfig  // of each, if there are several
	Rows     []int64        // of each keyspace, that the traffic can ask for and that can be loaded
	Env      strategies.Env // without its clients

	Layers   []strategies.Layer
	Switched []strategies.Layer // deployed behind switches, which start off
	Disabled []string           // the names of those that an action switches off
	// OwnEncoding says that a user's read path writes the entries, so that only it can warm the cache.
	OwnEncoding bool
}

// Servers are those that the fleet uses.
type Servers struct {
	Redis    Redis
	Database Database
	Replica  Replica // nil unless the loads go to one
}

// Replica is what the fleet needs of a copy of the database that lags behind it.
type Replica interface {
	db.Connector
	db.Slowed
	db.Counter
}

// Redis is the ways to the cache.
type Redis struct {
	Main            redis.Endpoint
	Replicas, Spare *redis.Endpoint // nil unless a layer needs them
	Locks           []redis.Endpoint
	Prefix          string
	// EachValue reads keys around the links, for the audit.
	EachValue func(ctx context.Context, keys []string, visit func(i int, value string)) error
}

// Database is what the fleet needs of that server.
type Database interface {
	db.Connector
	db.Slowed
	db.Counter
	db.ChangeLog
}

// Fleet implements app.App.
type Fleet struct {
	config   Config
	redis    Redis
	recorder *engine.Recorder
	abort    func(error) // ends the trial
	database *database
	switches map[string]*atomic.Bool // by a layer's name; an instance that restarts finds them as they were
	retiring *retiring
	handlers *handlers
	settling time.Duration

	instances []*Instance
	layout    *strategies.Path // as instance 0 began, for how rows are kept
}

// Open starts the instances with their pools full, as after a long time in service.
func Open(ctx context.Context, config Config, servers Servers, env app.Env) (*Fleet, error) {
	database, err := openDatabase(ctx, config, servers, env)
	if err != nil {
		return nil, err
	}
	f := &Fleet{
		config: config, redis: servers.Redis, database: database, recorder: env.Recorder, abort: env.Abort,
		switches: map[string]*atomic.Bool{}, retiring: &retiring{}, handlers: newHandlers(), settling: env.Settling,
	}
	code := &program{
		settings: config.App, env: config.Env, layers: f.deployLayers(), streams: config.Streams, handlers: f.handlers,
		redis: servers.Redis, database: database, changes: servers.Database, recorder: env.Recorder,
	}
	code.env.Seed, code.env.Prefix = env.Seed, servers.Redis.Prefix

	for number := range config.App.Instances {
		instance := &Instance{number: number, program: code, retiring: f.retiring}
		first, err := code.start(ctx, launch{instance: number, network: &instance.network})
		if err != nil {
			f.Close()
			return nil, err
		}
		instance.process.Store(first)
		f.instances = append(f.instances, instance)
	}
	f.layout = f.instances[0].process.Load().path
	return f, nil
}

// deployLayers puts those that an action will switch behind their switches.
func (f *Fleet) deployLayers() (layers []strategies.Layer) {
	for _, layer := range f.config.Layers {
		if slices.Contains(f.config.Disabled, nameOf(layer)) {
			layer = f.behindSwitch(layer, true)
		}
		layers = append(layers, layer)
	}
	for _, layer := range f.config.Switched {
		layers = append(layers, f.behindSwitch(layer, false))
	}
	return layers
}

func (f *Fleet) behindSwitch(layer strategies.Layer, on bool) strategies.Layer {
	flag := new(atomic.Bool)
	flag.Store(on)
	f.switches[nameOf(layer)] = flag
	return strategies.Switched{Layer: layer, On: flag}
}

func nameOf(layer strategies.Layer) string {
	kind, _ := strategies.KindOf(layer)
	return kind.Name
}

// Instances implements app.App.
func (f *Fleet) Instances() (all []app.Instance) {
	for _, instance := range f.instances {
		all = append(all, instance)
	}
	return all
}

func (f *Fleet) running() (up []*process) {
	for _, instance := range f.instances {
		if p := instance.process.Load(); p != nil {
			up = append(up, p)
		}
	}
	return up
}

// Warm implements app.App.
func (f *Fleet) Warm(ctx context.Context, warmer *warm.Warmer) (warm.Result, error) {
	if !f.config.OwnEncoding {
		return warmer.Store(ctx, f.layout, f.fillPools)
	}
	up := f.running()
	return warmer.Ask(ctx, warm.Asker{
		Read: func(ctx context.Context, id int64, turn int) error {
			_, err := up[turn%len(up)].path.Read(ctx, strategies.Request{ID: id})
			return err
		},
		Done:      f.database.resetCount,
		KeysOf:    f.KeysOf,
		KeyRemedy: "keep each row under Path.Key",
	})
}

func (f *Fleet) fillPools(ctx context.Context) error {
	for _, p := range f.running() {
		if err := redisclient.FillPools(ctx, p.clients.main.Bare, f.config.App); err != nil {
			return err
		}
	}
	return nil
}

// StartBackground implements app.App.
func (f *Fleet) StartBackground() {
	f.database.pace(f.config.Database)
	for _, p := range f.running() {
		p.path.Start()
	}
}

// Sample records what the workers are doing, and how long calls have waited for a connection to Redis.
func (f *Fleet) Sample() {
	var waited time.Duration
	for _, p := range f.running() {
		waited += p.clients.poolWait()
	}
	f.recorder.PoolWait(waited)

	var workers record.Workers
	for _, p := range slices.Concat(f.running(), f.retiring.list()) {
		workers.Add(p.workers.sample())
	}
	f.recorder.Workers(workers)
}

// Disconnect implements app.App.
func (f *Fleet) Disconnect() {
	f.handlers.stop() // first, or they would take the closed clients for an outage of Redis
	for _, p := range f.running() {
		p.clients.close()
	}
	f.retiring.disconnect()
}

// StopBackground implements app.App.
func (f *Fleet) StopBackground() {
	f.handlers.stop()
	for _, p := range f.running() {
		p.path.Close()
	}
}

// Drain shuts the instances down in good order, so that only a crash loses a buffered write.
func (f *Fleet) Drain(ctx context.Context, closing *record.Closing) (err error) {
	f.handlers.stop()
	f.handlers.wait()
	f.database.pace(scenarios.Database{})
	f.database.pools.reset() // a fault may have broken connections that nothing has used since
	f.retiring.wait()
	for _, p := range f.running() {
		err = errors.Join(err, p.path.Shutdown(ctx))
	}
	if err != nil {
		return err
	}
	return f.database.drain(ctx, closing)
}

// Close implements app.App.
func (f *Fleet) Close() {
	f.Disconnect()
	f.StopBackground()
	f.handlers.wait()
	f.database.close()
}

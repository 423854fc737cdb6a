// Package warm fills the cache before a trial, and so chooses the trial's 0s, from which the
// expiries count. It stores the entries itself, or asks an app that has its own encoding for each row.
package warm

import (
	"context"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/redisclient"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/workloads"
)

// Config is what a plan settles about warming.
type Config struct {
	Strategy string // its name
	Source   string // what a refusal blames
	Cache    scenarios.Cache
	Database scenarios.Database
	App      scenarios.App
	Traffic  workloads.Traffic
	Duration time.Duration

	Keyspaces []scenarios.Keyspace
	Table     db.Table
	// WriteRate gives the writes per second of an id, which have taken some entries away by 0s. It may be nil.
	WriteRate func(id int64) float64

	MaxMemory   bool // Redis has a memory limit from the start
	MemoryFault bool // a fault will give it one
	RowKeyFault bool // a fault will look for the rows' keys
}

// Redis is what warming needs of the topology.
type Redis interface {
	Endpoint() redis.Endpoint
	AwaitReplicas(ctx context.Context) error
	Snapshot(ctx context.Context) error
	EachKey(ctx context.Context, pattern string, visit func(key string)) error
}

// Servers are those that a warmer uses.
type Servers struct {
	Redis    Redis
	Prefix   string // of the lab's keys
	Database db.Contents
}

// Warmer warms the cache of one trial.
type Warmer struct {
	config   Config
	seed     int64
	redis    Redis
	prefix   string
	database db.Contents
}

// New makes a warmer for the given servers.
func New(config Config, seed int64, on Servers) *Warmer {
	return &Warmer{config: config, seed: seed, redis: on.Redis, prefix: on.Prefix, database: on.Database}
}

// Result is a warm cache.
type Result struct {
	Zero     time.Time // the trial's 0s, a little ahead
	Cautions []message.Message
}

// margin is how far ahead a trial's 0s is put, when all is ready.
const margin = 50 * time.Millisecond

// timePerKey is a generous guess at how long it takes to store or to age a small key.
const timePerKey = 20 * time.Microsecond

func (w *Warmer) patientClient() goredis.UniversalClient {
	patient := w.config.App
	patient.RedisTimeout = time.Minute
	patient.RedisConnections = 1
	return redisclient.Connect(w.redis.Endpoint(), patient)
}

// persist gives the entries to the replicas and to the disk, as a cache that had long been running would have.
func (w *Warmer) persist(ctx context.Context) error {
	if err := w.redis.AwaitReplicas(ctx); err != nil {
		return err
	}
	return w.redis.Snapshot(ctx)
}

package strategies

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// Redis is the part of a go-redis client that the layers use.
type Redis interface {
	Do(ctx context.Context, args ...any) *redis.Cmd
}

// Pipeliner sends several commands in one round trip to each master.
type Pipeliner interface {
	DoAll(ctx context.Context, commands [][]any) []*redis.Cmd
}

// Database holds the rows.
type Database interface {
	// Load reads a row. One that does not exist is no error.
	Load(ctx context.Context, id int64) (Row, error)
	// Store commits a change. Those of one id take turns, and each gets a higher version.
	Store(ctx context.Context, change Change) (Stored, error)
}

// BatchLoader reads many rows of one keyspace in one query.
type BatchLoader interface {
	// LoadMany gives a row for each id, in their order.
	LoadMany(ctx context.Context, ids []int64) ([]Row, error)
}

// Batcher writes to the database later, and many rows at a time.
type Batcher interface {
	// Draft gives a change its version, and stores nothing.
	Draft(change Change) Stored
	// StoreAll commits drafts in one statement. No row replaces a later version of itself.
	StoreAll(ctx context.Context, rows []Row) error
}

// Index lists the ids that have a row.
type Index interface {
	EachID(ctx context.Context, visit func(id int64)) error
}

// ChangeLog is the database's own record of what it has committed.
type ChangeLog interface {
	// Retain makes the database keep its changes from now on, if it does not already.
	Retain(ctx context.Context) error
	// Follow delivers the id of each change, in order, until anything fails. The
	// next call begins at or before the first that was not delivered.
	Follow(ctx context.Context, deliver func(id int64) error) error
}

// Env is what one app instance knows of its surroundings.
type Env struct {
	Redis     Redis
	Pipeliner Pipeliner
	Replicas  Redis                   // for lookups, if a layer is a ReplicaUser
	Spare     Redis                   // a separate small cache, if a layer is a SpareUser
	Locks     []redis.UniversalClient // independent masters, if a layer is a LockUser
	// Connect makes a client of Redis for a layer that subscribes or blocks. It is closed
	// with the instance. A greeting, if not nil, opens each of its connections.
	Connect func(greeting func(context.Context, *redis.Conn) error) redis.UniversalClient

	Database Database
	Batcher  Batcher
	Index    Index
	Changes  ChangeLog
	// BatchLoader is needed if a request has a batch, and StreamOf if a layer is confined to a stream.
	BatchLoader BatchLoader
	StreamOf    func(request context.Context) string

	// Prefix must begin every key and channel. It is empty unless the Redis has other users.
	Prefix string

	Instance  int // from 0
	Instances int
	Restarted bool // it replaces one that crashed, so the table may have changed
	Deployed  bool // it runs the release that a deploy has brought
	Seed      int64

	TTL              time.Duration
	Warm             bool          // the cache holds the rows when the instance starts
	Writes           bool          // the traffic has some, so there is something to listen for
	Timeout          time.Duration // of a request, and of a query in the background
	AttemptTimeout   time.Duration // of each attempt at a read; zero for no limit of its own
	Retries          int
	RedisTimeout     time.Duration
	Cluster          bool
	Replicated       bool
	FailOnCacheError bool // otherwise a read that Redis fails goes to the database, and a write carries on

	// FillAfterCacheError takes such a read for an ordinary miss, which tries to fill the cache.
	FillAfterCacheError bool
	OnDatabaseError     string        // CacheNotFound, CacheError or DeleteKey; with anything else, the read just fails
	ErrorTTL            time.Duration // of what the first two store; zero for the usual lifetime

	Rows         int64 // ids 1..Rows exist at first
	MaxID        int64 // ids 1..MaxID are well formed
	Compressible bool  // the values are made to compress as real ones would
	QueryTime    time.Duration
	Connections  int     // to the database, for all instances
	Capacity     float64 // of the database, in reads per second; 0 if queries take no set time

	// Keyspaces may be empty if there is one. TTL, Rows, Compressible and QueryTime are those of the first.
	Keyspaces  []Keyspace
	confinedTo string // the keyspace of the layer that is being checked or installed
}

// share is this instance's part of a limit set for the whole fleet.
func (e Env) share(total int) int {
	part := total / e.Instances
	if e.Instance < total%e.Instances {
		part++
	}
	return max(part, 1)
}

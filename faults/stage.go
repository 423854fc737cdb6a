package faults

import (
	"context"
	"time"
)

// Stage is what the lab hands a fault.
type Stage struct {
	Servers []Server // those that the fault targets
	For     time.Duration
	Layout  Layout
	// Keys is how many rows the traffic can ask for, and KeysOf names the
	// copies of one in Redis, by its rank of popularity, from 1.
	Keys   int64
	KeysOf func(rank int64) []string
	Seed   int64
	// Keyspaces has those two for each kind of key. If there are several, the two above are the first's.
	Keyspaces []KeyRange
}

// KeyRange is the rows of one keyspace that the traffic can ask for.
type KeyRange struct {
	Name        string
	Keys        int64
	KeysOf      func(rank int64) []string
	OnlyInRedis bool
}

// Server is one Redis node, Sentinel, database or app instance. A fault asks it
// for the abilities that it needs, so a new ability breaks no existing server.
// Those below are shared; a fault with one of its own declares it in its file.
type Server interface {
	Name() string
}

// Process controls a server's process.
type Process interface {
	Kill(ctx context.Context) error
	Start(ctx context.Context) error
	Pause(ctx context.Context) error
	Resume(ctx context.Context) error
}

// Link is the way from the app to a server.
type Link interface {
	// AddDelay changes by d the time for which replies are held back.
	AddDelay(d time.Duration)
	// Ping makes one round trip over the link, on a new connection.
	Ping(ctx context.Context) error
}

// Keyspace removes data from a Redis master.
type Keyspace interface {
	Delete(ctx context.Context, keys []string) (removed int64, err error)
	Flush(ctx context.Context) (removed int64, err error)
}

// limitable changes the limits of a running Redis.
type limitable interface {
	Limit(ctx context.Context, setting string, value int64) (Undo, error)
	// Info gives figures from Redis's INFO, in the order of their names.
	Info(ctx context.Context, names ...string) ([]int64, error)
}

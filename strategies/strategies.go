// Package strategies holds cache-aside and the mitigations that wrap it, one to
// a file. A read passes through fixed slots, outermost first:
//
//	front         validate, local_cache, bloom
//	lookup        refresh_ahead, xfetch, logical_expiry, then the GET itself
//	coordination  singleflight, mutex
//	fill          jitter, null_cache, gutter, then the load and the SET
//	origin guard  prewarm, admission, breaker, rate_limit, bulkhead
//	database
//
// Layers measure nothing. The lab watches the answers that come out and the
// calls that reach Redis and the database.
package strategies

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// ErrShed marks a request that was refused, or given a fallback answer, on purpose.
var ErrShed = errors.New("shed")

// Layer is one mitigation, with its parameters.
type Layer interface {
	// Install wraps the parts of the path that the layer changes.
	Install(p *Path)
}

// Read is one step of the read path.
type Read func(ctx context.Context, req Request) (Answer, error)

// Request asks for a row.
type Request struct {
	ID int64
	// Replacing is the fill time of the entry that a refresh means to replace.
	// A layer that looks in the cache again must not settle for that entry.
	Replacing time.Time
	// CacheDown says that Redis has just failed this request, so later steps do not wait on it again.
	CacheDown bool
}

// Row is what the database knows of an id.
type Row struct {
	ID      int64
	Version int64
	Value   string
	Absent  bool // no such row
}

// Answer is a row, and where it was first found.
type Answer struct {
	Entry
	Source Source
}

// Source says where an answer was first found.
type Source int

// The sources of an answer.
const (
	FromDatabase   Source = iota // loaded for this request
	FromOtherLoad                // missed, then given what another request loaded
	FromRedis                    // the first lookup found it in Redis
	FromLocalCache               // the first lookup found it in the instance's memory
	FromFilter                   // declared absent without a lookup
)

// Redis is the part of a go-redis client that the layers use.
type Redis interface {
	Do(ctx context.Context, args ...any) *redis.Cmd
}

// Database loads rows. A row that does not exist is no error.
type Database interface {
	Load(ctx context.Context, id int64) (Row, error)
}

// Env is what one app instance knows of its surroundings.
type Env struct {
	Redis    Redis
	Spare    Redis // a separate small cache, if a layer is a SpareUser
	Database Database

	Instance  int // from 0
	Instances int
	Seed      int64

	TTL              time.Duration
	Warm             bool          // the cache holds the rows when the instance starts
	Timeout          time.Duration // of a request, and of a load in the background
	FailOnCacheError bool          // otherwise a Redis error sends the read to the database

	Rows        int64   // ids 1..Rows exist
	MaxID       int64   // ids 1..MaxID are well formed
	Connections int     // to the database, for all instances
	Capacity    float64 // of the database, in reads per second; 0 if queries take no set time
}

// share is this instance's part of a limit set for the whole fleet.
func (e Env) share(total int) int {
	part := total / e.Instances
	if e.Instance < total%e.Instances {
		part++
	}
	return max(part, 1)
}

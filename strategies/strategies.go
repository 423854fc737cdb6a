// Package strategies holds cache-aside and the mitigations that wrap it, one to
// a file. A read passes through fixed slots, outermost first:
//
//	many keys     pipeline, fan_out, then a read for each key or batch
//	retries       backoff, retry_budget, then the attempts
//	front         validate, local_cache, bloom, cuckoo
//	lookup        refresh_ahead, xfetch, stale_if_error, logical_expiry, then the GET itself
//	coordination  singleflight, mutex, redlock, lease, detached_fill
//	fill          jitter, null_cache, gutter, then the query and the SET
//	origin guard  prewarm, admission, breaker, rate_limit, adaptive_limit, bulkhead, newest_first
//	database
//
// Below them, replica_reads routes the lookups, and a layout decides how a row is kept in Redis.
//
// A write takes one write path, by default cache_aside, which orders its steps
// in the database and in the cache. Other layers may wrap the write or its steps.
//
// Layers measure nothing. The lab watches the answers that come out and the
// calls that reach Redis and the database.
//
// The names meant for use are [Wrap], which adds a layer of your own, and [Replace],
// which swaps in a whole read path. Both are given a [Path]. A layer rejects a request
// with [ErrShed]. Each built-in layer is a struct of its parameters, such as [Mutex],
// and [Kinds] lists them. The rest are how the lab builds and drives a path.
package strategies

import (
	"context"
	"errors"
	"time"
)

// ErrShed marks a request that was rejected, or given a fallback answer, on purpose.
var ErrShed = errors.New("shed")

// errBeingRebuilt sends an early refresher back to the entry that it has.
var errBeingRebuilt = errors.New("another request is rebuilding the entry")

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
	// Batch is for ReadMany. Neighbours that have the same number above zero, which must be of
	// one keyspace, are read with one MGET and one query.
	Batch int

	ahead       *lookedUp    // a lookup that has been made for it
	lookedAhead bool         // its lookup has been made, or found needless
	inFront     bool         // a layer in front of the lookup will answer it
	atOnce      bool         // it does not wait for the key before it
	batch       *batch       // it stands for a whole batch, above the layers in front
	seat        *seat        // its claim on its batch's query
	query       *sharedQuery // it stands for that query, among the guards

	lease string // what the key must still hold for the fill to count
	fence int64  // the fencing token of the lock that the request holds
	early bool   // it has a good entry in hand, so it waits for nobody else's rebuild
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
	Source       Source
	AfterFailure bool // it is a retry's answer, or a fallback
}

// Source says where an answer was first found.
type Source int

// The sources of an answer.
const (
	FromDatabase   Source = iota // queried for this request
	FromOtherLoad                // missed, then given what another request queried
	FromRedis                    // the first lookup found it in Redis
	FromLocalCache               // the first lookup found it in the instance's memory
	FromFilter                   // declared absent without a lookup
	FromReader                   // a Reader gave it, from a cache or not
)

// Write is the write path, or a wrapper of it. With no error, the write is acknowledged.
type Write func(ctx context.Context, change Change) (Stored, error)

// Change asks for a row to be written.
type Change struct {
	ID int64
	Op Op
}

// Op is a kind of change.
type Op int

// The kinds of change. Update and Insert both leave a row, whether or not there was one.
const (
	Update Op = iota
	Insert    // as far as the caller knows, there is no such row
	Delete
)

// Stored is the row that a change made. After a delete it is absent, and has a version too.
type Stored struct {
	Row
	Existed bool // before the change
}

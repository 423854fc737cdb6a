package strategies

import (
	"reflect"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/naming"
)

// Kind describes a layer that a scenario can name.
type Kind struct {
	Name  string
	Price string       // what it costs, as a phrase that a verdict can quote
	New   func() Layer // returns a pointer to the layer, with its defaults
	slot  slot
}

type slot int

const (
	manyKeys slot = iota
	retries
	front
	lookup
	coordination
	fill
	guard
	routing
	keeping
	writing
)

// catalog lists the layers, outermost first. This order decides how layers
// nest; the order in a scenario does not.
var catalog = []Kind{
	{"pipeline", "code that gathers its keys before it reads", with(Pipeline{}), manyKeys},
	{"fan_out", "a connection for every key at once", with(FanOut{}), manyKeys},
	{"backoff", "slower answers after a failure", with(Backoff{Base: 50 * time.Millisecond, Cap: time.Second, Jitter: true}), retries},
	{"retry_budget", "requests that a retry would have saved", with(RetryBudget{Share: 0.1}), retries},
	{"validate", "a rule for legal ids to maintain", with(Validate{}), front},
	{"local_cache", "a copy in each instance that can lag Redis", with(LocalCache{Size: 10_000, TTL: time.Second, Invalidation: "none"}), front},
	{"bloom", "a filter that must learn of every new row", with(Bloom{ErrorRate: 0.01, Store: "local", Learn: true}), front},
	{"cuckoo", "a filter that must learn of every insert and delete", with(Cuckoo{}), front},
	{"refresh_ahead", "background loads that nobody asked for", with(RefreshAhead{Hottest: 100, Ahead: Span{Share: 0.2}}), lookup},
	{"xfetch", "a few requests that wait to refresh early", with(XFetch{Beta: 1}), lookup},
	{"stale_if_error", "entries that stay in Redis past their TTL", with(StaleIfError{Grace: time.Hour}), lookup},
	{"logical_expiry", "entries that never leave Redis", with(LogicalExpiry{}), lookup},
	{"singleflight", "waiters that share one load's fate", with(Singleflight{Context: "caller"}), coordination},
	{"mutex", "waiters on a lock in Redis", with(Mutex{Lease: 2 * time.Second, Poll: 50 * time.Millisecond, Release: "owner", Wait: "poll", OnTimeout: "fail"}), coordination},
	{"redlock", "more Redis masters to run and to ask", with(Redlock{Masters: 3, Lease: 2 * time.Second, Poll: 50 * time.Millisecond}), coordination},
	{"lease", "waiters that poll, and fills that are thrown away", with(Lease{TTL: 2 * time.Second, Poll: 10 * time.Millisecond}), coordination},
	{"detached_fill", "loads that outlive their callers", with(DetachedFill{Queue: "caller", Timeout: 10 * time.Second}), coordination},
	{"jitter", "entries that outlive their TTL by up to the spread", with(Jitter{Spread: Span{Share: 0.1}}), fill},
	{"null_cache", "a Redis key for every absent id", with(NullCache{TTL: time.Minute, Learn: true}), fill},
	{"gutter", "a spare Redis to run", with(Gutter{Size: 16 << 20, TTL: 10 * time.Second}), fill},
	{"prewarm", "a list of hot keys to keep", with(Prewarm{Hottest: 1000}), guard},
	{"admission", "a slow return even when a quick one was safe", with(Admission{Over: 5 * time.Second}), guard},
	{"breaker", "a recovered server that is shunned until the next test", with(Breaker{Around: "database", Failures: 5, Open: time.Second, Fallback: "answer"}), guard},
	{"rate_limit", "a rate to keep in step with the database", with(RateLimit{By: "token_bucket"}), guard},
	{"adaptive_limit", "a limit that is slow to open again", with(AdaptiveLimit{}), guard},
	{"bulkhead", "refusals in harmless bursts too", with(Bulkhead{}), guard},
	{"newest_first", "old requests that wait in vain", with(NewestFirst{}), guard},
	{"replica_reads", "answers from a replica that can lag", with(ReplicaReads{Share: 1}), routing},
	{"key_replicas", "a list of hot keys, and their copies to keep in step", with(KeyReplicas{Hottest: 10, Copies: 8}), keeping},
	{"split", "a round trip for each part", with(Split{Parts: 8}), keeping},
	{"compress", "the app's CPU on every hit", with(Compress{}), keeping},
	{"fields", "encoding on every fill and hit", with(Fields{As: "json", Count: 10}), keeping},
	{"new_format", "a migration to see through", with(NewFormat{Migration: "none", OnError: "fail"}), keeping},
	{"cache_aside", "a miss after every write", with(CacheAside{Every: 100 * time.Millisecond}), writing},
	{"delete_first", "a window in which any reader puts the old row back", with(DeleteFirst{}), writing},
	{"update_cache", "cache writes that can land out of order", with(UpdateCache{}), writing},
	{"double_delete", "a delay to keep above the slowest read", with(DoubleDelete{Delay: 500 * time.Millisecond, First: "before"}), writing},
	{"write_through", "writes that need Redis and queue for their key", with(WriteThrough{}), writing},
	{"write_behind", "writes that a crash can lose", with(WriteBehind{Interval: time.Second}), writing},
	{"cdc", "a replication slot, a relay and consumers to run", with(CDC{}), writing},
	{"no_cache", "a database that must carry every read", with(NoCache{}), writing},
}

func with[L Layer, Pointer interface {
	*L
	Layer
}](defaults L) func() Layer {
	return func() Layer {
		layer := defaults
		return Pointer(&layer)
	}
}

// Kinds lists every layer, outermost first.
func Kinds() []Kind { return slices.Clone(catalog) }

// KindOf finds a layer's entry in the catalog. For a layer of your own it is false,
// and the kind has only a name, which comes from the layer's type.
func KindOf(layer Layer) (Kind, bool) {
	for _, kind := range catalog {
		if kind.describes(layer) {
			return kind, true
		}
	}
	own := Kind{Name: naming.Own(unswitched(layer)), slot: front}
	switch layer := unswitched(layer).(type) {
	case Custom:
		own.slot = layer.slot
	case Slotted:
		own.slot = slot(layer.Slot())
	}
	return own, false
}

func (k Kind) describes(layer Layer) bool {
	given, pointer := reflect.TypeOf(unswitched(layer)), reflect.TypeOf(k.New())
	return given == pointer || given == pointer.Elem()
}

func unswitched(layer Layer) Layer {
	if switched, ok := layer.(Switched); ok {
		return switched.Layer
	}
	return layer
}

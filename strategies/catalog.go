package strategies

import (
	"reflect"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/message"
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
	builtIn("pipeline", manyKeys, with(Pipeline{})),
	builtIn("fan_out", manyKeys, with(FanOut{})),
	builtIn("backoff", retries, with(Backoff{Base: 50 * time.Millisecond, Cap: time.Second, Jitter: true})),
	builtIn("retry_budget", retries, with(RetryBudget{Share: 0.1})),
	builtIn("validate", front, with(Validate{})),
	builtIn("local_cache", front, with(LocalCache{Size: 10_000, TTL: time.Second, Invalidation: "none"})),
	builtIn("bloom", front, with(Bloom{ErrorRate: 0.01, Store: "local", Learn: true})),
	builtIn("cuckoo", front, with(Cuckoo{})),
	builtIn("refresh_ahead", lookup, with(RefreshAhead{Hottest: 100, Ahead: Span{Share: 0.2}})),
	builtIn("xfetch", lookup, with(XFetch{Beta: 1})),
	builtIn("stale_if_error", lookup, with(StaleIfError{Grace: time.Hour})),
	builtIn("logical_expiry", lookup, with(LogicalExpiry{})),
	builtIn("singleflight", coordination, with(Singleflight{Context: "caller"})),
	builtIn("mutex", coordination, with(Mutex{Lease: 2 * time.Second, Poll: 50 * time.Millisecond, Release: "owner", Wait: "poll", OnTimeout: "fail"})),
	builtIn("redlock", coordination, with(Redlock{Masters: 3, Lease: 2 * time.Second, Poll: 50 * time.Millisecond})),
	builtIn("lease", coordination, with(Lease{TTL: 2 * time.Second, Poll: 10 * time.Millisecond})),
	builtIn("detached_fill", coordination, with(DetachedFill{Queue: "caller", Timeout: 10 * time.Second})),
	builtIn("jitter", fill, with(Jitter{Spread: Span{Share: 0.1}})),
	builtIn("null_cache", fill, with(NullCache{TTL: time.Minute, Learn: true})),
	builtIn("gutter", fill, with(Gutter{Size: 16 << 20, TTL: 10 * time.Second})),
	builtIn("prewarm", guard, with(Prewarm{Hottest: 1000})),
	builtIn("admission", guard, with(Admission{Over: 5 * time.Second})),
	builtIn("breaker", guard, with(Breaker{Around: "database", Failures: 5, Open: time.Second, Fallback: "answer"})),
	builtIn("rate_limit", guard, with(RateLimit{By: "token_bucket"})),
	builtIn("adaptive_limit", guard, with(AdaptiveLimit{})),
	builtIn("bulkhead", guard, with(Bulkhead{})),
	builtIn("newest_first", guard, with(NewestFirst{})),
	builtIn("replica_reads", routing, with(ReplicaReads{Share: 1})),
	builtIn("key_replicas", keeping, with(KeyReplicas{Hottest: 10, Copies: 8})),
	builtIn("split", keeping, with(Split{Parts: 8})),
	builtIn("compress", keeping, with(Compress{})),
	builtIn("fields", keeping, with(Fields{As: "json", Count: 10})),
	builtIn("new_format", keeping, with(NewFormat{Migration: "none", OnError: "fail"})),
	builtIn("cache_aside", writing, with(CacheAside{Every: 100 * time.Millisecond})),
	builtIn("delete_first", writing, with(DeleteFirst{})),
	builtIn("update_cache", writing, with(UpdateCache{})),
	builtIn("double_delete", writing, with(DoubleDelete{Delay: 500 * time.Millisecond, First: "before"})),
	builtIn("write_through", writing, with(WriteThrough{})),
	builtIn("write_behind", writing, with(WriteBehind{Interval: time.Second})),
	builtIn("cdc", writing, with(CDC{})),
	builtIn("no_cache", writing, with(NoCache{})),
}

// builtIn takes the layer's price from the message catalog.
func builtIn(name string, at slot, create func() Layer) Kind {
	return Kind{Name: name, Price: message.New("price." + name).String(), New: create, slot: at}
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
	own := Kind{Name: naming.Own(Bare(layer)), slot: front}
	switch layer := Bare(layer).(type) {
	case Custom:
		own.slot = layer.slot
	case Slotted:
		own.slot = slot(layer.Slot())
	}
	return own, false
}

func (k Kind) describes(layer Layer) bool {
	given, pointer := reflect.TypeOf(Bare(layer)), reflect.TypeOf(k.New())
	return given == pointer || given == pointer.Elem()
}

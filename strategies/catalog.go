package strategies

import (
	"reflect"
	"slices"
	"time"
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
	front slot = iota
	lookup
	coordination
	fill
	guard
)

// catalog lists the layers, outermost first. This order decides how layers
// nest; the order in a scenario does not.
var catalog = []Kind{
	{"validate", "a rule for legal ids to maintain", with(Validate{}), front},
	{"local_cache", "a copy in each instance that can lag Redis", with(LocalCache{Size: 10_000, TTL: time.Second}), front},
	{"bloom", "a filter that must learn of every new row", with(Bloom{ErrorRate: 0.01, Store: "local"}), front},
	{"refresh_ahead", "background loads that nobody asked for", with(RefreshAhead{Hottest: 100, Ahead: Span{Share: 0.2}}), lookup},
	{"xfetch", "a few requests that wait to refresh early", with(XFetch{Beta: 1}), lookup},
	{"logical_expiry", "entries that never leave Redis", with(LogicalExpiry{}), lookup},
	{"singleflight", "waiters that share one load's fate", with(Singleflight{}), coordination},
	{"mutex", "waiters that poll a lock in Redis", with(Mutex{Lease: 2 * time.Second, Poll: 50 * time.Millisecond}), coordination},
	{"jitter", "entries that outlive their TTL by up to the spread", with(Jitter{Spread: Span{Share: 0.1}}), fill},
	{"null_cache", "a Redis key for every absent id", with(NullCache{TTL: time.Minute}), fill},
	{"gutter", "a spare Redis to run", with(Gutter{Size: 16 << 20, TTL: 10 * time.Second}), fill},
	{"prewarm", "a list of hot keys to keep", with(Prewarm{Hottest: 1000}), guard},
	{"admission", "a slow return even when a quick one was safe", with(Admission{Over: 5 * time.Second}), guard},
	{"breaker", "a recovered server that is shunned until the next test", with(Breaker{Around: "database", Failures: 5, Open: time.Second, Fallback: "answer"}), guard},
	{"rate_limit", "a rate to keep in step with the database", with(RateLimit{}), guard},
	{"bulkhead", "refusals in harmless bursts too", with(Bulkhead{}), guard},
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

// KindOf finds a layer's entry in the catalog.
func KindOf(layer Layer) (Kind, bool) {
	for _, kind := range catalog {
		if kind.describes(layer) {
			return kind, true
		}
	}
	return Kind{}, false
}

func (k Kind) describes(layer Layer) bool {
	return reflect.Indirect(reflect.ValueOf(layer)).Type() == reflect.TypeOf(k.New()).Elem()
}

// Checker is a layer whose parameters may not fit each other or the fleet.
type Checker interface {
	Check(env Env) error
}

// SpareUser is a layer that needs Env.Spare.
type SpareUser interface {
	SpareBytes() int64
}

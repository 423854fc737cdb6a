// Package alias knows the field's other names for the lab's lessons and layers.
package alias

import (
	"maps"
	"slices"
	"strings"
)

// Names lists the aliases of each of the lab's own names.
type Names map[string][]string

// Lessons are the aliases of the built-in scenarios.
var Lessons = Names{
	"penetration": {"cache-penetration", "negative-caching", "缓存穿透"},
	"breakdown": {
		"stampede", "cache-stampede", "thundering-herd", "dogpile", "stale-while-revalidate", "cache-breakdown", "缓存击穿",
	},
	"avalanche":          {"cache-avalanche", "mass-expiry", "缓存雪崩"},
	"slow-redis":         {"gray-failure", "grey-failure"},
	"cold-restart":       {"cold-start", "cold-cache"},
	"stale-write":        {"stale-set", "stale-race", "double-delete"},
	"write-behind-crash": {"write-back"},
	"metastable":         {"metastable-failure", "congestion-collapse", "death-spiral"},
	"retry-storm":        {"retry-amplification"},
	"hot-key":            {"hotspot"},
	"big-key":            {"large-key"},
	"eviction":           {"cache-pollution"},
	"workers":            {"thread-starvation"},
}

// Layers are the aliases of the mitigations.
var Layers = Names{
	"logical_expiry": {"stale-while-revalidate", "swr"},
	"singleflight":   {"request-coalescing", "single-flight"},
	"mutex":          {"distributed-lock"},
	"xfetch":         {"probabilistic-early-expiration"},
	"null_cache":     {"negative-cache"},
	"bloom":          {"bloom-filter"},
	"cuckoo":         {"cuckoo-filter"},
	"jitter":         {"ttl-jitter"},
	"breaker":        {"circuit-breaker"},
	"bulkhead":       {"concurrency-limit"},
	"newest_first":   {"lifo"},
	"local_cache":    {"near-cache"},
	"write_behind":   {"write-back"},
	"cdc":            {"change-data-capture"},
}

var separators = strings.NewReplacer("_", "-", " ", "-")

// Resolve gives the lab's name for an alias, in any case and with hyphens, underscores or spaces.
// Any other text is returned as it is.
func (n Names) Resolve(typed string) string {
	wanted := separators.Replace(strings.ToLower(typed))
	for name, aliases := range n {
		if slices.Contains(aliases, wanted) {
			return name
		}
	}
	return typed
}

// All lists the aliases in order.
func (n Names) All() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(n))...)))
}

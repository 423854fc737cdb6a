package capture

import (
	"maps"
	"slices"
)

// lifetime is a TTL that keys of one prefix were given.
type lifetime struct {
	prefix  uint16
	seconds int64
}

// noteValue takes the size and the TTL that a line shows of a key. Zero is one that it does not show, or a miss.
func (t *tally) noteValue(key []byte, bytes, seconds int64) {
	if bytes <= 0 && seconds <= 0 {
		return
	}
	node := t.prefixes.of(key)
	if bytes > 0 && bytes < 1<<32 {
		t.prefixes[node].add(usage{sizes: bytes, sized: 1})
	}
	const maxLifetimes = 200_000
	if ttl := (lifetime{node, seconds}); seconds > 0 && (len(t.ttls) < maxLifetimes || t.ttls[ttl] > 0) {
		t.ttls[ttl]++
	}
}

// commonestTTL is the shortest of equals, and zero if the prefixes show none.
func (t *tally) commonestTTL(among func(prefix uint16) bool) (commonest int64) {
	counts := map[int64]int64{}
	for ttl, count := range t.ttls {
		if among(ttl.prefix) {
			counts[ttl.seconds] += count
		}
	}
	for _, seconds := range slices.Sorted(maps.Keys(counts)) {
		if counts[seconds] > counts[commonest] {
			commonest = seconds
		}
	}
	return commonest
}

func (t *tally) meanSize() int64 {
	var all usage
	for _, prefix := range t.prefixes {
		all.add(prefix.usage)
	}
	return all.meanSize()
}

package capture

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// maxKeyspaces leaves six of a scenario's 16 streams for the batches, since each keyspace may need one.
const maxKeyspaces = 10

// Keyspace is the keys of one prefix, or of all that have none or are too rare for a keyspace of their own.
type Keyspace struct {
	Name string `json:"name"`
	// Prefix is text of the keys, so it is only for the terminal. It is empty for the rest.
	Prefix     string  `json:"-"`
	Keys       int64   `json:"keys"`
	Reads      int64   `json:"reads"`
	Writes     int64   `json:"writes"`
	Skew       float64 `json:"skew"`
	ValueSize  int64   `json:"value_size"`
	TTLSeconds int64   `json:"ttl_s"`

	singleReads int64 // those in no batch
}

// chooseKeyspaces fills t.Keyspaces, the busiest first and the rest last, and gives each prefix's position among them.
func (t *tally) chooseKeyspaces() (positions []int) {
	const rest = 0 // the root
	owners, owned := t.prefixes.owners(), map[uint16]int64{}
	for node, prefix := range t.prefixes {
		if prefix.keys > 0 {
			owned[owners[node]] += prefix.requests
		}
	}
	_, hasRest := owned[rest]
	delete(owned, rest)
	chosen := slices.SortedFunc(maps.Keys(owned), func(a, b uint16) int {
		return cmp.Or(cmp.Compare(owned[b], owned[a]), cmp.Compare(a, b))
	})
	if hasRest || len(chosen) > maxKeyspaces {
		chosen = append(chosen[:min(len(chosen), maxKeyspaces-1)], rest)
	}

	positions = make([]int, len(t.prefixes))
	usages := make([]usage, len(chosen))
	for node, prefix := range t.prefixes {
		positions[node] = slices.Index(chosen, owners[node])
		if positions[node] < 0 {
			positions[node] = len(chosen) - 1
		}
		usages[positions[node]].add(prefix.usage)
	}
	for position, node := range chosen {
		t.Keyspaces = append(t.Keyspaces, Keyspace{
			Prefix: t.prefixes[node].text, Keys: usages[position].keys, ValueSize: usages[position].meanSize(),
			TTLSeconds: t.commonestTTL(func(node uint16) bool { return positions[node] == position }),
		})
	}
	t.nameKeyspaces()
	return positions
}

// nameKeyspaces leaves a sole one with no name, as a scenario does.
func (t *tally) nameKeyspaces() {
	if len(t.Keyspaces) == 1 {
		return
	}
	taken := []string{"", "other", "null"} // which YAML would read as no name
	for i := range t.Keyspaces {
		k := &t.Keyspaces[i]
		switch name := nameAfter(k.Prefix); {
		case k.Prefix == "":
			k.Name = "other"
		case t.options.PrefixNames && !slices.Contains(taken, name):
			k.Name, taken = name, append(taken, name)
		default:
			k.Name = fmt.Sprint("kind", i+1)
		}
	}
}

var plainWord = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]*$`)

// nameAfter takes only the segments that are plain words, since any other may be an id or an address.
func nameAfter(prefix string) string {
	const longest = 40
	segments := strings.FieldsFunc(prefix, func(r rune) bool { return strings.ContainsRune(separators, r) })
	words := slices.DeleteFunc(segments, func(segment string) bool { return !plainWord.MatchString(segment) })
	name := strings.ToLower(strings.ReplaceAll(strings.Join(words, "_"), "-", "_"))
	return name[:min(len(name), longest)]
}

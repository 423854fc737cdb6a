package capture

import (
	"bytes"
	"math"
)

// prefix is a node of the tree of the keys' beginnings: product:7 and product:8 end at the node product,
// and user:7:cart at user:*. Its text stays in memory, unless the user agrees to it as a name.
type prefix struct {
	text     string // with its parents' and the separators
	parent   uint16
	children map[string]uint16
	usage
}

// usage is what the capture shows of some keys.
type usage struct {
	keys, requests int64
	sizes, sized   int64
}

func (u *usage) add(more usage) {
	u.keys += more.keys
	u.requests += more.requests
	u.sizes += more.sizes
	u.sized += more.sized
}

func (u usage) meanSize() int64 { return (u.sizes + u.sized/2) / max(1, u.sized) }

// prefixes has the root first, and each node after its parent.
type prefixes []prefix

const (
	separators = ":/"
	anyID      = "*"
	// These bound the memory. A key that would pass one stays with the longest prefix that is known.
	maxDepth    = 5
	maxChildren = 1000
	maxPrefixes = math.MaxUint16
)

// of finds a key's prefix, or adds it. The last segment of a key is its own, and no part of the prefix.
func (p *prefixes) of(key []byte) (node uint16) {
	for range maxDepth {
		end := bytes.IndexAny(key, separators)
		if end < 0 {
			break
		}
		segment := key[:end]
		if looksLikeID(segment) {
			segment = []byte(anyID)
		}
		child, known := (*p)[node].children[string(segment)]
		if !known && (len(*p) == maxPrefixes || len((*p)[node].children) == maxChildren) {
			break
		}
		if !known {
			child = p.addChild(node, string(segment), key[end])
		}
		node, key = child, key[end+1:]
	}
	return node
}

func (p *prefixes) addChild(node uint16, segment string, separator byte) uint16 {
	parent, child := &(*p)[node], uint16(len(*p))
	if parent.children == nil {
		parent.children = map[string]uint16{}
	}
	parent.children[segment] = child
	*p = append(*p, prefix{text: parent.text + segment + string(separator), parent: node})
	return child
}

// looksLikeID is true of numbers, hashes and addresses, and not of v2 or l10n.
func looksLikeID(segment []byte) bool {
	const longestWord, mostDigits = 40, 2
	digits := 0
	for i, c := range segment {
		isDigit := '0' <= c && c <= '9'
		if c == '@' || isDigit && i == 0 {
			return true
		}
		if isDigit {
			digits++
		}
	}
	return digits > mostDigits || len(segment) > longestWord
}

// owners gives for each prefix the one that stands for it. Among a crowd of siblings, one with few keys
// is more likely a user's name than a kind of key, so it and all below it count as their parent.
func (p prefixes) owners() []uint16 {
	const crowd, manyKeys = 64, 100
	below := make([]int64, len(p))
	for node := len(p) - 1; node > 0; node-- {
		below[node] += p[node].keys
		below[p[node].parent] += below[node]
	}
	owners := make([]uint16, len(p))
	for node := 1; node < len(p); node++ {
		parent := p[node].parent
		owners[node] = uint16(node)
		if owners[parent] != parent || len(p[parent].children) > crowd && below[node] < manyKeys {
			owners[node] = owners[parent]
		}
	}
	return owners
}

package capture

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/cachelab/cachelab/workloads"
)

// pageShape is what batches must share to be one stream of a scenario.
type pageShape struct {
	keyspaces uint16 // a bit for each
	size      int    // 2 to 7 keys, 8 to 31, and so on
}

// page sums the batches of one shape.
type page struct {
	requests, allKeys int64
	keys              [maxKeyspaces]int64
}

// countRequest adds a request to the figures of its keyspaces, and of its shape if it is a batch.
func (f *Findings) countRequest(keys []workloads.TraceKey, op workloads.Op) {
	first := &f.Keyspaces[keys[0].Keyspace]
	switch {
	case op != workloads.Read:
		first.Writes++
	case len(keys) == 1:
		first.Reads++
		first.singleReads++
	default:
		f.countBatch(keys)
	}
}

func (f *Findings) countBatch(keys []workloads.TraceKey) {
	shape := pageShape{size: bits.Len(uint(len(keys))) / 2}
	batch := page{requests: 1, allKeys: int64(len(keys))}
	for _, key := range keys {
		shape.keyspaces |= 1 << key.Keyspace
		batch.keys[key.Keyspace]++
		f.Keyspaces[key.Keyspace].Reads++
	}
	f.pages[shape] = f.pages[shape].plus(batch)
}

func (p page) plus(other page) page {
	p.requests += other.requests
	p.allKeys += other.allKeys
	for i, keys := range other.keys {
		p.keys[i] += keys
	}
	return p
}

// commonestPages has those with the most keys first. If there are too many, the last stands for the rest.
func (f *Findings) commonestPages(most int) (pages []page) {
	shapes := slices.SortedFunc(maps.Keys(f.pages), func(a, b pageShape) int {
		return cmp.Or(cmp.Compare(f.pages[b].allKeys, f.pages[a].allKeys), cmp.Compare(a.keyspaces, b.keyspaces), cmp.Compare(a.size, b.size))
	})
	for _, shape := range shapes {
		if len(pages) < most {
			pages = append(pages, page{})
		}
		pages[len(pages)-1] = pages[len(pages)-1].plus(f.pages[shape])
	}
	return pages
}

// counts is the mean number of keys of each keyspace, and one at least of any that it reads.
func (p page) counts() []int {
	counts, total := make([]int, len(p.keys)), 0
	for i, keys := range p.keys {
		if keys > 0 {
			counts[i] = max(1, int(math.Round(float64(keys)/float64(p.requests))))
			total += counts[i]
		}
	}
	largest := slices.Index(counts, slices.Max(counts))
	counts[largest] -= max(0, total-workloads.MaxPageKeys) // which rounding may have passed
	return counts
}

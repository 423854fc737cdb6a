package workloads

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/cachelab/cachelab/internal/popularity"
	"github.com/cachelab/cachelab/internal/rowid"
)

// picker returns the source of ids for a part of the stream at the given position.
func (t Traffic) picker(stream int, part Part, random *rand.Rand) func() int64 {
	keyspace, popular := t.Position(part.Keyspace), t.rowPicker(stream, part, random)
	var coldReads int64
	return func() int64 {
		if cold := part.Cold; cold.Share > 0 && random.Float64() < cold.Share {
			coldReads++
			return rowid.Of(keyspace, cold.After+1+(coldReads-1)%cold.Rows)
		}
		return rowid.Of(keyspace, popular())
	}
}

func (t Traffic) rowPicker(stream int, part Part, random *rand.Rand) func() int64 {
	keys, rows := part.Keys, t.RowsOf(part)
	var asked int64
	switch keys.Pattern {
	case Zipf:
		z := zipfOf(rows, keys)
		return func() int64 { return z.pick(random.Float64()) }
	case Scan:
		return func() int64 { asked++; return 1 + (asked-1)%rows }
	case Absent:
		first := t.firstAbsent(stream, part.Keyspace)
		if keys.IDs == Malformed {
			first += t.MaxID
		}
		if keys.Count > 0 {
			return func() int64 { return first + random.Int64N(keys.Count) }
		}
		return func() int64 { asked++; return first + asked - 1 }
	}
	return func() int64 { return 1 + random.Int64N(rows) }
}

// firstAbsent gives each stream its own range, so that one stream's cached nulls never help another.
func (t Traffic) firstAbsent(stream int, keyspace string) int64 {
	return t.rowsIn(keyspace) + 1 + int64(stream)*t.AbsentRoom()
}

// zipf holds cumulative weights. The standard library's Zipf needs a skew above
// 1, and most cache traffic lies below it.
type zipf []float64

func zipfOf(count int64, keys Keys) zipf {
	if keys.Stride <= 1 {
		return newZipf(count, keys.Skew)
	}
	z, upTo := make(zipf, count+1), popularity.Shrunk(count, keys.Skew, keys.Stride)
	for id := range z {
		z[id] = upTo(int64(id))
	}
	return z
}

func newZipf(count int64, skew float64) zipf {
	z := make(zipf, count+1)
	for id := int64(1); id <= count; id++ {
		z[id] = z[id-1] + math.Pow(float64(id), -skew)
	}
	return z
}

func (z zipf) total() float64 { return z[len(z)-1] }

func (z zipf) share(id int64) float64 { return (z[id] - z[id-1]) / z.total() }

func (z zipf) pick(uniform float64) int64 {
	return int64(1 + sort.SearchFloat64s(z[1:], uniform*z.total()))
}

package db

import (
	"crypto/sha3"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Table is the contents of the database, for each keyspace in turn. Package rowid makes the ids.
type Table []Rows

// Rows are those of one keyspace. One that lives only in Redis has a Count of zero.
type Rows struct {
	Count, ValueSize int64
	CompressesTo     float64 // zero for filler
}

// RandomDigits is how many begin each value. A hexadecimal digit holds half a byte, and the rest repeats.
func (r Rows) RandomDigits() int64 {
	return min(r.ValueSize, int64(2*r.CompressesTo*float64(r.ValueSize)))
}

// Value is a version of a row, of the same size as its first and as compressible.
func (t Table) Value(id, version int64) string {
	rows := t[rowid.Keyspace(id)]
	word := fmt.Sprintf("%d.%d ", id, version)
	if rows.CompressesTo == 0 {
		return strings.Repeat(word, int(rows.ValueSize)/len(word)+1)[:rows.ValueSize]
	}
	random := sha3.SumSHAKE128([]byte(word), int(rows.RandomDigits()/2))
	digits := hex.EncodeToString(random)
	return digits + strings.Repeat("0", int(rows.ValueSize)-len(digits))
}

// Use is what a trial does with the table.
type Use struct {
	QueryTimes []time.Duration // of a read, for each keyspace; of a batch too, whatever its size
	WriteTime  time.Duration
	Cores      int // statements at once; zero for no limit
	Writes     bool
}

// QueryTime is how long the read of an id takes.
func (u Use) QueryTime(id int64) time.Duration { return u.QueryTimes[rowid.Keyspace(id)] }

// SlowerBy adds to the time of every read.
func (u Use) SlowerBy(extra time.Duration) Use {
	times := make([]time.Duration, len(u.QueryTimes))
	for i, usual := range u.QueryTimes {
		times[i] = max(0, usual+extra)
	}
	u.QueryTimes = times
	return u
}

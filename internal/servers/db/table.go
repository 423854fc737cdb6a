package db

import (
	"crypto/sha3"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

// Table is the contents of the database.
type Table struct {
	Rows, ValueSize int64
	CompressesTo    float64 // zero for filler
}

// RandomDigits is how many begin each value. A hexadecimal digit holds half a byte, and the rest repeats.
func (t Table) RandomDigits() int64 {
	return min(t.ValueSize, int64(2*t.CompressesTo*float64(t.ValueSize)))
}

// Value is a later version of a row, of the same size and as compressible.
func (t Table) Value(id, version int64) string {
	word := fmt.Sprintf("%d.%d ", id, version)
	if t.CompressesTo == 0 {
		return strings.Repeat(word, int(t.ValueSize)/len(word)+1)[:t.ValueSize]
	}
	random := sha3.SumSHAKE128([]byte(word), int(t.RandomDigits()/2))
	digits := hex.EncodeToString(random)
	return digits + strings.Repeat("0", int(t.ValueSize)-len(digits))
}

// Use is what a trial does with the table.
type Use struct {
	QueryTime, WriteTime time.Duration
	Cores                int // statements at once; zero for no limit
	Writes               bool
}

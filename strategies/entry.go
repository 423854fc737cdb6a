package strategies

import (
	"encoding/binary"
	"time"
)

// Entry is a row as the cache holds it.
type Entry struct {
	Row
	Filled      time.Time
	Expires     time.Time     // zero for a row that is not cached
	RebuildTime time.Duration // how long its query took
	Written     bool          // a write put it there, and not a read
}

// An encoded entry is five 64-bit numbers, a flag byte and the value.
const headerSize = 5*8 + 1

const (
	absentFlag = 1 << iota
	writtenFlag
)

func (e Entry) encode() []byte {
	data := make([]byte, 0, headerSize+len(e.Value))
	for _, n := range [...]int64{e.ID, e.Version, e.Filled.UnixNano(), e.Expires.UnixNano(), int64(e.RebuildTime)} {
		data = binary.BigEndian.AppendUint64(data, uint64(n))
	}
	var flags byte
	if e.Absent {
		flags |= absentFlag
	}
	if e.Written {
		flags |= writtenFlag
	}
	return append(append(data, flags), e.Value...)
}

// ParseEntry reads the value of a row's key. It is false for a lease, which is shorter than any entry.
func ParseEntry(data string) (Entry, bool) {
	if len(data) < headerSize {
		return Entry{}, false
	}
	number := func(i int) int64 { return int64(binary.BigEndian.Uint64([]byte(data[8*i : 8*i+8]))) }
	return Entry{
		Row:         Row{ID: number(0), Version: number(1), Absent: data[headerSize-1]&absentFlag != 0, Value: data[headerSize:]},
		Filled:      time.Unix(0, number(2)),
		Expires:     time.Unix(0, number(3)),
		RebuildTime: time.Duration(number(4)),
		Written:     data[headerSize-1]&writtenFlag != 0,
	}, true
}

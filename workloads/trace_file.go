package workloads

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
)

// A trace's file is one of these lines, and then unsigned varints. The first is its period in microseconds.
//
// In the plain format, each request is the microseconds since the one before, and 2 × id + 1 for a write.
//
// The paged format goes on with the number of keyspaces, and the length and the bytes of each one's name. Each
// request is then the microseconds since the one before, the number of ids that it reads or 0 for a write of
// one, and for each id 16 × its row + the position of its keyspace.
const (
	plainMagic = "cachelab trace 1\n"
	pagedMagic = "cachelab trace 2\n"
)

// MaxPageKeys is the most ids that one request may read.
const MaxPageKeys = 1000

// maxMicroseconds is 35 years, so that no sum of times overflows.
const maxMicroseconds = 1 << 50

// AppendTraceHeader begins the file of a trace in which each request has one id, of one keyspace.
func AppendTraceHeader(file []byte, period time.Duration) []byte {
	return binary.AppendUvarint(append(file, plainMagic...), uint64(period.Microseconds()))
}

// AppendTraceRequest adds a request to it. The gap is whole microseconds.
func AppendTraceRequest(file []byte, gap time.Duration, id int64, op Op) []byte {
	packed := 2 * uint64(id)
	if op != Read {
		packed++
	}
	return binary.AppendUvarint(binary.AppendUvarint(file, uint64(gap.Microseconds())), packed)
}

// AppendPagedHeader begins the file of a trace that has batches or keyspaces. A sole keyspace needs no name.
func AppendPagedHeader(file []byte, period time.Duration, keyspaces []string) []byte {
	file = binary.AppendUvarint(append(file, pagedMagic...), uint64(period.Microseconds()))
	file = binary.AppendUvarint(file, uint64(len(keyspaces)))
	for _, name := range keyspaces {
		file = append(binary.AppendUvarint(file, uint64(len(name))), name...)
	}
	return file
}

// TraceKey is a row of the keyspace at the given position in a trace's header.
type TraceKey struct {
	Keyspace int
	Row      int64
}

// AppendPagedRequest adds a request to it. A write has one key. A read of several is one batch
// for each keyspace, and must have them in the order of the keyspaces.
func AppendPagedRequest(file []byte, gap time.Duration, keys []TraceKey, op Op) []byte {
	reads := len(keys)
	if op != Read {
		reads = 0
	}
	file = binary.AppendUvarint(file, uint64(gap.Microseconds()))
	file = binary.AppendUvarint(file, uint64(reads))
	for _, key := range keys {
		file = binary.AppendUvarint(file, uint64(key.Row)*rowid.MaxKeyspaces+uint64(key.Keyspace))
	}
	return file
}

var errDamaged = errors.New("is damaged; import the capture again")

// openTrace reads the header.
func openTrace(file []byte) (*Trace, error) {
	paged := bytes.HasPrefix(file, []byte(pagedMagic))
	if !paged && !bytes.HasPrefix(file, []byte(plainMagic)) {
		return nil, errors.New("is not a trace that this release's cachelab import wrote")
	}
	header := varints{rest: file[len(plainMagic):]}
	period := header.take(maxMicroseconds)
	t := &Trace{Period: time.Duration(period) * time.Microsecond, file: file, paged: paged, keyspaces: []string{""}}
	if paged {
		t.keyspaces = header.names()
	}
	if header.damaged || period == 0 {
		return nil, errDamaged
	}
	t.requests = header.rest
	return t, nil
}

// varints is the unread part of a file. Once it is damaged, it gives zeros.
type varints struct {
	rest    []byte
	damaged bool
}

func (v *varints) take(most uint64) uint64 {
	n, size := binary.Uvarint(v.rest)
	if size <= 0 || n > most {
		v.rest, v.damaged = nil, true
		return 0
	}
	v.rest = v.rest[size:]
	return n
}

func (v *varints) names() (names []string) {
	const maxName = 64
	for range v.take(rowid.MaxKeyspaces) {
		length := min(int(v.take(maxName)), len(v.rest))
		name := string(v.rest[:length])
		v.damaged = v.damaged || slices.Contains(names, name)
		names, v.rest = append(names, name), v.rest[length:]
	}
	v.damaged = v.damaged || len(names) > 1 && slices.Contains(names, "")
	return names
}

// cursor stands on one request of a trace.
type cursor struct {
	varints
	trace *Trace
	at    time.Duration
	keys  []TraceKey // which next overwrites
	op    Op
}

func (t *Trace) start() cursor { return cursor{varints: varints{rest: t.requests}, trace: t} }

// next is false at the end, and at damage.
func (c *cursor) next() bool {
	if len(c.rest) == 0 {
		return false
	}
	const maxRow = 1<<rowid.Bits - 1
	c.at += time.Duration(c.take(maxMicroseconds)) * time.Microsecond
	c.keys = c.keys[:0]
	if !c.trace.paged {
		packed := c.take(2 * maxRow)
		c.keys, c.op = append(c.keys, TraceKey{Row: int64(packed / 2)}), Op(packed%2)
		return !c.damaged
	}
	reads := c.take(MaxPageKeys)
	c.op = Read
	if reads == 0 {
		c.op = Write
	}
	for range max(1, reads) {
		packed := c.take(rowid.MaxKeyspaces * maxRow)
		c.keys = append(c.keys, TraceKey{Keyspace: int(packed % rowid.MaxKeyspaces), Row: int64(packed / rowid.MaxKeyspaces)})
	}
	return !c.damaged
}

// sound says whether the request lies within the period, and has rows of known keyspaces, in order.
func (c *cursor) sound() bool {
	for i, key := range c.keys {
		if key.Row < 1 || key.Keyspace >= len(c.trace.keyspaces) || i > 0 && key.Keyspace < c.keys[i-1].Keyspace {
			return false
		}
	}
	return c.at < c.trace.Period
}

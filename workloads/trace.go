package workloads

import (
	"bytes"
	"encoding/binary"
	"errors"
	"time"
)

// Trace is recorded traffic: when each request came, for which id, and whether it wrote.
//
// Its file is traceMagic and then unsigned varints: the period in microseconds and,
// for each request, the microseconds since the one before and 2 × id + 1 for a write.
type Trace struct {
	Period        time.Duration // after which it starts again
	Reads, Writes int64
	Keys          int64 // the highest id

	file, requests []byte
	peak           float64
}

const traceMagic = "cachelab trace 1\n"

// AppendTraceHeader begins the file of a trace.
func AppendTraceHeader(file []byte, period time.Duration) []byte {
	return binary.AppendUvarint(append(file, traceMagic...), uint64(period.Microseconds()))
}

// AppendTraceRequest adds a request to it. The gap is whole microseconds.
func AppendTraceRequest(file []byte, gap time.Duration, id int64, op Op) []byte {
	packed := 2 * uint64(id)
	if op != Read {
		packed++
	}
	return binary.AppendUvarint(binary.AppendUvarint(file, uint64(gap.Microseconds())), packed)
}

// ParseTrace checks the whole file, and keeps it.
func ParseTrace(file []byte) (*Trace, error) {
	body, ok := bytes.CutPrefix(file, []byte(traceMagic))
	if !ok {
		return nil, errors.New("is not a trace that this release's cachelab import wrote")
	}
	damaged := errors.New("is damaged; import the capture again")
	period, size := binary.Uvarint(body)
	if size <= 0 || period == 0 || period > maxMicroseconds {
		return nil, damaged
	}
	t := &Trace{Period: time.Duration(period) * time.Microsecond, file: file, requests: body[size:]}
	for c := (cursor{rest: t.requests}); len(c.rest) > 0; {
		if !c.next() || c.id < 1 || c.at >= t.Period {
			return nil, damaged
		}
		if t.Keys = max(t.Keys, c.id); c.op == Read {
			t.Reads++
		} else {
			t.Writes++
		}
	}
	if t.Keys == 0 {
		return nil, damaged
	}
	t.peak = t.peakRate()
	return t, nil
}

// maxMicroseconds is 35 years, so that no sum of times overflows.
const maxMicroseconds = 1 << 50

// Bytes is the file.
func (t *Trace) Bytes() []byte { return t.file }

// peakRate is that of the busiest second, or of the whole if that is higher.
func (t *Trace) peakRate() float64 {
	var second time.Duration
	var count, most float64
	for c := (cursor{rest: t.requests}); c.next(); most = max(most, count) {
		if c.at/time.Second != second {
			second, count = c.at/time.Second, 0
		}
		count++
	}
	return max(most, float64(t.Reads+t.Writes)/t.Period.Seconds())
}

// ReadsByID counts the reads of each id in one lap, and is indexed by id.
func (t *Trace) ReadsByID() []uint32 {
	reads := make([]uint32, t.Keys+1)
	for c := (cursor{rest: t.requests}); c.next(); {
		if c.op == Read {
			reads[c.id]++
		}
	}
	return reads
}

// cursor stands on one request of a trace.
type cursor struct {
	rest []byte
	at   time.Duration
	id   int64
	op   Op
}

// next is false at the end, and at damage.
func (c *cursor) next() bool {
	gap, gapSize := binary.Uvarint(c.rest)
	if gapSize <= 0 || gap > maxMicroseconds {
		return false
	}
	packed, size := binary.Uvarint(c.rest[gapSize:])
	if size <= 0 {
		return false
	}
	*c = cursor{c.rest[gapSize+size:], c.at + time.Duration(gap)*time.Microsecond, int64(packed / 2), Op(packed % 2)}
	return true
}

// replay goes round a trace for ever.
type replay struct {
	cursor
	trace *Trace
	laps  float64
}

// advance returns the second of the next request, at the trace's own speed.
func (r *replay) advance() float64 {
	if !r.next() {
		r.cursor, r.laps = cursor{rest: r.trace.requests}, r.laps+1
		r.next()
	}
	return r.laps*r.trace.Period.Seconds() + r.at.Seconds()
}

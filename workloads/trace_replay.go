package workloads

import (
	"cmp"

	"github.com/cachelab/cachelab/internal/rowid"
)

// replay goes round a trace for ever.
type replay struct {
	cursor
	laps      float64
	positions []int // of the trace's keyspaces among the traffic's
}

func (t Traffic) newReplay(stream Stream) *replay {
	r := &replay{cursor: stream.Keys.Trace.start()}
	for _, name := range r.trace.keyspaces {
		r.positions = append(r.positions, t.Position(cmp.Or(name, stream.Keyspace)))
	}
	return r
}

// advance returns the second of the next request, at the trace's own speed.
func (r *replay) advance() float64 {
	if !r.next() {
		r.cursor, r.laps = r.trace.start(), r.laps+1
		r.next()
	}
	return r.laps*r.trace.Period.Seconds() + r.at.Seconds()
}

// fill gives an arrival the operation and the ids of the request on which it stands.
func (r *replay) fill(arrival *Arrival) {
	idOf := func(key TraceKey) int64 { return rowid.Of(r.positions[key.Keyspace], key.Row) }
	arrival.ID, arrival.Op = idOf(r.keys[0]), r.op
	if len(r.keys) == 1 {
		return
	}
	arrival.More, arrival.Batches = make([]int64, len(r.keys)-1), make([]int, len(r.keys))
	for i, key := range r.keys[1:] {
		arrival.More[i] = idOf(key)
	}
	for i, key := range r.keys {
		arrival.Batches[i] = key.Keyspace + 1
	}
}

package workloads

import (
	"cmp"
	"math"
)

// way is how a request of a trace uses its keys.
type way int

const (
	alone way = iota
	batched
	written
	ways
)

func (c *cursor) way() way {
	switch {
	case c.op != Read:
		return written
	case len(c.keys) > 1:
		return batched
	}
	return alone
}

// Recorded is what one lap of a trace asks of one keyspace in one way: by single reads, by batches or by writes.
type Recorded struct {
	Requests, Keys int64
	BySize         []int64 // counts the requests by how many keys of the keyspace they have

	trace *Trace
	rows  int64 // the highest that the trace has in the keyspace
	byRow []uint32
}

func (r *Recorded) add(size int) {
	for len(r.BySize) <= size {
		r.BySize = append(r.BySize, 0)
	}
	r.BySize[size]++
	r.Requests++
	r.Keys += int64(size)
}

// ByRow counts how often each row is asked for, and is empty if none is. Do not change it.
func (r *Recorded) ByRow() []uint32 {
	// This waits for a caller, who by then has checked that the rows are few enough to count.
	r.trace.rowsCounted.Do(r.trace.countRows)
	return r.byRow
}

func (t *Trace) countRows() {
	for c := t.start(); c.next(); {
		for _, key := range c.keys {
			use := &t.uses[key.Keyspace][c.way()]
			if use.byRow == nil {
				use.byRow = make([]uint32, use.rows+1)
			}
			use.byRow[key.Row]++
		}
	}
}

// Laps is how many times a second the stream plays its whole trace.
func (s Stream) Laps() float64 { return s.Keys.speed() / s.Keys.Trace.Period.Seconds() }

// tracedPart has the mean number of keys as its Count.
func (s Stream) tracedPart(keyspace int, way way) Part {
	trace := s.Keys.Trace
	use := &trace.uses[keyspace][way]
	part := Part{Keyspace: cmp.Or(trace.keyspaces[keyspace], s.Keyspace), Count: 1, Load: Each, HitRatio: s.HitRatio, Keys: s.Keys, Recorded: use}
	if way == batched {
		part.Load, part.Count = Batch, int(math.Round(float64(use.Keys)/float64(use.Requests)))
	}
	return part
}

// tracedReads has a part for every keyspace, even one that is only written, so that all of the trace's rows are in reach.
func (s Stream) tracedReads() (parts []Part) {
	for keyspace, uses := range s.Keys.Trace.uses {
		if uses[alone].Requests > 0 || uses[batched].Requests == 0 {
			parts = append(parts, s.tracedPart(keyspace, alone))
		}
		if uses[batched].Requests > 0 {
			parts = append(parts, s.tracedPart(keyspace, batched))
		}
	}
	return parts
}

func (s Stream) tracedWrites() (parts []Part) {
	for keyspace, uses := range s.Keys.Trace.uses {
		if uses[written].Requests > 0 {
			parts = append(parts, s.tracedPart(keyspace, written))
		}
	}
	return parts
}

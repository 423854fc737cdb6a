package workloads

import (
	"cmp"
	"slices"
)

// Ways to load the keys of a Part.
const (
	Each  = "each"  // a GET for each key, and a query for each miss
	Batch = "batch" // one MGET, and one query for the misses
)

// Part is what each request of a stream reads of one keyspace.
type Part struct {
	Keyspace string `yaml:"keyspace,omitempty"` // may be empty if there is only one
	Count    int    `yaml:"count" range:"1..1000"`
	Load     string `yaml:"load" oneof:"each batch"`
	// HitRatio is for each key. A scenario turns it into Keys.Count and Cold.
	HitRatio float64 `yaml:"hit_ratio,omitempty" unit:"share" range:"0.01%..99.9999%"`
	Keys     Keys    `yaml:"keys"`
	Cold     Cold    `yaml:"-"`
	// Recorded is nil unless the part is of a trace.
	Recorded *Recorded `yaml:"-"`
}

// Cold is a share of reads that ask for rows which no cache holds, as if they had been evicted.
// They take so many Rows in turn, from the one after After.
type Cold struct {
	Share       float64
	After, Rows int64
}

// Keyspace is one kind of key.
type Keyspace struct {
	Name string
	Rows int64 // its rows 1..Rows exist
}

// Parts is what one read of the stream asks for, in order. A stream with no Reads has one part.
// The parts of a trace are its kinds of read, and each request has only some of them.
func (s Stream) Parts() []Part {
	if len(s.Reads) > 0 {
		return s.Reads
	}
	if s.Keys.Trace != nil {
		return s.tracedReads()
	}
	part := Part{Keyspace: s.Keyspace, Count: max(1, s.Keys.PerRequest), Load: Each, HitRatio: s.HitRatio, Keys: s.Keys}
	return []Part{part}
}

// Written is what the stream's changes go to: one part, or for a trace one for each keyspace that it writes.
func (s Stream) Written() []Part {
	switch {
	case s.Keys.Trace != nil:
		return s.tracedWrites()
	case s.Changes() > 0:
		return []Part{{Keyspace: s.Keyspace, Count: 1, Load: Each, Keys: s.Keys}}
	}
	return nil
}

// Position is that of the named keyspace, and 0 if the traffic names none.
func (t Traffic) Position(keyspace string) int {
	return max(0, slices.IndexFunc(t.Keyspaces, func(k Keyspace) bool { return k.Name == keyspace }))
}

func (t Traffic) rowsIn(keyspace string) int64 {
	if len(t.Keyspaces) == 0 {
		return t.Rows
	}
	return t.Keyspaces[t.Position(keyspace)].Rows
}

// RowsOf is how many of its keyspace's rows a part can ask for, from the first on, without its cold ones.
func (t Traffic) RowsOf(part Part) int64 {
	switch {
	case part.Keys.Pattern == Absent:
		return 0
	case part.Recorded != nil:
		return part.Recorded.rows
	case part.Keys.Trace != nil:
		return part.Keys.Trace.Keys
	}
	return cmp.Or(part.Keys.Count, t.rowsIn(part.Keyspace))
}

// ReachOf is the highest row of a keyspace that the traffic can expect to find cached.
func (t Traffic) ReachOf(keyspace int) (reach int64) {
	for _, s := range t.Streams {
		// With keyspaces, a stream that only writes may cover far more rows than anyone reads.
		if len(t.Keyspaces) > 0 && s.Changes() >= 1 {
			continue
		}
		for _, part := range s.Parts() {
			if t.Position(part.Keyspace) == keyspace {
				reach = max(reach, t.RowsOf(part))
			}
		}
	}
	return reach
}

// batchesOf numbers each key of a request by its batch, from 1. It is nil if there is none.
func batchesOf(parts []Part) (batches []int) {
	if !slices.ContainsFunc(parts, func(p Part) bool { return p.Load == Batch }) {
		return nil
	}
	for i, part := range parts {
		number := 0
		if part.Load == Batch {
			number = i + 1
		}
		batches = append(batches, slices.Repeat([]int{number}, part.Count)...)
	}
	return batches
}

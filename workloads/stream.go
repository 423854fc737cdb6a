// Package workloads decides who asks for what, and when. It is pure and
// seeded: the same traffic and seed always give the same arrivals, whatever the
// system under test does with them.
//
// The names meant for use are [Traffic], made of each [Stream] with its [Rate] and [Keys],
// and [NewSchedule], which turns it into one [Arrival] after another. [ParseTrace] reads a trace to replay.
package workloads

import (
	"cmp"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Arrival processes.
const (
	Poisson  = "poisson"
	Constant = "constant"
)

// Key patterns.
const (
	Zipf    = "zipf"
	Uniform = "uniform"
	Scan    = "scan"
	Absent  = "absent"
	Traced  = "trace"
)

// Kinds of absent id.
const (
	Plausible = "plausible"
	Malformed = "malformed"
)

// Stream is one population of callers.
type Stream struct {
	Name     string        `yaml:"name"`
	Start    time.Duration `yaml:"start,omitempty" range:"0s..1h"`
	Stop     time.Duration `yaml:"stop,omitempty" range:"1ms..1h"` // zero: never
	Rate     Rate          `yaml:"rate,omitempty"`                 // none for a trace
	Arrivals string        `yaml:"arrivals" oneof:"poisson constant"`
	Keys     Keys          `yaml:"keys"`
	// Writes, Inserts and Deletes are shares of its requests, and the rest are reads.
	Writes  float64 `yaml:"writes,omitempty" unit:"share" range:"0%..100%"`
	Inserts float64 `yaml:"inserts,omitempty" unit:"share" range:"0%..100%"`
	Deletes float64 `yaml:"deletes,omitempty" unit:"share" range:"0%..100%"`
	// Timeout is for callers who give up before the app does. Zero: the app's.
	Timeout time.Duration `yaml:"timeout,omitempty" range:"1ms..10m"`

	// Keyspace is that of its Keys, and may be empty if there is only one. HitRatio is as a Part's.
	Keyspace string  `yaml:"keyspace,omitempty"`
	HitRatio float64 `yaml:"hit_ratio,omitempty" unit:"share" range:"0.01%..99.9999%"`
	// Reads makes each read a page, which asks for all of these. Keyspace and Keys are then for the writes.
	Reads []Part `yaml:"reads,omitempty"`
}

// Changes is the share of a stream's requests that are not reads.
func (s Stream) Changes() float64 { return s.Writes + s.Inserts + s.Deletes }

// PeakRate is an upper bound on its requests per second.
func (s Stream) PeakRate() float64 {
	if s.Keys.Trace != nil {
		return s.Keys.Trace.peak * s.Keys.speed()
	}
	return s.Rate.Peak()
}

func (k Keys) speed() float64 { return cmp.Or(k.Speed, 1) }

// Keys says which ids a stream asks for. Ids count from 1 in order of popularity.
type Keys struct {
	Pattern string `yaml:"pattern" oneof:"zipf uniform scan absent trace"`
	// Count is the number of distinct ids. Zero means every row or, for absent
	// ids, that none is ever repeated.
	Count int64 `yaml:"count,omitempty" range:"1..10000000000" scale:"yes"`
	// PerRequest is how many ids each read asks for, drawn one by one. Zero means one.
	PerRequest int     `yaml:"per_request,omitempty" range:"1..1000"`
	Skew       float64 `yaml:"skew" range:"0..100"`
	IDs        string  `yaml:"ids" oneof:"plausible malformed"`
	// File names the Trace, which gives the times and operations too. Speed zero means 1.
	File  string  `yaml:"file,omitempty"`
	Speed float64 `yaml:"speed,omitempty" range:"0.0001..10000"`
	Trace *Trace  `yaml:"-"`
	// Stride is how many of production's rows each stands for, in a scenario whose fleet was shrunk. Zero means one.
	Stride float64 `yaml:"-"`
}

// Traffic is every stream of a scenario, and the table that they read.
type Traffic struct {
	Streams []Stream
	Rows    int64 // ids 1..Rows exist
	MaxID   int64 // ids 1..MaxID are well formed
	// Keyspaces may be empty if there is one. Rows is that of the first, whose ids are the numbers of its rows.
	Keyspaces []Keyspace
}

// Reach is the highest existing id that the traffic can ask for, in the first keyspace.
func (t Traffic) Reach() int64 { return t.ReachOf(0) }

// Writes says whether any stream changes the table.
func (t Traffic) Writes() bool {
	return slices.ContainsFunc(t.Streams, func(s Stream) bool { return s.Changes() > 0 || s.Keys.Trace != nil && s.Keys.Trace.Writes > 0 })
}

// PeakRate is an upper bound on the requests per second at any moment.
func (t Traffic) PeakRate() float64 {
	var peak float64
	for _, s := range t.Streams {
		peak += s.PeakRate()
	}
	return peak
}

// AbsentRoom is how many absent ids each stream has to itself.
func (t Traffic) AbsentRoom() int64 {
	rows := t.Rows
	for _, keyspace := range t.Keyspaces {
		rows = max(rows, keyspace.Rows)
	}
	return (t.MaxID - rows) / int64(len(t.Streams))
}

// OpeningRates returns a function that gives the reads per second of an
// existing id at 0s, which is what a steady state before 0s depends on.
func (t Traffic) OpeningRates() func(id int64) float64 {
	type reader struct {
		keyspace int
		rows     int64
		rate     func(row int64) float64
	}
	var readers []reader
	for _, s := range t.Streams {
		for _, part := range s.Parts() {
			if rows := t.RowsOf(part); s.Start == 0 && rows > 0 && s.Changes() < 1 && (part.Recorded == nil || part.Recorded.Keys > 0) {
				readers = append(readers, reader{t.Position(part.Keyspace), rows, s.openingRate(part, rows)})
			}
		}
	}
	return func(id int64) (rate float64) {
		for _, r := range readers {
			if r.keyspace == rowid.Keyspace(id) && rowid.Row(id) <= r.rows {
				rate += r.rate(rowid.Row(id))
			}
		}
		return rate
	}
}

func (s Stream) openingRate(part Part, rows int64) func(row int64) float64 {
	if part.Recorded != nil {
		laps, reads := s.Laps(), part.Recorded.ByRow()
		return func(row int64) float64 { return laps * float64(reads[row]) }
	}
	rate := s.Rate.At(0) * (1 - s.Changes()) * float64(part.Count) * (1 - part.Cold.Share)
	if part.Keys.Pattern != Zipf {
		return func(int64) float64 { return rate * (1 / float64(rows)) }
	}
	popularity := zipfOf(rows, part.Keys)
	return func(row int64) float64 { return rate * popularity.share(row) }
}

package workloads

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Arrival is one scheduled request.
type Arrival struct {
	At     time.Duration // since the trial's 0s
	Stream int           // position in Traffic.Streams
	ID     int64
	More   []int64 // the further ids of a read that asks for several
	Op     Op
	Route  uint32 // a uniform draw that picks the app instance, as a load balancer would
	// Batches has a number for ID and for each of More, or is nil. Those that share one above zero are
	// a batch. Arrivals share the slice, so do not change it.
	Batches []int
}

// Op is what a request does.
type Op int

// The operations.
const (
	Read  Op = iota
	Write    // an update or an insert: it leaves a row, whether or not there was one
	Delete
)

// Schedule yields the arrivals of all streams in time order, one at a time, so
// its memory does not depend on how long it runs. It is not safe for concurrent use.
type Schedule struct {
	sources []*source
}

type source struct {
	Stream
	random  *rand.Rand
	pick    func() int64   // the id of a write, or the first of a read that has no Reads
	picks   []func() int64 // for each id of a read
	batches []int
	replay  *replay // nil unless it plays a trace
	fresh   int64   // the next id that it will insert
	due     float64 // second of the next arrival; +Inf when there is none
}

// NewSchedule starts the traffic at 0s.
func NewSchedule(traffic Traffic, seed int64) *Schedule {
	s := &Schedule{}
	for i, stream := range traffic.Streams {
		// Seeding by name keeps a stream's timing when others are added around it.
		name := fnv.New64a()
		name.Write([]byte(stream.Name))
		random := rand.New(rand.NewPCG(uint64(seed), name.Sum64()))
		src := traffic.newSource(i, random)
		src.restart(0)
		s.sources = append(s.sources, src)
	}
	return s
}

func (t Traffic) newSource(position int, random *rand.Rand) *source {
	stream := t.Streams[position]
	if stream.Keys.Trace != nil {
		pick := t.picker(position, stream.Parts()[0], random) // for after SetRate
		return &source{Stream: stream, random: random, pick: pick, picks: []func() int64{pick}, replay: t.newReplay(stream)}
	}
	src := &source{
		Stream: stream, random: random, batches: batchesOf(stream.Parts()),
		fresh: rowid.Of(t.Position(stream.Keyspace), t.firstAbsent(position, stream.Keyspace)),
	}
	for _, part := range stream.Parts() {
		src.picks = append(src.picks, slices.Repeat([]func() int64{t.picker(position, part, random)}, part.Count)...)
	}
	switch {
	case len(stream.Reads) == 0:
		src.pick = src.picks[0]
	case stream.Changes() > 0:
		src.pick = t.picker(position, Part{Keyspace: stream.Keyspace, Keys: stream.Keys}, random)
	default:
		src.pick = func() int64 { return 0 }
	}
	return src
}

// Due returns the time of the next arrival, or false if none is coming.
func (s *Schedule) Due() (time.Duration, bool) {
	due := s.sources[s.soonest()].due
	if due > maxSeconds {
		return 0, false
	}
	return seconds(due), true
}

// Next takes the arrival that Due announced.
func (s *Schedule) Next() Arrival {
	i := s.soonest()
	src := s.sources[i]
	arrival := Arrival{At: seconds(src.due), Stream: i, ID: src.pick(), Route: src.random.Uint32()}
	if src.replay != nil {
		src.replay.fill(&arrival)
	} else if src.Changes() > 0 {
		src.drawOp(&arrival)
	}
	if arrival.Op == Read && src.replay == nil {
		src.drawRead(&arrival)
	}
	src.advance(src.due, 1)
	return arrival
}

func (src *source) drawRead(arrival *Arrival) {
	if len(src.Reads) > 0 {
		arrival.ID = src.picks[0]()
	}
	if len(src.picks) == 1 {
		return
	}
	arrival.More, arrival.Batches = make([]int64, len(src.picks)-1), src.batches
	for i, pick := range src.picks[1:] {
		arrival.More[i] = pick()
	}
}

// drawOp has a stream of absent ids insert the ids that it reads, and any other insert new ones.
func (src *source) drawOp(arrival *Arrival) {
	switch draw := src.random.Float64(); {
	case draw < src.Inserts && src.Keys.Pattern != Absent:
		arrival.Op, arrival.ID = Write, src.fresh
		src.fresh++
	case draw < src.Inserts+src.Writes:
		arrival.Op = Write
	case draw < src.Changes():
		arrival.Op = Delete
	}
}

// SetRate gives a stream a steady rate from the given moment on. One that replayed a trace then reads
// the ids of its first keyspace evenly.
func (s *Schedule) SetRate(stream int, from time.Duration, perSecond float64) {
	s.sources[stream].Rate, s.sources[stream].replay = Steady(perSecond), nil
	s.sources[stream].restart(from)
}

func (s *Schedule) soonest() int {
	best := 0
	for i, src := range s.sources {
		if src.due < s.sources[best].due {
			best = i
		}
	}
	return best
}

// restart begins half a step in, so that rounding cannot move an evenly paced
// arrival across the edge of a bucket or of the run.
func (src *source) restart(from time.Duration) {
	src.advance(max(from, src.Start).Seconds(), 0.5)
}

func (src *source) advance(from, step float64) {
	if src.Arrivals != Constant {
		step = src.random.ExpFloat64()
	}
	if src.replay != nil {
		src.due = src.Start.Seconds() + src.replay.advance()/src.Keys.speed()
	} else {
		src.due = src.Rate.after(from, step)
	}
	if src.Stop > 0 && src.due >= src.Stop.Seconds() {
		src.due = math.Inf(1)
	}
}

// maxSeconds is the longest time that a Duration holds.
const maxSeconds = float64(math.MaxInt64 / time.Second)

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

package checker

import (
	"math"
	"slices"
	"time"

	"github.com/cachelab/cachelab/record"
)

// history is what must be remembered of one id.
type history struct {
	issued     int64 // the highest version, whatever became of it
	floor      int64 // the highest that was acknowledged
	lastAbsent int64 // the highest that is no row
	saved      int64 // the highest that the database is known to have

	acks    []ack      // some of those that raised the floor, in order
	unsaved [][2]int64 // runs of acknowledged versions above saved, first to last
}

type ack struct {
	version int64
	at      time.Duration
	since   time.Duration // of the earliest forgotten one that it stands in for, or its own
	cited   time.Duration // when a stale read last needed it
	steps   *Trace
}

func (h *history) judge(id, floor int64, held Copy) record.Outcome {
	switch {
	case held.ID != id, held.Absent && h.lastAbsent < floor:
		return record.Wrong
	case held.Absent:
		return record.OK
	case held.Version < 1, held.Version > h.issued, held.Version == h.lastAbsent:
		return record.Wrong // no write made this row
	case held.Version < floor:
		return record.Stale
	}
	return record.OK
}

func (h *history) acknowledge(a ack) {
	if last := len(h.unsaved) - 1; last >= 0 && h.unsaved[last][1] == a.version-1 {
		h.unsaved[last][1]++
	} else if a.version > h.saved {
		h.unsaved = append(h.unsaved, [2]int64{a.version, a.version})
	}
	if a.version > h.floor {
		h.floor, h.acks = a.version, append(h.acks, a)
		h.thin(a.at)
	}
}

const maxAcks = 64

// thin forgets the acknowledgement that matters least: the one that the next
// follows soonest, for its age. The next then stands in for it, so a staleness
// can be understated by that gap, and is never overstated. Being cited counts as
// being new, which keeps the staleness of a copy that is still being read exact.
func (h *history) thin(now time.Duration) {
	if len(h.acks) <= maxAcks {
		return
	}
	least, lowest := 0, math.Inf(1)
	for i, a := range h.acks[:len(h.acks)-1] {
		if cost := float64(h.acks[i+1].at-a.since) / float64(1+max(0, now-max(a.at, a.cited))); cost < lowest {
			least, lowest = i, cost
		}
	}
	h.acks[least+1].since = h.acks[least].since
	h.acks = slices.Delete(h.acks, least, least+1)
}

// firstAfter finds the acknowledgement that put a version out of date for a read. It is zero if none did.
func (h *history) firstAfter(version int64, read Read) ack {
	i := slices.IndexFunc(h.acks, func(a ack) bool { return a.version > version })
	if i < 0 || version >= read.floor {
		return ack{}
	}
	h.acks[i].cited = read.Began
	return h.acks[i]
}

func (h *history) save(version int64) {
	h.saved = max(h.saved, version)
	h.unsaved = slices.DeleteFunc(h.unsaved, func(run [2]int64) bool { return run[1] <= h.saved })
}

// lost does not count a write that a later one has replaced in the database.
func (h *history) lost(stored int64) (lost int64) {
	for _, run := range h.unsaved {
		lost += max(0, run[1]-max(run[0]-1, stored))
	}
	if stored < h.floor {
		return max(lost, 1) // also if the database has lost what it once had
	}
	return lost
}

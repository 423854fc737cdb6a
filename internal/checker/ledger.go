package checker

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/record"
)

// Ledger is the truth of one trial. Its times count from the trial's 0s.
type Ledger struct {
	keyspaces []Keyspace

	mu        sync.Mutex
	written   map[int64]*history
	anomalies []anomaly
}

// Keyspace is one kind of key. Its rows 1..Rows begin at version 1, and the others absent at version 0.
type Keyspace struct {
	Name        string
	Rows        int64
	OnlyInRedis bool
}

// NewLedger starts from the keyspaces as they first are.
func NewLedger(keyspaces ...Keyspace) *Ledger {
	return &Ledger{keyspaces: keyspaces, written: map[int64]*history{}}
}

func (l *Ledger) keyspaceOf(id int64) Keyspace { return l.keyspaces[rowid.Keyspace(id)] }

// of returns the history of an id, which is kept only if it is about to be written.
func (l *Ledger) of(id int64) *history {
	if h := l.written[id]; h != nil {
		return h
	}
	if row := rowid.Row(id); 1 <= row && row <= l.keyspaceOf(id).Rows {
		return &history{issued: 1, floor: 1, saved: 1}
	}
	return &history{}
}

// Issue gives a write its version, before anyone can see it. From then on the
// version is a right answer; only its acknowledgement makes older ones stale.
func (l *Ledger) Issue(id int64, absent bool) (version int64, existed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.of(id)
	l.written[id], existed = h, h.lastAbsent < h.issued
	if h.issued++; absent {
		h.lastAbsent = h.issued
	}
	return h.issued, existed
}

// Saved notes that the database has a version.
func (l *Ledger) Saved(id, version int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.of(id).save(version)
}

// Acknowledge notes that a write's caller has been told of its success.
func (l *Ledger) Acknowledge(id, version int64, at time.Duration, steps *Trace) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.of(id).acknowledge(ack{version: version, at: at, since: at, steps: steps})
}

// SurelyExists says whether every version from the floor on is a row.
func (l *Ledger) SurelyExists(id int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.of(id)
	return h.lastAbsent < h.floor
}

// Read is a read that has begun.
type Read struct {
	ID       int64
	Instance int
	Began    time.Duration
	floor    int64
}

// Begin fixes a read's floor: the highest version that has been acknowledged.
func (l *Ledger) Begin(id int64, instance int, now time.Duration) Read {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Read{ID: id, Instance: instance, Began: now, floor: l.of(id).floor}
}

// Copy is a row, or "not found", as an answer or a cache has it.
type Copy struct {
	ID, Version int64
	Absent      bool
}

// Answer is how a read ended.
type Answer struct {
	Copy
	At     time.Duration
	Source string
	Origin []record.Step // how the copy came to be
}

// Right is Judge's answer in the usual case, and needs no Answer to be made.
func (l *Ledger) Right(read Read, held Copy) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.of(read.ID).judge(read.ID, read.floor, held) == record.OK
}

// Judge also says for how long a stale answer had been out of date when its read began.
func (l *Ledger) Judge(read Read, answer Answer) (outcome record.Outcome, staleness time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.of(read.ID)
	if outcome = h.judge(read.ID, read.floor, answer.Copy); outcome == record.OK {
		return outcome, 0
	}
	// A false "not found" was outdated by the write after the last delete before its floor.
	since := answer.Version
	if answer.Absent {
		since = h.lastAbsent
	}
	cause := h.firstAfter(since, read)
	if outcome == record.Stale {
		staleness = max(0, read.Began-cause.at)
	}
	l.keepAnomaly(outcome, read, answer, h, cause)
	return outcome, staleness
}

// OutOfDate says whether a read that began now would be stale or wrong to answer with the copy.
func (l *Ledger) OutOfDate(id int64, held Copy) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.of(id)
	return h.judge(id, h.floor, held) != record.OK
}

// Written lists the ids for which a version has been issued.
func (l *Ledger) Written() []int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Sorted(maps.Keys(l.written))
}

// Lost counts the acknowledged writes of an id that are later than the version that the database has.
func (l *Ledger) Lost(id, stored int64) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.of(id).lost(stored)
}

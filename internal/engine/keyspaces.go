package engine

import (
	"context"
	"time"

	"github.com/cachelab/cachelab/record"
)

// CountKeyspaces has the recorder count keys and connection time for so many keyspaces. Call it before Start.
func (r *Recorder) CountKeyspaces(keyspaces int) { r.keyspaces = keyspaces }

// CountsKeys says whether Lookups has any use.
func (r *Recorder) CountsKeys() bool { return r.keyspaces > 0 }

func (r *Recorder) tallyOf(b *openBucket, keyspace int) *record.KeyspaceTally {
	if b.Keyspaces == nil {
		b.Keyspaces = make([]record.KeyspaceTally, r.keyspaces)
	}
	return &b.Keyspaces[keyspace]
}

// Lookups counts the keys that the request whose context this is has read, by keyspace.
func (r *Recorder) Lookups(ctx context.Context, byKeyspace []record.Lookups) {
	stream, isRequest := StreamOf(ctx)
	r.note(func(b *openBucket) {
		for keyspace, read := range byKeyspace[:r.keyspaces] {
			addLookups(&r.tallyOf(b, keyspace).Lookups, read)
			if isRequest {
				addLookups(&b.Streams[stream].Lookups, read)
			}
		}
	})
}

func addLookups(to *record.Lookups, more record.Lookups) {
	to.Keys += more.Keys
	to.KeyHits += more.KeyHits
}

// WriteIn counts a statement that writes, and the connection time that it asks of the server which takes the loads.
func (r *Recorder) WriteIn(keyspace int, work time.Duration) {
	r.note(func(b *openBucket) {
		b.DBWrites++
		if r.keyspaces > 0 {
			b.WriteWork += work
			r.tallyOf(b, keyspace).Writes++
		}
	})
}

func (r *Recorder) addBadRows(b *openBucket, result Result) {
	if r.keyspaces == 0 || result.BadRows == nil || !result.Outcome.Answered() {
		return
	}
	for keyspace, bad := range result.BadRows[:r.keyspaces] {
		tally := r.tallyOf(b, keyspace)
		tally.Stale += bad.Stale
		tally.Wrong += bad.Wrong
	}
}

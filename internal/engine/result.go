package engine

import (
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/record"
)

// Result is what a target made of a request. The engine overrules an answer that is late.
type Result struct {
	Outcome    record.Outcome
	Hit        bool          // its first lookup found an entry in a cache
	Expired    bool          // and that entry was past its TTL
	Staleness  time.Duration // for how long a stale answer had been out of date
	Unchecked  bool          // it is OK only for want of a version to judge
	NewEpisode bool          // it is the first stale or wrong answer from its copy of the row
	BadRows    *BadRows      // nil if none was stale or wrong
}

// BadRows counts the stale and wrong rows of an answer, by keyspace.
type BadRows [rowid.MaxKeyspaces]struct{ Stale, Wrong int64 }

// NoteRow counts one row of the answer, if it was bad.
func (r *Result) NoteRow(id int64, outcome record.Outcome) {
	if outcome != record.Stale && outcome != record.Wrong {
		return
	}
	if r.BadRows == nil {
		r.BadRows = new(BadRows)
	}
	if counts := &r.BadRows[rowid.Keyspace(id)]; outcome == record.Stale {
		counts.Stale++
	} else {
		counts.Wrong++
	}
}

func (r Result) addTo(tally *record.Tally) {
	tally.Outcomes[r.Outcome]++
	if r.Hit {
		tally.Hits++
	}
	if !r.Outcome.Answered() {
		return
	}
	tally.Staleness = max(tally.Staleness, r.Staleness)
	if r.Expired {
		tally.ExpiredHits++
	}
	if r.Unchecked {
		tally.Unchecked++
	}
	if r.NewEpisode && r.Outcome == record.Stale {
		tally.StaleEpisodes++
	}
	if r.NewEpisode && r.Outcome == record.Wrong {
		tally.WrongEpisodes++
	}
}

package strategies

import (
	"context"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Validate answers "not found" for ids that no row could ever have.
//
// The problem: malformed ids miss the cache every time and reach the database.
// The mechanism: check the id's form before any lookup.
// The price: almost none, but it stops only malformed ids. A well-formed id that has no row goes
// straight through.
type Validate struct{}

// Install implements Layer.
func (Validate) Install(p *Path) {
	malformed := func(id int64) bool { return rowid.Row(id) < 1 || rowid.Row(id) > p.MaxID }
	p.answerInFront(malformed)
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if malformed(req.ID) {
			return filteredOut(req.ID), nil
		}
		return next(ctx, req)
	}
}

func filteredOut(id int64) Answer {
	return Answer{Entry: Entry{Row: Row{ID: id, Absent: true}}, Source: FromFilter}
}

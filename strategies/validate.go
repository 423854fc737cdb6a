package strategies

import "context"

// Validate answers "not found" for ids that no row could ever have.
//
// The problem: nonsense ids miss the cache every time and reach the database.
// The mechanism: check the id's form before any lookup.
// The price: next to none, but it stops only nonsense. An id that is well
// formed and absent goes straight through.
type Validate struct{}

// Install implements Layer.
func (Validate) Install(p *Path) {
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if req.ID < 1 || req.ID > p.MaxID {
			return filteredOut(req.ID), nil
		}
		return next(ctx, req)
	}
}

func filteredOut(id int64) Answer {
	return Answer{Entry: Entry{Row: Row{ID: id, Absent: true}}, Source: FromFilter}
}

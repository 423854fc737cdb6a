package strategies

import "context"

// DeleteFirst deletes the cached row, then updates the database.
//
// The problem: a delete that fails after the update leaves the old row.
// The mechanism: delete first, so that a failure there can still stop the write.
// The price: the delete itself sends readers to the database, and one who gets
// there before the commit puts the old row back, however quick its load:
//
//	writer: DEL, store v2 .................. done
//	reader:      miss, load v1, SET v1
type DeleteFirst struct{}

// Install implements Layer.
func (DeleteFirst) Install(p *Path) {
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		if err := p.tolerate(p.Invalidate(ctx, change.ID)); err != nil {
			return Stored{}, err
		}
		return p.Database.Store(ctx, change)
	}
}

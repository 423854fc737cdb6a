package strategies

import "context"

// DeleteFirst deletes the cached row, then updates the database.
//
// The problem: if a delete fails after the update, the old row stays in the cache.
// The mechanism: delete first, so that a failed delete can still stop the write.
// The price: the delete sends readers to the database. A reader that gets there before the commit
// puts the old row back in the cache, however fast its query is:
//
//	writer: DEL, store v2 ................... done
//	reader:      miss, query v1, SET v1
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

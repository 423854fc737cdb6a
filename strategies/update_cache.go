package strategies

import "context"

// UpdateCache updates the database, then stores the new row in the cache.
//
// The problem: every delete costs a miss, and every miss is a race.
// The mechanism: replace the entry, so that a hot key is never missing.
// The price: nothing orders the SETs. A slow reader's, or an earlier writer's, can land last:
//
//	A: store v2 ..................... SET v2
//	B:          store v3, SET v3
type UpdateCache struct{}

// Install implements Layer.
func (UpdateCache) Install(p *Path) {
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		stored, err := p.Database.Store(ctx, change)
		if err != nil {
			return stored, err
		}
		return stored, p.tolerate(p.Put(ctx, stored.Row))
	}
}

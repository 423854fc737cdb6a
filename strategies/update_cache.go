package strategies

import "context"

// UpdateCache updates the database, then stores the new row in the cache.
//
// The problem: every delete causes a cache miss, and every miss can race with a write.
// The mechanism: replace the entry instead of deleting it, so that a hot key is never missing.
// The price: nothing keeps the SETs in order. The SET of a slow reader, or of an earlier writer,
// can arrive last and leave the old row in the cache:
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

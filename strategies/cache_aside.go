package strategies

import (
	"context"
	"sync"
	"time"
)

// CacheAside updates the database, then deletes the cached row. It is the default write path.
//
// The problem: after a row is updated, the cache still holds the old version.
// The mechanism: delete the cached row, so that the next reader queries the new one and caches it.
// The price: a cache miss after every write. The old row can also stay cached until its TTL ends,
// in two ways: the delete can fail, or a slow reader can fill the cache after the delete:
//
//	reader: miss, query v1 ..................... SET v1
//	writer:               store v2, DEL, done
type CacheAside struct {
	// Retry tries failed deletes again in the background, at intervals of Every.
	// They wait in the instance's memory, so a crash forgets them.
	Retry bool          `yaml:"retry"`
	Every time.Duration `yaml:"every" range:"1ms..1m"`
}

// Install implements Layer.
func (c CacheAside) Install(p *Path) {
	var owed sync.Map // of ids
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		stored, err := p.Database.Store(ctx, change)
		if err != nil {
			return stored, err
		}
		if err = p.Invalidate(ctx, change.ID); err != nil && c.Retry {
			owed.Store(change.ID, true)
		}
		return stored, p.tolerate(err)
	}
	if !c.Retry {
		return
	}
	p.every(c.Every, func(ctx context.Context) {
		for id := range owed.Range {
			// Remove the id first, so that another delete that fails meanwhile is still retried.
			if owed.Delete(id); p.Invalidate(ctx, id.(int64)) != nil {
				owed.Store(id, true)
				return
			}
		}
	})
}

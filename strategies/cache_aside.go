package strategies

import (
	"context"
	"sync"
	"time"
)

// CacheAside updates the database, then deletes the cached row. It is the default write path.
//
// The problem: a cached row must not outlive its update.
// The mechanism: delete it, and let the next reader load the new one.
// The price: a miss after every write, and two ways to keep the old row until
// its TTL. The delete can fail, or it can come before a slow reader's fill:
//
//	reader: miss, load v1 ...................... SET v1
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
			// Struck off first, so that a delete that fails during this one stays owed.
			if owed.Delete(id); p.Invalidate(ctx, id.(int64)) != nil {
				owed.Store(id, true)
				return
			}
		}
	})
}

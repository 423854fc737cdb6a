package strategies

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/redis/go-redis/v9"
	cuckoo "github.com/seiflotfy/cuckoofilter"
)

// Cuckoo is a filter that can forget a row (Fan et al., CoNEXT 2014).
//
// The problem: a Bloom filter lets a deleted id through for ever.
// The mechanism: each row leaves a fingerprint in one of two buckets, and a
// delete takes it out. Each instance has a filter, and tells the others by Pub/Sub.
// The price: up to 3% of absent ids pass. It must hear of each insert and delete
// once and in order: a missed insert hides its row, and removing a fingerprint that
// was never added can hide another's. Once full, it has to let everything through.
type Cuckoo struct{}

const (
	cuckooChannel = "cuckoo:changes"
	cuckooMessage = "%d %d %t" // the sender, the id, and whether it now has a row
)

// Install implements Layer.
func (Cuckoo) Install(p *Path) {
	covered := p.covered()
	f := &cuckooFilter{held: cuckoo.NewFilter(uint(2*covered.rows() + 1024))}
	if p.Writes {
		p.subscribe(subscription{client: p.Connect(nil), channel: p.Prefix + cuckooChannel, hear: func(message *redis.Message) {
			var sender, id int64
			var exists bool
			if _, err := fmt.Sscanf(message.Payload, cuckooMessage, &sender, &id, &exists); err == nil && sender != int64(p.Instance) {
				f.note(id, exists)
			}
		}})
	}
	p.OnSetup(func(ctx context.Context) error {
		return covered.eachStartingID(ctx, p, func(id int64) { f.note(id, true) })
	})
	p.answerInFront(func(id int64) bool { return !f.mayExist(id) })

	read, write := p.Read, p.Write
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if !f.mayExist(req.ID) {
			return filteredOut(req.ID), nil
		}
		return read(ctx, req)
	}
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		stored, err := write(ctx, change)
		// After an error the row may be there or not, and a needless fingerprint is the lesser harm.
		exists := change.Op != Delete
		if err == nil && stored.Existed != exists || err != nil && change.Op == Insert {
			f.note(change.ID, exists)
			told := p.Redis.Do(context.WithoutCancel(ctx), "PUBLISH", p.Prefix+cuckooChannel, fmt.Sprintf(cuckooMessage, p.Instance, change.ID, exists))
			err = errors.Join(err, p.tolerate(told.Err()))
		}
		return stored, err
	}
}

type cuckooFilter struct {
	mu   sync.RWMutex
	held *cuckoo.Filter
	full bool // an insert has failed, and pushed some other row out
}

func (f *cuckooFilter) note(id int64, exists bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !exists {
		f.held.Delete(idBytes(id))
	} else if !f.full {
		f.full = !f.held.Insert(idBytes(id))
	}
}

func (f *cuckooFilter) mayExist(id int64) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.full || f.held.Lookup(idBytes(id))
}

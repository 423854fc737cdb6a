package strategies

import (
	"context"
	"errors"
)

// Cuckoo is a cuckoo filter. It works like a Bloom filter, but can also forget a deleted row (Fan
// et al., CoNEXT 2014).
//
// The problem: a Bloom filter lets the id of a deleted row through for ever.
// The mechanism: each row leaves a fingerprint in one of two buckets, and a delete takes it out.
// The price: up to 3% of absent ids get through. The filter must hear of each insert and delete
// once and in order. A missed insert hides its row, and removing a fingerprint that was never added
// can hide another row. A filter in each instance has to let everything through once it is full. A
// filter in Redis hides every row if Redis loses it.
type Cuckoo struct {
	// Store is unset for local. The module is RedisBloom.
	Store string `yaml:"store,omitempty" oneof:"local module"`
	// NoticeLoss lets every id through while the filter is missing from Redis, and rebuilds it.
	NoticeLoss bool `yaml:"notice_loss,omitempty"`
}

// Install implements Layer.
func (c Cuckoo) Install(p *Path) {
	filter := c.newStore(p)
	p.filterReads(filter.mayContain)

	write := p.Write
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		stored, err := write(ctx, change)
		tell := filter.add
		if change.Op == Delete {
			tell = filter.remove
		}
		cameOrWent := err == nil && stored.Existed == (change.Op == Delete)
		// After an error the row may be there or not, and a needless fingerprint is the lesser harm.
		if cameOrWent || err != nil && change.Op == Insert {
			tellErr := tell(context.WithoutCancel(ctx), change.ID)
			err = errors.Join(err, p.tolerate(tellErr))
		}
		return stored, err
	}
}

// cuckooStore is where the filter is kept: in each instance, or in Redis.
type cuckooStore interface {
	bloomStore
	remove(ctx context.Context, id int64) error
}

func (c Cuckoo) newStore(p *Path) cuckooStore {
	room := 2*p.covered().rows() + 1024
	if c.Store == "module" {
		return newModuleFilter(p, "CF", "cuckoo:items", c.NoticeLoss, "CAPACITY", room)
	}
	return newLocalCuckoo(p, room)
}

// Check implements Checker.
func (c Cuckoo) Check(env Env) error {
	return checkFilterStore(env, c.Store == "module", c.NoticeLoss, "store: module")
}

// ModuleCommand implements ModuleUser.
func (c Cuckoo) ModuleCommand() string {
	if c.Store == "module" {
		return "CF.INSERT"
	}
	return ""
}

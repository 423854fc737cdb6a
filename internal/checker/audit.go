package checker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cachelab/cachelab/record"
)

// Database gives the stored version of each id.
type Database interface {
	EachVersion(ctx context.Context, ids []int64, visit func(id, version int64, absent bool)) error
}

// Caches gives every cached copy of each id, or ErrUnreadable.
type Caches interface {
	EachCopy(ctx context.Context, ids []int64, visit func(id int64, held Copy)) error
}

// ErrUnreadable says that the lab cannot look at an app's cached copies.
var ErrUnreadable = errors.New("the caches cannot be read")

// Audit holds the database and the caches to the ledger, once all is still, and notes what it finds.
func (c *Checker) Audit(ctx context.Context, database Database, caches Caches, closing *record.Closing) error {
	closing.Anomalies = c.ledger.Anomalies()
	written := c.ledger.Written()

	stored := map[int64]Copy{}
	onlyInRedis := func(id int64) bool { return c.ledger.keyspaceOf(id).OnlyInRedis }
	inDatabase := slices.DeleteFunc(slices.Clone(written), onlyInRedis)
	err := database.EachVersion(ctx, inDatabase, func(id, version int64, absent bool) {
		stored[id] = Copy{ID: id, Version: version, Absent: absent}
		closing.LostWrites += c.ledger.Lost(id, version)
	})
	if err != nil {
		return fmt.Errorf("looking for the writes in the database: %w", err)
	}

	err = caches.EachCopy(ctx, written, func(id int64, held Copy) {
		if c.ledger.OutOfDate(id, held) {
			closing.StaleEntries++
		}
		row := stored[id]
		differs := held.Absent != row.Absent || !row.Absent && held.Version != row.Version
		if differs && !onlyInRedis(id) {
			closing.DivergedEntries++
		}
	})
	closing.Unaudited = errors.Is(err, ErrUnreadable)
	if err != nil && !closing.Unaudited {
		return fmt.Errorf("looking for stale entries: %w", err)
	}
	return nil
}

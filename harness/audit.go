package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/cachelab/cachelab/internal/stack"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

// audit holds the database and the caches to the ledger, once all is still. It goes around the links.
func (t *trial) audit(ctx context.Context, closing *record.Closing) error {
	closing.Anomalies = t.ledger.Anomalies()
	ids := t.ledger.Written()
	if err := t.postgres.EachVersion(ctx, ids, func(id, version int64) { closing.LostWrites += t.ledger.Lost(id, version) }); err != nil {
		return fmt.Errorf("looking for the writes in the database: %w", err)
	}

	check := func(id int64, entry strategies.Entry, held bool) {
		if held && t.ledger.OutOfDate(id, copyOf(entry.Row)) {
			closing.StaleEntries++
		}
	}
	keys, key, lives := make([]string, len(ids)), t.Env().Key, t.fleet.lives()
	for i, id := range ids {
		keys[i] = key(id)
		for _, l := range lives {
			entry, held := l.path.Local(id)
			check(id, entry, held)
		}
	}
	err := t.redis.EachValue(ctx, keys, func(i int, value string) {
		entry, held := strategies.ParseEntry(value)
		check(ids[i], entry, held)
	})
	if closing.Unaudited = errors.Is(err, stack.ErrNoMaster); err != nil && !closing.Unaudited {
		return fmt.Errorf("looking for stale entries: %w", err)
	}
	return nil
}

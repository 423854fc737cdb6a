package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/checker"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

// settlingTime is how long after the last write its second deletes, retries and messages have to arrive.
func (t *trial) settlingTime() time.Duration {
	if t.Workload().Writes() {
		return time.Second
	}
	return 0
}

func (t *trial) settle(ctx context.Context) {
	select {
	case <-time.After(time.Duration(t.lastWrite.Load()) + t.settlingTime() - t.recorder.Now()):
	case <-ctx.Done():
	}
}

// audit holds the database and the caches to the ledger, once all is still. It goes around the links.
func (t *trial) audit(ctx context.Context, closing *record.Closing) error {
	closing.Anomalies = t.ledger.Anomalies()
	ids, stored := t.ledger.Written(), map[int64]checker.Copy{}
	err := t.postgres.EachVersion(ctx, ids, func(id, version int64, absent bool) {
		stored[id] = checker.Copy{ID: id, Version: version, Absent: absent}
		closing.LostWrites += t.ledger.Lost(id, version)
	})
	if err != nil {
		return fmt.Errorf("looking for the writes in the database: %w", err)
	}

	return t.app.auditCaches(ctx, closing, stored)
}

func (a builtIn) auditCaches(ctx context.Context, closing *record.Closing, stored map[int64]checker.Copy) error {
	t, ids := a.trial, a.trial.ledger.Written()
	check := func(id int64, entry strategies.Entry, held bool) {
		if held && t.ledger.OutOfDate(id, copyOf(entry.Row)) {
			closing.StaleEntries++
		}
		if row := stored[id]; held && (entry.Absent != row.Absent || !row.Absent && entry.Version != row.Version) {
			closing.DivergedEntries++
		}
	}
	var keys []string
	var owners []int64
	lives := t.fleet.lives()
	for _, id := range ids {
		copies, plain := t.fleet.first.Keys(id)
		if closing.Unaudited = !plain; closing.Unaudited {
			return nil
		}
		keys, owners = append(keys, copies...), append(owners, slices.Repeat([]int64{id}, len(copies))...)
		for _, l := range lives {
			entry, held := l.path.Local(id)
			check(id, entry, held)
		}
	}
	err := t.redis.EachValue(ctx, keys, func(i int, value string) {
		entry, held := strategies.ParseEntry(value)
		check(owners[i], entry, held)
	})
	if closing.Unaudited = errors.Is(err, labredis.ErrNoMaster); err != nil && !closing.Unaudited {
		return fmt.Errorf("looking for stale entries: %w", err)
	}
	return nil
}

package harness

import (
	"context"

	"github.com/cachelab/cachelab/internal/checker"
	labdb "github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

func (db *database) draft(change strategies.Change) strategies.Stored {
	row := strategies.Row{ID: change.ID, Absent: change.Op == strategies.Delete}
	version, existed := db.ledger.Issue(row.ID, row.Absent)
	if row.Version = version; !row.Absent {
		row.Value = db.table.Value(row.ID, row.Version)
	}
	return strategies.Stored{Row: row, Existed: existed}
}

// store holds the id's turn until its statement ends, even if the caller has
// left, so the versions of an id are committed in order.
func (db *database) store(ctx context.Context, change strategies.Change) (strategies.Stored, error) {
	endTurn, err := db.writing.await(ctx, change.ID)
	if err != nil {
		return strategies.Stored{}, err
	}
	db.recorder.DBWrites(1)
	var stored strategies.Stored
	err = db.query(ctx, func(conn labdb.Conn) error {
		stored = db.draft(change)
		existed, err := db.write(conn, []strategies.Row{stored.Row})
		stored.Existed = existed > 0
		if trace := checker.TraceOf(ctx); trace != nil {
			trace.Add(record.Step{At: db.recorder.Now(), Kind: record.WriteCommitted, Version: stored.Version, Absent: stored.Absent, Failed: err != nil})
		}
		return err
	}, endTurn)
	if err != nil {
		return strategies.Stored{}, err
	}
	return stored, nil
}

func (db *database) storeAll(ctx context.Context, rows []strategies.Row) error {
	db.recorder.DBWrites(1)
	return db.query(ctx, func(conn labdb.Conn) error { _, err := db.write(conn, rows); return err }, func() {})
}

func (db *database) write(conn labdb.Conn, rows []strategies.Row) (existed int64, err error) {
	stored := make([]labdb.Row, len(rows))
	for i, row := range rows {
		stored[i] = labdb.Row{ID: row.ID, Version: row.Version, Value: row.Value, Absent: row.Absent}
	}
	if existed, err = conn.Write(db.querying, stored); err != nil {
		return 0, err
	}
	for _, row := range rows {
		db.ledger.Saved(row.ID, row.Version)
	}
	return existed, nil
}

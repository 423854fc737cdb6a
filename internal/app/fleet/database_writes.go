package fleet

import (
	"context"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

// draft gives a change its version and its value.
func (d *database) draft(change strategies.Change) strategies.Stored {
	var stored strategies.Stored
	stored.ID, stored.Absent = change.ID, change.Op == strategies.Delete
	stored.Version, stored.Existed = d.ledger.Issue(stored.ID, stored.Absent)
	if !stored.Absent {
		stored.Value = d.table.Value(stored.ID, stored.Version)
	}
	return stored
}

// store holds the id's turn until its statement ends, even if the caller has
// left, so the versions of an id are committed in order.
func (d *database) store(ctx context.Context, pool *db.Pool, change strategies.Change) (strategies.Stored, error) {
	endTurn, err := d.writing.await(ctx, change.ID)
	if err != nil {
		return strategies.Stored{}, err
	}
	d.countWrite(change.ID)
	var stored strategies.Stored
	commit := func(conn db.Conn) error {
		running := journey.Of(ctx).Enter(journey.Commit)
		d.writePace.admit(d.querying, d.use.WriteTime, false)
		stored = d.draft(change)
		existed, err := d.write(conn, []strategies.Row{stored.Row})
		running.Leave(journey.ResultOf(err), stored.Version)
		stored.Existed = existed > 0
		if trace := checker.TraceOf(ctx); trace != nil {
			trace.Add(record.Step{
				At: d.recorder.Now(), Kind: record.WriteCommitted,
				Version: stored.Version, Absent: stored.Absent, Failed: err != nil,
			})
		}
		return err
	}
	if err := d.query(ctx, pool, commit, endTurn); err != nil {
		return strategies.Stored{}, err
	}
	return stored, nil
}

func (d *database) storeAll(ctx context.Context, pool *db.Pool, rows []strategies.Row) error {
	d.countWrite(rows[0].ID)
	commit := func(conn db.Conn) error {
		d.writePace.admit(d.querying, d.use.WriteTime, false)
		_, err := d.write(conn, rows)
		return err
	}
	return d.query(ctx, pool, commit, func() {})
}

func (d *database) countWrite(id int64) {
	work := d.use.WriteTime
	if d.readPace != d.writePace {
		work = 0 // the loads do not wait for it
	}
	d.recorder.WriteIn(rowid.Keyspace(id), work)
}

func (d *database) write(conn db.Conn, rows []strategies.Row) (existed int64, err error) {
	batch := make([]db.Row, len(rows))
	for i, row := range rows {
		batch[i] = db.Row(row)
	}
	existed, err = conn.Write(d.querying, batch)
	if err != nil {
		return 0, err
	}
	for _, row := range rows {
		d.ledger.Saved(row.ID, row.Version)
	}
	return existed, nil
}

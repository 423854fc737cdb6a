package harness

import (
	"context"
	"fmt"
	"sync"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	labdb "github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

// database is the fleet's one pool of connections. It counts every load.
type database struct {
	server   labdb.Server
	pool     *labdb.Pool
	recorder *engine.Recorder
	ledger   *checker.Ledger
	table    labdb.Table
	loading  keyLoads
	writing  keyLocks

	queries  sync.WaitGroup
	abandon  context.CancelFunc // ends the queries in flight
	querying context.Context
}

func (t *trial) table() (labdb.Table, labdb.Use) {
	spec := t.Database
	return labdb.Table{Rows: spec.Rows, ValueSize: spec.ValueSize, CompressesTo: spec.CompressesTo},
		labdb.Use{QueryTime: spec.QueryTime, WriteTime: spec.WriteTime, Cores: spec.Cores, Writes: t.Workload().Writes()}
}

func (t *trial) openDatabase(ctx context.Context) (*database, error) {
	server, spec := t.postgres, t.Database
	table, use := t.table()
	if err := server.Reset(ctx, table, use); err != nil {
		return nil, err
	}
	config := labdb.PoolConfig{Size: spec.Connections, Most: t.strategy.MostConnections(spec), Writes: use.Writes}
	pool, err := labdb.OpenPool(ctx, server, config)
	if err != nil {
		return nil, fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	db := &database{server: server, pool: pool, recorder: t.recorder, ledger: t.ledger, table: table}
	db.loading.report = t.recorder.KeyLoads
	db.querying, db.abandon = context.WithCancel(context.Background())
	if err := server.ResetReads(ctx); err != nil {
		db.close()
		return nil, fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	return db, nil
}

// query runs a statement on a connection of the pool, and then calls ended, also if
// it got none. A caller that gives up leaves its query running, with its connection:
// cancelling would relieve the database, and destroy the connection, as few real services do.
func (db *database) query(ctx context.Context, run func(labdb.Conn) error, ended func()) error {
	waiting, cancel := strategies.Queueing(ctx)
	conn, err := db.pool.Acquire(waiting)
	if cancel(); err != nil {
		ended()
		return err
	}
	done := make(chan error, 1)
	db.queries.Go(func() {
		err := run(conn)
		db.pool.Release(conn)
		ended()
		done <- err
	})
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (db *database) load(ctx context.Context, id int64) (strategies.Row, error) {
	db.recorder.Load(ctx, record.Loads{Demand: 1})
	var row strategies.Row
	err := db.query(ctx, func(conn labdb.Conn) error {
		read, err := conn.Read(db.querying, id)
		row = strategies.Row{ID: read.ID, Version: read.Version, Value: read.Value, Absent: read.Absent}
		if err == nil {
			db.recorder.Load(ctx, record.Loads{Completed: 1})
		} else {
			db.recorder.Load(ctx, record.Loads{Lost: 1})
		}
		return err
	}, db.loading.begin(id))
	if err != nil {
		return strategies.Row{}, err
	}
	return row, nil
}

// eachID is not counted as a read, and takes only the time of the scan itself.
func (db *database) eachID(ctx context.Context, visit func(id int64)) error {
	conn, err := db.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer db.pool.Release(conn)
	return conn.EachID(ctx, visit)
}

// drain waits for the queries in flight, then returns PostgreSQL's count of the
// trial's reads and how many it may have missed.
func (db *database) drain(ctx context.Context) (count *int64, unseen int64, err error) {
	defer context.AfterFunc(ctx, db.abandon)()
	db.queries.Wait()
	reads, err := db.server.Reads(ctx)
	if err != nil || reads.Lost {
		return nil, 0, err
	}
	return &reads.Reads, reads.Unseen, nil
}

func (db *database) close() {
	db.abandon()
	db.queries.Wait()
	db.pool.Close()
}

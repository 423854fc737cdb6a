package harness

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/stack"
	"github.com/cachelab/cachelab/internal/truth"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

// database is the fleet's one pool of connections. It counts every load, and
// keeps PostgreSQL's own count across crashes so that the two can be compared.
type database struct {
	*stack.Postgres
	pool     *pgxpool.Pool
	reserve  reserve
	recorder *engine.Recorder
	ledger   *truth.Ledger
	table    stack.Table
	loading  keyLoads
	writing  keyLocks

	queries     sync.WaitGroup
	abandon     context.CancelFunc // ends the queries in flight
	querying    context.Context
	sent, ended atomic.Int64
	waiting     atomic.Int64 // for a connection

	crashMu       sync.Mutex
	beforeCrashes int64 // PostgreSQL's count, up to the latest
	unseen        int64
	countLost     bool
}

func (t *trial) table() (stack.Table, stack.Use) {
	spec := t.Database
	return stack.Table{Rows: spec.Rows, ValueSize: spec.ValueSize, CompressesTo: spec.CompressesTo},
		stack.Use{QueryTime: spec.QueryTime, WriteTime: spec.WriteTime, Cores: spec.Cores, Writes: t.Workload().Writes()}
}

func (t *trial) openDatabase(ctx context.Context) (*database, error) {
	server, spec := t.postgres, t.Database
	table, use := t.table()
	if err := server.Reset(ctx, table, use); err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(server.URL())
	if err != nil {
		return nil, err
	}
	config.ConnConfig.DialFunc = server.Dial
	most := t.strategy.MostConnections(spec)
	config.MaxConns = int32(most)
	config.MaxConnIdleTime, config.MaxConnLifetime = 24*time.Hour, 24*time.Hour
	// By default pgx pings a connection that has been idle for a second: just as a stampede begins.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }

	db := &database{Postgres: server, recorder: t.recorder, ledger: t.ledger, table: table}
	db.loading.report = t.recorder.KeyLoads
	db.querying, db.abandon = context.WithCancel(context.Background())
	if db.pool, err = pgxpool.NewWithConfig(db.querying, config); err != nil {
		return nil, err
	}
	db.reserve.pool = db.pool
	if err := errors.Join(db.fillPool(ctx, most, use.Writes), db.reserve.leave(ctx, spec.Connections), server.ResetReads(ctx)); err != nil {
		db.close()
		return nil, fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	return db, nil
}

// fillPool opens every connection and prepares the statements on it.
func (db *database) fillPool(ctx context.Context, size int, writes bool) error {
	for range size {
		conn, err := db.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		defer conn.Release() // held until all are open, or the pool would hand out the same one
		if _, err := conn.Exec(ctx, stack.ReadQuery, nil); err != nil {
			return err
		}
		if writes {
			if _, err := conn.Exec(ctx, stack.WriteQuery, nil, nil, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// query runs a statement on a connection of the pool, and then calls ended, also if
// it got none. A caller that gives up leaves its query running, with its connection:
// cancelling would relieve the database, and destroy the connection, as few real services do.
func (db *database) query(ctx context.Context, run func(*pgxpool.Conn) error, ended func()) error {
	waiting, cancel := strategies.Queueing(ctx)
	db.waiting.Add(1)
	conn, err := db.pool.Acquire(waiting)
	db.waiting.Add(-1)
	if cancel(); err != nil {
		ended()
		return err
	}
	done := make(chan error, 1)
	db.queries.Go(func() {
		err := run(conn)
		conn.Release()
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
	err := db.query(ctx, func(conn *pgxpool.Conn) error {
		db.sent.Add(1)
		defer db.ended.Add(1)
		err := conn.QueryRow(db.querying, stack.ReadQuery, id).Scan(&row.ID, &row.Version, &row.Value)
		if errors.Is(err, pgx.ErrNoRows) {
			row, err = strategies.Row{ID: id, Absent: true}, nil
		}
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
	var id int64
	rows, _ := db.pool.Query(ctx, stack.IDsQuery)
	_, err := pgx.ForEachRow(rows, []any{&id}, func() error { visit(id); return nil })
	return err
}

// Kill reads PostgreSQL's count first, since a crash erases it.
func (db *database) Kill(ctx context.Context) error {
	db.crashMu.Lock()
	defer db.crashMu.Unlock()
	surelyCounted := db.ended.Load()
	asking, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	count, countErr := db.Reads(asking)
	if err := db.Postgres.Kill(ctx); err != nil {
		return err
	}
	db.beforeCrashes += count
	db.unseen += db.sent.Load() - surelyCounted
	db.countLost = db.countLost || countErr != nil
	return nil
}

// drain waits for the queries in flight, then returns PostgreSQL's count of the
// trial's reads and how many it may have missed.
func (db *database) drain(ctx context.Context) (count *int64, unseen int64, err error) {
	defer context.AfterFunc(ctx, db.abandon)()
	db.queries.Wait()
	sinceCrash, err := db.Reads(ctx)
	if err != nil || db.countLost {
		return nil, 0, err
	}
	return new(db.beforeCrashes + sinceCrash), db.unseen, nil
}

func (db *database) close() {
	db.abandon()
	db.queries.Wait()
	db.reserve.release()
	db.pool.Close()
}

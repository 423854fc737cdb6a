package fleet

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/cachelab/cachelab/internal/app"
	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// database runs the whole fleet's statements, on whichever pool, and counts them.
type database struct {
	pools       *pools
	poolTimeout time.Duration // zero for none
	counter     db.Counter
	table       db.Table
	use         db.Use
	recorder    *engine.Recorder
	ledger      *checker.Ledger
	loading     keyLoads
	writing     keyLocks

	readPace, writePace *pacer // the same one, unless the loads go to a replica

	queries  sync.WaitGroup
	querying context.Context // of the queries in flight, which outlive their callers
	abandon  context.CancelFunc
}

func openDatabase(ctx context.Context, config Config, servers Servers, env app.Env) (*database, error) {
	pools, err := openPools(ctx, config, servers)
	if err != nil {
		return nil, fmt.Errorf("connecting to the database: %w", err)
	}
	d := &database{
		pools: pools, poolTimeout: config.App.PoolTimeout, counter: servers.Database,
		table: config.Table, use: config.Use, recorder: env.Recorder, ledger: env.Ledger,
	}
	d.writePace = newPacer(servers.Database)
	d.readPace = d.writePace
	if servers.Replica != nil {
		d.counter, d.readPace = servers.Replica, newPacer(servers.Replica)
	}
	d.loading.report = env.Recorder.KeyLoads
	d.querying, d.abandon = context.WithCancel(context.Background())
	if err := d.resetCount(ctx); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

// resetCount has the server forget the reads of the set-up.
func (d *database) resetCount(ctx context.Context) error {
	d.queries.Wait()
	return d.counter.ResetReads(ctx)
}

// query runs a statement on a connection of the pool, and then calls ended, also if
// it got none. A caller that gives up leaves its query running, with its connection:
// cancelling would relieve the database, and destroy the connection, as few real services do.
func (d *database) query(ctx context.Context, pool *db.Pool, run func(db.Conn) error, ended func()) error {
	conn, err := d.acquire(ctx, pool)
	if err != nil {
		ended()
		return err
	}
	done := make(chan error, 1)
	d.queries.Go(func() {
		err := run(conn)
		pool.Release(conn)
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

func (d *database) acquire(ctx context.Context, pool *db.Pool) (db.Conn, error) {
	ctx, cancel := strategies.Queueing(ctx)
	defer cancel()
	if d.poolTimeout > 0 {
		ctx, cancel = context.WithTimeout(ctx, d.poolTimeout)
		defer cancel()
	}
	waiting := journey.Of(ctx).Enter(journey.Queue)
	conn, err := pool.Acquire(ctx)
	waiting.Leave(journey.ResultOf(err), 0)
	return conn, err
}

func (d *database) load(ctx context.Context, pool *db.Pool, id int64) (strategies.Row, error) {
	var row db.Row
	err := d.read(ctx, pool, []int64{id}, func(conn db.Conn) (version int64, err error) {
		row, err = conn.Read(d.querying, id)
		return row.Version, err
	})
	if err != nil {
		return strategies.Row{}, err
	}
	return strategies.Row(row), nil
}

func (d *database) loadMany(ctx context.Context, pool *db.Pool, ids []int64) ([]strategies.Row, error) {
	var found []db.Row
	err := d.read(ctx, pool, ids, func(conn db.Conn) (_ int64, err error) {
		found, err = conn.ReadMany(d.querying, ids)
		return 0, err
	})
	if err != nil {
		return nil, err
	}
	rows := make([]strategies.Row, len(found))
	for i, row := range found {
		rows[i] = strategies.Row(row)
	}
	return rows, nil
}

// read counts one query, for however many rows of a keyspace. A statement for one row returns its version.
func (d *database) read(ctx context.Context, pool *db.Pool, ids []int64, statement func(db.Conn) (int64, error)) error {
	keyspace, work := rowid.Keyspace(ids[0]), d.use.QueryTime(ids[0])
	d.recorder.LoadIn(ctx, keyspace, record.Loads{Demand: 1, Work: work})
	run := func(conn db.Conn) error {
		running := journey.Of(ctx).Enter(journey.Query)
		d.readPace.admit(d.querying, work, true)
		version, err := statement(conn)
		running.Leave(journey.ResultOf(err), version)
		if err == nil {
			d.recorder.LoadIn(ctx, keyspace, record.Loads{Completed: 1})
		} else {
			d.recorder.LoadIn(ctx, keyspace, record.Loads{Lost: 1})
		}
		return err
	}
	return d.query(ctx, pool, run, d.loading.beginAll(ids))
}

// pace holds both servers to the capacity from now on.
func (d *database) pace(settings scenarios.Database) {
	d.readPace.holdTo(settings)
	d.writePace.holdTo(settings)
}

// eachID is not counted as a read, and takes only the time of the scan itself.
func eachID(ctx context.Context, pool *db.Pool, visit func(id int64)) error {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer pool.Release(conn)
	return conn.EachID(ctx, visit)
}

// drain waits for the queries in flight, and notes the server's own count of the trial's reads.
func (d *database) drain(ctx context.Context, closing *record.Closing) error {
	defer context.AfterFunc(ctx, d.abandon)()
	d.queries.Wait()
	count, err := d.counter.Reads(ctx)
	if err != nil || count.Lost {
		return err
	}
	closing.ServerQueries, closing.Unseen = &count.Reads, count.Unseen
	return nil
}

func (d *database) close() {
	d.abandon()
	d.queries.Wait()
	d.pools.close()
}

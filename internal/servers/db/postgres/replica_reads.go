package postgres

import (
	"context"
	"time"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// replicaReadFunction is readFunction for a standby, whose caller names the core and the query time.
// A standby cannot draw a turn from a sequence, and a new query time would reach it only after the lag.
// A null core takes no lock.
const replicaReadFunction = `
	CREATE OR REPLACE FUNCTION read_items(wanted bigint[], core bigint, seconds float8) RETURNS SETOF items
	LANGUAGE plpgsql AS $$
	BEGIN
		PERFORM pg_advisory_xact_lock(core);
		RETURN QUERY SELECT * FROM items WHERE id = ANY (wanted) AND value IS NOT NULL;
		PERFORM pg_sleep(seconds);
	END $$`

const replicaReadQuery = "SELECT id, version, value FROM read_items($1, $2, $3)"

// replicaConn implements db.Conn. The server refuses its writes.
type replicaConn struct {
	*appConn
	replica *Replica
}

// Connect implements db.Connector.
func (r *Replica) Connect(ctx context.Context) (db.Conn, error) {
	conn, err := r.connectApp(ctx)
	if err != nil {
		return nil, err
	}
	return &replicaConn{appConn: conn, replica: r}, nil
}

func (c *replicaConn) Prepare(ctx context.Context, _ bool) error {
	_, err := c.conn.Exec(ctx, replicaReadQuery, nil, nil, 0)
	return err
}

func (c *replicaConn) Read(ctx context.Context, id int64) (db.Row, error) {
	return db.Only(c.ReadMany(ctx, []int64{id}))
}

func (c *replicaConn) ReadMany(ctx context.Context, ids []int64) ([]db.Row, error) {
	return c.read(ctx, ids, replicaReadQuery, ids, c.replica.nextCore(), c.replica.queryTime(ids[0]).Seconds())
}

// nextCore deals the reads to the cores in turn, as takeCore does. It is nil if there is no limit.
func (r *Replica) nextCore() *int64 {
	if r.use.Cores == 0 {
		return nil
	}
	return new(r.turns.Add(1) % int64(r.use.Cores))
}

func (r *Replica) queryTime(id int64) time.Duration { return r.use.QueryTime(id) + r.Slowdown() }

// TimeRead times one read that is not counted, and gives what it takes with no fault.
func (r *Replica) TimeRead(ctx context.Context) (took, usual time.Duration, err error) {
	return r.timeRead(ctx, `SELECT read_items('{0}', $1, $2)`, r.nextCore(), r.queryTime(0).Seconds())
}

package postgres

import (
	"context"
	"net"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// The app's statements.
const (
	// readQuery takes an id. A null prepares it at no cost.
	readQuery = "SELECT id, version, value FROM read_item($1)"
	// readManyQuery takes an array of ids, and likewise.
	readManyQuery = "SELECT id, version, value FROM read_items($1)"
	// writeQuery takes arrays of ids, versions and values, in which a null deletes,
	// and returns how many of the rows existed. Nulls prepare it at no cost.
	writeQuery = "SELECT write_items($1, $2, $3)"
	idsQuery   = "SELECT id FROM items WHERE value IS NOT NULL"
)

// appConn implements db.Conn.
type appConn struct {
	conn  *pgx.Conn
	tally *db.Tally
}

// Connect implements db.Connector.
func (s *Server) Connect(ctx context.Context) (db.Conn, error) {
	conn, err := s.connectApp(ctx)
	if err != nil {
		return nil, err // and not a nil pointer in an interface
	}
	return conn, nil
}

func (s *Server) connectApp(ctx context.Context) (*appConn, error) {
	s.tally.Enable(true)
	config, err := s.appConfig()
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &appConn{conn: conn, tally: &s.tally}, nil
}

func (s *Server) parseAppConfig() (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(s.URL())
	if err != nil {
		return nil, err
	}
	config.DialFunc = s.dialLink
	if config.ConnectTimeout <= 0 {
		config.ConnectTimeout = 2 * time.Minute // a dial outlives its caller, so it needs a limit of its own
	}
	return config, nil
}

func (s *Server) dialLink(ctx context.Context, _, _ string) (net.Conn, error) { return s.Dial(ctx) }

func (c *appConn) Prepare(ctx context.Context, writes bool) error {
	_, err := c.conn.Exec(ctx, readQuery, nil)
	if err == nil {
		_, err = c.conn.Exec(ctx, readManyQuery, nil)
	}
	if err == nil && writes {
		_, err = c.conn.Exec(ctx, writeQuery, nil, nil, nil)
	}
	return err
}

func (c *appConn) Read(ctx context.Context, id int64) (db.Row, error) {
	return db.Only(c.read(ctx, []int64{id}, readQuery, id))
}

func (c *appConn) ReadMany(ctx context.Context, ids []int64) ([]db.Row, error) {
	return c.read(ctx, ids, readManyQuery, ids)
}

func (c *appConn) read(ctx context.Context, ids []int64, query string, args ...any) ([]db.Row, error) {
	c.tally.BeginRead()
	defer c.tally.EndRead()
	rows, _ := c.conn.Query(ctx, query, args...) // CollectRows returns the error
	found, err := pgx.CollectRows(rows, func(from pgx.CollectableRow) (row db.Row, err error) {
		err = from.Scan(&row.ID, &row.Version, &row.Value)
		return row, err
	})
	if err != nil {
		return nil, err
	}
	return db.InOrder(ids, found), nil
}

func (c *appConn) Write(ctx context.Context, rows []db.Row) (existed int64, err error) {
	ids := make([]int64, len(rows))
	versions := make([]int64, len(rows))
	values := make([]*string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
		versions[i] = row.Version
		if !row.Absent {
			values[i] = &row.Value
		}
	}
	err = c.conn.QueryRow(ctx, writeQuery, ids, versions, values).Scan(&existed)
	if err != nil {
		return 0, err
	}
	return existed, nil
}

func (c *appConn) EachID(ctx context.Context, visit func(id int64)) error {
	var id int64
	rows, _ := c.conn.Query(ctx, idsQuery) // ForEachRow returns the error
	_, err := pgx.ForEachRow(rows, []any{&id}, func() error {
		visit(id)
		return nil
	})
	return err
}

func (c *appConn) Broken() bool {
	const outsideTransaction = 'I'
	return c.conn.IsClosed() || c.conn.PgConn().IsBusy() || c.conn.PgConn().TxStatus() != outsideTransaction
}

// Close also waits for pgx, which cancels the query of a broken connection in the background.
func (c *appConn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	_ = c.conn.Close(ctx)
	select {
	case <-c.conn.PgConn().CleanupDone():
	case <-ctx.Done():
	}
}

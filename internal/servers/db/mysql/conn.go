package mysql

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// The app's statements. A null makes each cost nothing.
const (
	readQuery     = "CALL read_item(?)"
	readManyQuery = "CALL read_items(?)"
	writeQuery    = "CALL write_items(?)"
	idsQuery      = "SELECT id FROM items WHERE value IS NOT NULL"
)

// driverConn is what the app uses of the driver's connection.
type driverConn interface {
	driver.QueryerContext
	driver.Validator
	io.Closer
}

// appConn implements db.Conn.
type appConn struct {
	conn     driverConn
	tally    *db.Tally
	readOnly bool
}

// Connect implements db.Connector.
func (s *Server) Connect(ctx context.Context) (db.Conn, error) { return s.connectApp(ctx, false) }

func (s *Server) connectApp(ctx context.Context, readOnly bool) (db.Conn, error) {
	s.tally.Enable(true)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute) // a dial outlives its caller, so it needs a limit of its own
	defer cancel()
	conn, err := s.login.connect(ctx, s.Dial)
	if err != nil {
		return nil, err
	}
	return &appConn{conn: conn.(driverConn), tally: &s.tally, readOnly: readOnly}, nil
}

// query takes one round trip, and returns when the whole statement has ended.
func (c *appConn) query(ctx context.Context, visit func([]driver.Value), query string, args ...any) error {
	named := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	rows, err := c.conn.QueryContext(ctx, query, named)
	if err != nil {
		return err
	}
	values := make([]driver.Value, len(rows.Columns()))
	for err = rows.Next(values); err == nil; err = rows.Next(values) {
		visit(values)
	}
	if errors.Is(err, io.EOF) {
		// A procedure's last packet follows its rows. Close would wait for it too, but with no regard for the context.
		err = rows.(driver.RowsNextResultSet).NextResultSet()
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, rows.Close())
}

// Prepare has the session load the procedures.
func (c *appConn) Prepare(ctx context.Context, writes bool) error {
	queries := []string{readQuery, readManyQuery}
	if writes && !c.readOnly {
		queries = append(queries, writeQuery)
	}
	for _, query := range queries {
		if err := c.query(ctx, func([]driver.Value) {}, query, nil); err != nil {
			return err
		}
	}
	return nil
}

func (c *appConn) Read(ctx context.Context, id int64) (db.Row, error) {
	return db.Only(c.read(ctx, []int64{id}, readQuery, id))
}

func (c *appConn) ReadMany(ctx context.Context, ids []int64) ([]db.Row, error) {
	return c.read(ctx, ids, readManyQuery, asJSON(slices.Compact(slices.Sorted(slices.Values(ids)))))
}

func (c *appConn) read(ctx context.Context, ids []int64, query string, wanted any) ([]db.Row, error) {
	c.tally.BeginRead()
	defer c.tally.EndRead()
	var found []db.Row
	keep := func(values []driver.Value) {
		found = append(found, db.Row{ID: values[0].(int64), Version: values[1].(int64), Value: string(values[2].([]byte))})
	}
	if err := c.query(ctx, keep, query, wanted); err != nil {
		return nil, err
	}
	return db.InOrder(ids, found), nil
}

func (c *appConn) Write(ctx context.Context, rows []db.Row) (existed int64, err error) {
	keep := func(values []driver.Value) { existed = values[0].(int64) }
	if err := c.query(ctx, keep, writeQuery, rowArray(rows)); err != nil {
		return 0, err
	}
	return existed, nil
}

func (c *appConn) EachID(ctx context.Context, visit func(id int64)) error {
	return c.query(ctx, func(values []driver.Value) { visit(values[0].(int64)) }, idsQuery)
}

func (c *appConn) Broken() bool { return !c.conn.IsValid() }

func (c *appConn) Close() { _ = c.conn.Close() }

// rowArray is what changedRows reads.
func rowArray(rows []db.Row) string {
	type changed struct {
		ID      int64   `json:"id"`
		Version int64   `json:"version"`
		Value   *string `json:"value,omitempty"`
	}
	array := make([]changed, len(rows))
	for i, row := range rows {
		array[i] = changed{ID: row.ID, Version: row.Version}
		if !row.Absent {
			array[i].Value = &row.Value
		}
	}
	return asJSON(array)
}

// asJSON is how an array is sent, since MySQL has no other kind.
func asJSON(array any) string {
	text, err := json.Marshal(array)
	if err != nil {
		panic(fmt.Sprint("numbers and strings are always JSON: ", err))
	}
	return string(text)
}

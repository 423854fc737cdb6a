package stack

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// ReadQuery is the app's one query. A null id prepares it at no cost.
const ReadQuery = "SELECT id, version, value FROM read_item($1)"

// Table is the contents of the database.
type Table struct {
	Rows, ValueSize int64
}

// Reset readies the database for a trial: the table, the cost of a read, and no
// session left from the trial before.
func (db *Postgres) Reset(ctx context.Context, table Table, queryTime time.Duration) error {
	statements := []string{
		`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`,
	}
	if table != db.table {
		statements = append(statements,
			`CREATE EXTENSION IF NOT EXISTS pg_stat_statements`,
			`DROP TABLE IF EXISTS items CASCADE`,
			fmt.Sprintf(`CREATE TABLE items AS SELECT id, 1::bigint AS version, rpad('', %d, md5(id::text)) AS value
				FROM generate_series(1, %d::bigint) AS id`, table.ValueSize, table.Rows),
			`ALTER TABLE items ADD PRIMARY KEY (id)`,
			`VACUUM ANALYZE items`,
		)
	}
	statements = append(statements, readFunction(queryTime),
		`CHECKPOINT`, // or a crash would replay the load, or lose it
	)
	return db.admin(ctx, func(conn *pgx.Conn) error {
		for _, statement := range statements {
			if _, err := conn.Exec(ctx, statement); err != nil {
				return fmt.Errorf("preparing the database: %w", err)
			}
		}
		db.table, db.queryTime = table, queryTime
		return nil
	})
}

// readFunction holds its connection for the query time, and an absent id costs the same.
func readFunction(queryTime time.Duration) string {
	return fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION read_item(wanted bigint) RETURNS SETOF items LANGUAGE plpgsql AS $$
		BEGIN
			IF wanted IS NOT NULL THEN PERFORM pg_sleep(%f); END IF;
			RETURN QUERY SELECT * FROM items WHERE id = wanted;
		END $$`, queryTime.Seconds())
}

// EachRow visits the rows from the given id down to 1, uncounted and at no query time.
func (db *Postgres) EachRow(ctx context.Context, from int64, visit func(id, version int64, value string) error) error {
	return db.admin(ctx, func(conn *pgx.Conn) error {
		var id, version int64
		var value string
		rows, _ := conn.Query(ctx, `SELECT id, version, value FROM items WHERE id <= $1 ORDER BY id DESC`, from)
		_, err := pgx.ForEachRow(rows, []any{&id, &version, &value}, func() error { return visit(id, version, value) })
		return err
	})
}

// Reads is PostgreSQL's own count of completed reads. A crash sets it back to zero.
func (db *Postgres) Reads(ctx context.Context) (count int64, err error) {
	err = db.admin(ctx, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, `SELECT coalesce(sum(calls), 0)::bigint FROM pg_stat_statements WHERE query LIKE 'SELECT%FROM read_item(%'`).Scan(&count)
	})
	return count, err
}

// ResetReads sets that count to zero.
func (db *Postgres) ResetReads(ctx context.Context) error {
	return db.admin(ctx, func(conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SELECT pg_stat_statements_reset()`)
		return err
	})
}

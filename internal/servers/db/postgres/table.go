package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/internal/servers/db"
)

// Reset implements db.Contents. Of an external server, only the lab's own sessions and schema are touched.
func (s *Server) Reset(ctx context.Context, table db.Table, use db.Use) error {
	s.tally.Enable(false) // until the lab's own app connects

	statements := s.endSessions()
	if !slices.Equal(table, s.table) {
		statements = append(statements, s.createTable(table)...)
	} else if s.use.Writes {
		statements = append(statements, undoWrites(table)...)
	}
	statements = append(statements, s.readFunctions(use), writeFunction(use), writeOneFunction)
	statements = append(statements, s.unlessExternal(`CHECKPOINT`)...) // or a crash would replay the load, or lose it
	if err := s.execute(ctx, statements...); err != nil {
		return err
	}
	s.table = table
	s.use = use
	return nil
}

func (s *Server) unlessExternal(statements ...string) []string {
	if s.external != nil {
		return nil
	}
	return statements
}

// endSessions waits for them to end: a write that is still asleep must not land after the table has been put back.
func (s *Server) endSessions() []string {
	sessions := `backend_type IN ('client backend', 'walsender')`
	if s.external != nil {
		sessions = `application_name = current_schema()`
	}
	terminate := fmt.Sprintf(`DO $$ BEGIN LOOP
			PERFORM pg_terminate_backend(pid) FROM pg_stat_activity WHERE %s AND pid <> pg_backend_pid();
			EXIT WHEN NOT FOUND;
			PERFORM pg_sleep(0.005), pg_stat_clear_snapshot();
		END LOOP; END $$`, sessions)
	dropSlots := s.unlessExternal(`SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots`)
	return append([]string{terminate}, dropSlots...)
}

func (s *Server) createTable(table db.Table) []string {
	kind := "TABLE"
	if s.external != nil {
		// A logged table would reach the subscribers of a publication FOR ALL TABLES, and stop them.
		kind = "UNLOGGED TABLE"
	}
	var keyspaces []string
	for i, rows := range table {
		keyspaces = append(keyspaces, fmt.Sprintf(
			`SELECT id, 1::bigint AS version, %s AS value FROM generate_series(%d::bigint, %d::bigint) AS id`,
			firstValue(rows), rowid.Of(i, 1), rowid.Of(i, rows.Count)))
	}
	create := fmt.Sprintf(`CREATE %s items AS %s`, kind, strings.Join(keyspaces, " UNION ALL "))
	return slices.Concat(
		s.unlessExternal(
			`CREATE EXTENSION IF NOT EXISTS pg_stat_statements`,
			`DROP PUBLICATION IF EXISTS `+publication,
		),
		[]string{
			`CREATE SEQUENCE IF NOT EXISTS turns`,
			`CREATE SEQUENCE IF NOT EXISTS reads`,
			`DROP TABLE IF EXISTS items CASCADE`,
			create,
			`ALTER TABLE items ADD PRIMARY KEY (id)`,
			`VACUUM ANALYZE items`,
		},
		s.unlessExternal(`CREATE PUBLICATION `+publication+` FOR TABLE items`),
	)
}

func undoWrites(table db.Table) (statements []string) {
	for i, rows := range table {
		first, last, next := rowid.Of(i, 1), rowid.Of(i, rows.Count), rowid.Of(i+1, 0)
		statements = append(statements,
			fmt.Sprintf(`DELETE FROM items WHERE id > %d AND id < %d`, last, next),
			fmt.Sprintf(`UPDATE items SET version = 1, value = %s WHERE version > 1 AND id BETWEEN %d AND %d`,
				firstValue(rows), first, last))
	}
	return append(statements, `VACUUM items`)
}

// firstValue is an expression for version 1 of the row called id.
func firstValue(rows db.Rows) string {
	if rows.CompressesTo == 0 {
		return fmt.Sprintf(`rpad('', %d, md5(id::text))`, rows.ValueSize)
	}
	digits := rows.RandomDigits()
	random := fmt.Sprintf(`(SELECT string_agg(md5(id || '.' || i), '') FROM generate_series(0, %d) AS i)`, digits/32)
	return fmt.Sprintf(`rpad(left(%s, %d), %d, '0')`, random, digits, rows.ValueSize)
}

// EachVersion implements db.Contents.
func (s *Server) EachVersion(ctx context.Context, ids []int64, visit func(id, version int64, absent bool)) error {
	const query = `SELECT id, coalesce(version, 0), value IS NULL
		FROM unnest($1::bigint[]) AS id LEFT JOIN items USING (id)`
	return s.admin(ctx, func(conn *pgx.Conn) error {
		var id, version int64
		var absent bool
		rows, _ := conn.Query(ctx, query, ids)
		_, err := pgx.ForEachRow(rows, []any{&id, &version, &absent}, func() error {
			visit(id, version, absent)
			return nil
		})
		return err
	})
}

// EachRow implements db.Contents.
func (s *Server) EachRow(ctx context.Context, from int64, visit func(id, version int64, value string) error) error {
	return s.admin(ctx, func(conn *pgx.Conn) error {
		var id, version int64
		var value string
		const query = `SELECT id, version, value FROM items WHERE id BETWEEN $1 AND $2 ORDER BY id DESC`
		rows, _ := conn.Query(ctx, query, rowid.Of(rowid.Keyspace(from), 1), from)
		_, err := pgx.ForEachRow(rows, []any{&id, &version, &value}, func() error { return visit(id, version, value) })
		return err
	})
}

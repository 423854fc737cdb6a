package mysql

import (
	"context"
	"fmt"
	"slices"

	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/internal/servers/db"
)

// Reset implements db.Contents. Of an external server, only the lab's own sessions and schema are touched.
func (s *Server) Reset(ctx context.Context, table db.Table, use db.Use) error {
	return s.reset(ctx, table, use, slices.Concat(readProcedures(use), writeProcedures(use)))
}

func (s *Server) reset(ctx context.Context, table db.Table, use db.Use, procedures []procedure) error {
	s.tally.Enable(false) // until the lab's own app connects
	s.changes.forget()
	if err := s.endSessions(ctx); err != nil {
		return err
	}

	var statements []string
	if !slices.Equal(table, s.table) {
		s.table = nil // until it is whole
		statements = createTable(table)
	} else if s.use.Writes {
		statements = undoWrites(table)
	}
	statements = append(statements, setQueryTimes(use))
	for _, procedure := range procedures {
		statements = append(statements, procedure.replace()...)
	}
	if !s.external {
		statements = append(statements,
			`FLUSH TABLES items FOR EXPORT`, `UNLOCK TABLES`, // or a crash would replay the load
			`FLUSH BINARY LOGS`, `PURGE BINARY LOGS BEFORE NOW()`,
		)
	}
	if err := s.execute(ctx, statements...); err != nil {
		return err
	}
	s.table = table
	s.use = use
	return nil
}

// numbers is how many rows the table of that name has. They stand in for a series, which MySQL lacks.
const numbers = 10_000

func createTable(table db.Table) []string {
	const digits = `JSON_TABLE('[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]', '$[*]' COLUMNS (digit INT PATH '$'))`
	statements := []string{
		`DROP TABLE IF EXISTS items, query_times, numbers`,
		`CREATE TABLE items (id BIGINT PRIMARY KEY, version BIGINT NOT NULL, value MEDIUMTEXT) ENGINE = InnoDB`,
		`CREATE TABLE query_times (keyspace INT PRIMARY KEY, seconds DOUBLE NOT NULL) ENGINE = InnoDB`,
		`CREATE TABLE numbers (n INT PRIMARY KEY) ENGINE = InnoDB`,
		fmt.Sprintf(`INSERT INTO numbers SELECT 1000 * a.digit + 100 * b.digit + 10 * c.digit + d.digit
			FROM %[1]s AS a, %[1]s AS b, %[1]s AS c, %[1]s AS d`, digits),
	}
	for i, rows := range table {
		for loaded := int64(0); loaded < rows.Count; loaded += numbers {
			id := fmt.Sprintf("(%d + series.n)", rowid.Of(i, loaded+1))
			statements = append(statements, fmt.Sprintf(
				`INSERT INTO items SELECT %s, 1, %s FROM numbers AS series WHERE series.n < %d ORDER BY series.n`,
				id, firstValue(rows, id), rows.Count-loaded))
		}
	}
	return append(statements, `ANALYZE TABLE items`)
}

func undoWrites(table db.Table) (statements []string) {
	for i, rows := range table {
		first, last, next := rowid.Of(i, 1), rowid.Of(i, rows.Count), rowid.Of(i+1, 0)
		statements = append(statements,
			fmt.Sprintf(`DELETE FROM items WHERE id > %d AND id < %d`, last, next),
			fmt.Sprintf(`UPDATE items SET version = 1, value = %s WHERE version > 1 AND id BETWEEN %d AND %d`,
				firstValue(rows, "id"), first, last))
	}
	return statements
}

// firstValue is an expression for version 1 of a row. It uses no MD5, which MySQL 9 leaves out.
func firstValue(rows db.Rows, id string) string {
	const hashDigits = 64
	if rows.CompressesTo == 0 {
		return fmt.Sprintf(`LEFT(REPEAT(SHA2(%s, 256), %d), %d)`, id, rows.ValueSize/hashDigits+1, rows.ValueSize)
	}
	digits := rows.RandomDigits()
	random := fmt.Sprintf(`(SELECT GROUP_CONCAT(SHA2(CONCAT(%s, '.', part.n), 512) SEPARATOR '')
		FROM numbers AS part WHERE part.n <= %d)`, id, digits/(2*hashDigits))
	return fmt.Sprintf(`CONCAT(LEFT(%s, %d), REPEAT('0', %d))`, random, digits, rows.ValueSize-digits)
}

// EachVersion implements db.Contents.
func (s *Server) EachVersion(ctx context.Context, ids []int64, visit func(id, version int64, absent bool)) error {
	const query = `SELECT wanted.id, COALESCE(version, 0), value IS NULL
		FROM JSON_TABLE('%s', '$[*]' COLUMNS (id BIGINT PATH '$')) AS wanted LEFT JOIN items ON items.id = wanted.id`
	var id, version int64
	var absent bool
	for some := range slices.Chunk(ids, 50_000) { // which fit in any server's largest packet
		err := s.query(ctx, fmt.Sprintf(query, asJSON(some)), []any{&id, &version, &absent}, func() error {
			visit(id, version, absent)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// EachRow implements db.Contents.
func (s *Server) EachRow(ctx context.Context, from int64, visit func(id, version int64, value string) error) error {
	query := fmt.Sprintf(`SELECT id, version, value FROM items WHERE id BETWEEN %d AND %d ORDER BY id DESC`,
		rowid.Of(rowid.Keyspace(from), 1), from)
	var id, version int64
	var value string
	return s.query(ctx, query, []any{&id, &version, &value}, func() error { return visit(id, version, value) })
}

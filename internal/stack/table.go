package stack

import (
	"context"
	"crypto/sha3"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// The app's statements.
const (
	// ReadQuery takes an id. A null prepares it at no cost.
	ReadQuery = "SELECT id, version, value FROM read_item($1)"
	// WriteQuery takes arrays of ids, versions and values, in which a null deletes,
	// and returns how many of the rows existed. Nulls prepare it at no cost.
	WriteQuery = "SELECT write_items($1, $2, $3)"
	// IDsQuery lists the rows.
	IDsQuery = "SELECT id FROM items WHERE value IS NOT NULL"
	// Publication has the table's changes, for logical replication.
	Publication = "item_changes"
)

// Table is the contents of the database.
type Table struct {
	Rows, ValueSize int64
	CompressesTo    float64 // zero for filler
}

// randomDigits is how many begin each value. A hexadecimal digit holds half a byte, and the rest repeats.
func (t Table) randomDigits() int64 {
	return min(t.ValueSize, int64(2*t.CompressesTo*float64(t.ValueSize)))
}

func (t Table) firstValue() string {
	if t.CompressesTo == 0 {
		return fmt.Sprintf(`rpad('', %d, md5(id::text))`, t.ValueSize)
	}
	return fmt.Sprintf(`rpad(left((SELECT string_agg(md5(id || '.' || i), '') FROM generate_series(0, %d) AS i), %d), %d, '0')`, t.randomDigits()/32, t.randomDigits(), t.ValueSize)
}

// Value is a later version of a row, of the same size and as compressible.
func (t Table) Value(id, version int64) string {
	word := fmt.Sprintf("%d.%d ", id, version)
	if t.CompressesTo == 0 {
		return strings.Repeat(word, int(t.ValueSize)/len(word)+1)[:t.ValueSize]
	}
	digits := hex.EncodeToString(sha3.SumSHAKE128([]byte(word), int(t.randomDigits()/2)))
	return digits + strings.Repeat("0", int(t.ValueSize)-len(digits))
}

// Use is what a trial does with the table.
type Use struct {
	QueryTime, WriteTime time.Duration
	Cores                int // statements at once; zero for no limit
	Writes               bool
}

// Reset readies the database for a trial: the table as it first was, the cost of
// each statement, and no session or replication slot left from the trial before.
func (db *Postgres) Reset(ctx context.Context, table Table, use Use) error {
	// Of a server that is not the lab's, only its own sessions and schema are touched.
	sessions := `backend_type IN ('client backend', 'walsender')`
	kind := "TABLE"
	if db.theirs != nil {
		// A logged table would reach the subscribers of a publication FOR ALL TABLES, and stop them.
		sessions, kind = `application_name = current_schema()`, "UNLOGGED TABLE"
	}
	own := func(statements ...string) []string {
		if db.theirs != nil {
			return nil
		}
		return statements
	}
	// A write that is still asleep must not land after the table has been put back.
	statements := []string{fmt.Sprintf(`DO $$ BEGIN LOOP
			PERFORM pg_terminate_backend(pid) FROM pg_stat_activity WHERE %s AND pid <> pg_backend_pid();
			EXIT WHEN NOT FOUND;
			PERFORM pg_sleep(0.005), pg_stat_clear_snapshot();
		END LOOP; END $$`, sessions)}
	statements = append(statements, own(`SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots`)...)
	firstValue := table.firstValue()
	if table != db.table {
		statements = slices.Concat(statements,
			own(`CREATE EXTENSION IF NOT EXISTS pg_stat_statements`, `DROP PUBLICATION IF EXISTS `+Publication),
			[]string{
				`CREATE SEQUENCE IF NOT EXISTS turns`, `CREATE SEQUENCE IF NOT EXISTS reads`,
				`DROP TABLE IF EXISTS items CASCADE`,
				fmt.Sprintf(`CREATE %s items AS SELECT id, 1::bigint AS version, %s AS value FROM generate_series(1, %d::bigint) AS id`, kind, firstValue, table.Rows),
				`ALTER TABLE items ADD PRIMARY KEY (id)`,
				`VACUUM ANALYZE items`,
			},
			own(`CREATE PUBLICATION `+Publication+` FOR TABLE items`),
		)
	} else if db.use.Writes {
		statements = append(statements,
			fmt.Sprint(`DELETE FROM items WHERE id > `, table.Rows),
			`UPDATE items SET version = 1, value = `+firstValue+` WHERE version > 1`,
			`VACUUM items`,
		)
	}
	statements = append(statements, db.readFunction(use), writeFunction(use), writeOneFunction)
	statements = append(statements, own(`CHECKPOINT`)...) // or a crash would replay the load, or lose it
	if err := db.execute(ctx, statements...); err != nil {
		return err
	}
	db.table, db.use = table, use
	return nil
}

func (db *Postgres) execute(ctx context.Context, statements ...string) error {
	return db.admin(ctx, func(conn *pgx.Conn) error {
		for _, statement := range statements {
			if _, err := conn.Exec(ctx, statement); err != nil {
				return fmt.Errorf("preparing the database: %w", err)
			}
		}
		return nil
	})
}

// takeCore holds one of the cores until the statement ends. Statements of one
// length that are dealt to the cores in turn wait as they would in a single queue.
// The table's own number keeps these locks apart from anyone else's.
func (u Use) takeCore() string {
	if u.Cores == 0 {
		return ""
	}
	return fmt.Sprintf("PERFORM pg_advisory_xact_lock('items'::regclass::int, (nextval('turns') %% %d)::int);", u.Cores)
}

// readFunction holds its connection for the query time, and an absent id costs the
// same. It sees the row as it was when it began, as a slow query's snapshot would.
// A null runs every statement too, or a session's first real read would be a burst of planning.
// A service may call it, and may not read the table, since that would cost it nothing.
func (db *Postgres) readFunction(use Use) string {
	var count string
	if db.theirs != nil { // which may lack pg_stat_statements, and whose statistics are not the lab's to reset
		count = "IF wanted <> 0 THEN PERFORM nextval('reads'); END IF;"
	}
	return fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION read_item(wanted bigint) RETURNS SETOF items LANGUAGE plpgsql SECURITY DEFINER AS $$
		BEGIN
			%s
			RETURN QUERY SELECT * FROM items WHERE id = wanted AND value IS NOT NULL;
			PERFORM pg_sleep(CASE WHEN wanted IS NULL THEN 0 ELSE %f END);
			%s
		END $$`, use.takeCore(), use.QueryTime.Seconds(), count)
}

// writeFunction commits at the end of the write time. A deleted row keeps its
// version, so that no late write can bring it back. The order avoids deadlocks.
func writeFunction(use Use) string {
	return fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION write_items(ids bigint[], versions bigint[], texts text[]) RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER AS $$
		DECLARE existed bigint;
		BEGIN
			%s
			PERFORM pg_sleep(CASE WHEN ids IS NULL THEN 0 ELSE %f END);
			SELECT count(value) INTO existed FROM items WHERE id = ANY (ids);
			INSERT INTO items SELECT * FROM unnest(ids, versions, texts) ORDER BY 1
				ON CONFLICT (id) DO UPDATE SET version = excluded.version, value = excluded.value WHERE items.version < excluded.version;
			RETURN existed;
		END $$`, use.takeCore(), use.WriteTime.Seconds())
}

// writeOneFunction is for a service.
const writeOneFunction = `CREATE OR REPLACE FUNCTION write_item(id bigint, version bigint, value text) RETURNS boolean LANGUAGE sql
	AS 'SELECT write_items(ARRAY[$1], ARRAY[$2], ARRAY[$3]) > 0'`

// EachVersion visits the given ids with their versions, 0 for one that was never stored.
func (db *Postgres) EachVersion(ctx context.Context, ids []int64, visit func(id, version int64, absent bool)) error {
	return db.admin(ctx, func(conn *pgx.Conn) error {
		var id, version int64
		var absent bool
		rows, _ := conn.Query(ctx, `SELECT id, coalesce(version, 0), value IS NULL FROM unnest($1::bigint[]) AS id LEFT JOIN items USING (id)`, ids)
		_, err := pgx.ForEachRow(rows, []any{&id, &version, &absent}, func() error { visit(id, version, absent); return nil })
		return err
	})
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
	query := `SELECT coalesce(sum(calls), 0)::bigint FROM pg_stat_statements WHERE query LIKE 'SELECT%FROM read_item(%'`
	if db.theirs != nil {
		query = `SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM reads`
	}
	err = db.admin(ctx, func(conn *pgx.Conn) error { return conn.QueryRow(ctx, query).Scan(&count) })
	return count, err
}

// ResetReads sets that count to zero.
func (db *Postgres) ResetReads(ctx context.Context) error {
	statement := `SELECT pg_stat_statements_reset()`
	if db.theirs != nil {
		statement = `SELECT setval('reads', 1, false)`
	}
	return db.execute(ctx, statement)
}

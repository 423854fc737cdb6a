package postgres

import (
	"fmt"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// takeCore holds one of the cores until the statement ends. Statements of one
// length that are dealt to the cores in turn wait as they would in a single queue.
// The table's own number keeps these locks apart from anyone else's.
func takeCore(use db.Use) string {
	if use.Cores == 0 {
		return ""
	}
	const lock = "PERFORM pg_advisory_xact_lock('items'::regclass::int, (nextval('turns') %% %d)::int);"
	return fmt.Sprintf(lock, use.Cores)
}

// readFunction holds its connection for the query time, and an absent id costs the
// same. It sees the row as it was when it began, as a slow query's snapshot would.
// A null runs every statement too, or a session's first real read would be a burst of planning.
// A service may call it, and may not read the table, since that would cost it nothing.
func (s *Server) readFunction(use db.Use) string {
	var count string
	if s.external != nil { // which may lack pg_stat_statements, and whose statistics are not the lab's to reset
		count = "IF wanted <> 0 THEN PERFORM nextval('reads'); END IF;"
	}
	return fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION read_item(wanted bigint) RETURNS SETOF items
		LANGUAGE plpgsql SECURITY DEFINER AS $$
		BEGIN
			%s
			RETURN QUERY SELECT * FROM items WHERE id = wanted AND value IS NOT NULL;
			PERFORM pg_sleep(CASE WHEN wanted IS NULL THEN 0 ELSE %f END);
			%s
		END $$`, takeCore(use), use.QueryTime.Seconds(), count)
}

// writeFunction commits at the end of the write time. A deleted row keeps its
// version, so that no late write can bring it back. The order avoids deadlocks.
func writeFunction(use db.Use) string {
	return fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION write_items(ids bigint[], versions bigint[], texts text[]) RETURNS bigint
		LANGUAGE plpgsql SECURITY DEFINER AS $$
		DECLARE existed bigint;
		BEGIN
			%s
			PERFORM pg_sleep(CASE WHEN ids IS NULL THEN 0 ELSE %f END);
			SELECT count(value) INTO existed FROM items WHERE id = ANY (ids);
			INSERT INTO items SELECT * FROM unnest(ids, versions, texts) ORDER BY 1
				ON CONFLICT (id) DO UPDATE SET version = excluded.version, value = excluded.value
				WHERE items.version < excluded.version;
			RETURN existed;
		END $$`, takeCore(use), use.WriteTime.Seconds())
}

// writeOneFunction is for a service.
const writeOneFunction = `CREATE OR REPLACE FUNCTION write_item(id bigint, version bigint, value text)
	RETURNS boolean LANGUAGE sql AS 'SELECT write_items(ARRAY[$1], ARRAY[$2], ARRAY[$3]) > 0'`

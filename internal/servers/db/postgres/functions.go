package postgres

import (
	"fmt"

	"github.com/cachelab/cachelab/internal/rowid"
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

// readFunctions are read_item and, for a batch, read_items.
func (s *Server) readFunctions(use db.Use) string {
	return s.readFunction(use, "read_item(wanted bigint)", "id = wanted", "wanted") + ";" +
		s.readFunction(use, "read_items(wanted bigint[])", "id = ANY (wanted)", "wanted[1]")
}

// readFunction holds its connection for the query time of its first id's keyspace, and an absent id
// costs the same. It sees the rows as they were when it began, as a slow query's snapshot would.
// A null runs every statement too, or a session's first real read would be a burst of planning.
// A service may call it, and may not read the table, since that would cost it nothing.
func (s *Server) readFunction(use db.Use, signature, condition, firstID string) string {
	var count string
	if s.external != nil { // which may lack pg_stat_statements, and whose statistics are not the lab's to reset
		count = "IF " + firstID + " <> 0 THEN PERFORM nextval('reads'); END IF;"
	}
	return fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION %s RETURNS SETOF items
		LANGUAGE plpgsql SECURITY DEFINER AS $$
		BEGIN
			%s
			RETURN QUERY SELECT * FROM items WHERE %s AND value IS NOT NULL;
			PERFORM pg_sleep(%s);
			%s
		END $$`, signature, takeCore(use), condition, secondsFor(use, firstID), count)
}

// secondsFor is an expression for the query time of an id.
func secondsFor(use db.Use, id string) string {
	cases := fmt.Sprintf("CASE WHEN %s IS NULL THEN 0", id)
	for keyspace := len(use.QueryTimes) - 1; keyspace > 0; keyspace-- {
		cases += fmt.Sprintf(" WHEN %s >= %d THEN %f", id, rowid.Of(keyspace, 0), use.QueryTimes[keyspace].Seconds())
	}
	return fmt.Sprintf("%s ELSE %f END", cases, use.QueryTimes[0].Seconds())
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

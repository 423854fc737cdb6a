package mysql

import (
	"fmt"
	"strings"

	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/internal/servers/db"
)

// procedure is a stored procedure. It runs in the name of the lab, so a service may call
// it, and need not be let at the table, which would cost it nothing.
type procedure struct{ name, parameters, body string }

// replace is the statements that make it anew.
func (p procedure) replace() []string {
	return []string{
		`DROP PROCEDURE IF EXISTS ` + p.name,
		fmt.Sprintf(`CREATE PROCEDURE %s(%s) BEGIN %s END`, p.name, p.parameters, p.body),
	}
}

// onACore holds one of the cores while the statements run. Statements of one length that are dealt to the cores in
// turn wait as they would in a single queue. UUID_SHORT counts the turns, and the schema keeps the locks the lab's own.
func onACore(use db.Use, statements string) string {
	if use.Cores == 0 {
		return statements
	}
	return fmt.Sprintf(`
		DECLARE core VARCHAR(64) DEFAULT CONCAT(DATABASE(), '.', UUID_SHORT() %% %d);
		DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN DO RELEASE_LOCK(core); RESIGNAL; END;
		DO GET_LOCK(core, 86400);
		%s
		DO RELEASE_LOCK(core);`, use.Cores, statements)
}

// readProcedures are read_item, read_items for a JSON array of ids, and time_read, which is not counted.
func readProcedures(use db.Use) []procedure {
	const batch = `JSON_TABLE(wanted, '$[*]' COLUMNS (id BIGINT PATH '$')) AS batch
		STRAIGHT_JOIN items ON items.id = batch.id WHERE TRUE`
	return []procedure{
		{"read_item", "wanted BIGINT", read(use, "wanted", "items WHERE id = wanted")},
		{"read_items", "wanted LONGTEXT", read(use, "CAST(JSON_EXTRACT(wanted, '$[0]') AS SIGNED)", batch)},
		{"time_read", "", read(use, "0", "items WHERE id = 0")},
	}
}

// read holds its connection for the query time of its first id's keyspace, and an absent id costs the same.
// It is one statement, whose look at the query time fixes its snapshot, so it sees the rows as they were when it
// began. The sleep comes first and gives no row, or a client could use the rows early. A null costs nothing.
func read(use db.Use, firstID, rows string) string {
	keyspace := fmt.Sprintf("LEAST(GREATEST(%s, 0) >> %d, %d)", firstID, rowid.Bits, len(use.QueryTimes)-1)
	return onACore(use, fmt.Sprintf(`
		SELECT NULL AS id, NULL AS version, NULL AS value FROM query_times WHERE keyspace = %s AND SLEEP(seconds) > 1
		UNION ALL
		SELECT items.id, version, value FROM %s AND value IS NOT NULL;`, keyspace, rows))
}

// setQueryTimes changes a table, since a procedure cannot be replaced while it is being called.
func setQueryTimes(use db.Use) string {
	var rows []string
	for keyspace, queryTime := range use.QueryTimes {
		rows = append(rows, fmt.Sprintf("(%d, %f)", keyspace, queryTime.Seconds()))
	}
	return `REPLACE INTO query_times VALUES ` + strings.Join(rows, ", ")
}

// changedRows reads a JSON array of rows, in which a missing value deletes.
func changedRows(array string) string {
	return `JSON_TABLE(` + array + `, '$[*]' COLUMNS (
		id BIGINT PATH '$.id', version BIGINT PATH '$.version', value MEDIUMTEXT CHARSET utf8mb4 PATH '$.value'
	)) AS changed`
}

// store keeps the highest version of each row. A deleted row keeps its version, so
// that no late write can bring it back. The order avoids deadlocks.
func store(array string) string {
	return `INSERT INTO items SELECT * FROM ` + changedRows(array) + ` ORDER BY changed.id
		ON DUPLICATE KEY UPDATE
			value = IF(changed.version > items.version, changed.value, items.value),
			version = GREATEST(changed.version, items.version)`
}

// writeProcedures are write_items and, for a service, write_item. Each commits
// at the end of the write time, and then gives how many of the rows existed.
func writeProcedures(use db.Use) []procedure {
	const oneRow = `IF(new_value IS NULL,
		JSON_ARRAY(JSON_OBJECT('id', new_id, 'version', new_version)),
		JSON_ARRAY(JSON_OBJECT('id', new_id, 'version', new_version, 'value', new_value)))`
	write := `DECLARE existed BIGINT;` + onACore(use, fmt.Sprintf(`
		DO SLEEP(IF(changes IS NULL, 0, %f));
		SELECT COUNT(items.value) INTO existed FROM %s STRAIGHT_JOIN items ON items.id = changed.id;
		%s;`, use.WriteTime.Seconds(), changedRows("changes"), store("changes"))) + `SELECT existed;`
	return []procedure{
		{"write_items", "changes LONGTEXT", write},
		{
			"write_item", "new_id BIGINT, new_version BIGINT, new_value MEDIUMTEXT",
			`DECLARE changes LONGTEXT DEFAULT ` + oneRow + `;` + write,
		},
	}
}

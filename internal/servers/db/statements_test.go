package db

import "testing"

func TestStatementsAreToldApart(t *testing.T) {
	for want, statements := range map[StatementKind][]string{
		Reading: {
			"SELECT id, version, value FROM read_item($1)",
			"select read_item($1)",
			"CALL `read_item` (?)",
			"-- name: insert into nothing\nWITH a AS (SELECT $1) SELECT * FROM a",
			"SELECT name, pg_sleep($2) FROM shop WHERE id = $1 FOR UPDATE",
			"SELECT p.* FROM pg_sleep($2), products p",
		},
		Writing: {
			"SELECT write_item($1, $2, $3)",
			"/* app */ UPDATE shop s\nSET n = $1",
			"insert into a select * from b",
			"DELETE FROM a",
			"CALL `write_item` (...)",
			"REPLACE INTO `a` VALUES (...)",
			"INSERT IGNORE INTO `a` VALUES (?)",
		},
		Overhead: {
			"BEGIN",
			"SELECT $1",
			"SET x = 1",
			"SELECT pg_advisory_unlock_all()",
			"select pg_catalog.version()",
			"SELECT t.oid FROM pg_type t",
			";",
			"SELECT @@max_allowed_packet, VERSION()",
			"SELECT SCHEMA ( )",
			"SELECT ? FROM DUAL",
			"SELECT * FROM `information_schema` . `tables`",
		},
	} {
		for _, statement := range statements {
			if got := KindOf(statement); got != want {
				t.Errorf("%q is of kind %d, not %d", statement, got, want)
			}
		}
	}
}

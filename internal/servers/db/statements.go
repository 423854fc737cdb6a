package db

import "regexp"

// StatementKind is what a service's statement counts as.
type StatementKind int

// The kinds.
const (
	Overhead StatementKind = iota // such as BEGIN, SET, SELECT 1, or a driver's look at the catalog
	Reading
	Writing
)

var (
	sqlComment = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/`)
	sqlWrite   = regexp.MustCompile(`(?is)\b((insert(\s+ignore)?|replace|merge)\s+into|delete\s+from|` +
		`update\s.+\sset|write_items?)\b`)
	sqlRead    = regexp.MustCompile(`(?is)\bselect\b.*(\bfrom\b|\w\s*\()|^\s*call\b`)
	sqlCatalog = regexp.MustCompile(`(?i)\b(from|join)\s+["\x60]?(pg_catalog|` +
		`pg_(class|type|attribute|namespace|index|range|enum|proc|settings|constraint)\b|information_schema)|` +
		`^\s*select\s+(pg_catalog\.)?(version|now|current_\w+|set_config|pg_advisory\w+|pg_backend_pid)\s*\(|` +
		`^\s*select\s+(@@|\x60?(version|database|schema|connection_id|last_insert_id|(get|release)_lock)\x60?\s*\(|` +
		`(1|\?)\s+from\s+dual\s*$)`)
)

// KindOf tells by a statement's text, in the dialect of either engine.
func KindOf(statement string) StatementKind {
	statement = sqlComment.ReplaceAllString(statement, " ")
	switch {
	case sqlWrite.MatchString(statement):
		return Writing
	case sqlRead.MatchString(statement) && !sqlCatalog.MatchString(statement):
		return Reading
	}
	return Overhead
}

// Count adds so many completed statements.
func (a *Activity) Count(kind StatementKind, statements int64) {
	switch kind {
	case Reading:
		a.Reads += statements
	case Writing:
		a.Writes += statements
	}
}

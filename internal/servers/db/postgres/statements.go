package postgres

import "regexp"

type statementKind int

const (
	overhead statementKind = iota // such as BEGIN, SET, SELECT 1, or a driver's look at the catalog
	reading
	writing
)

var (
	sqlComment = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/`)
	sqlWrite   = regexp.MustCompile(`(?is)\b(insert\s+into|delete\s+from|merge\s+into|update\s.+\sset|write_items?)\b`)
	sqlRead    = regexp.MustCompile(`(?is)\bselect\b.*(\bfrom\b|\w\s*\()|^\s*call\b`)
	sqlCatalog = regexp.MustCompile(`(?i)\b(from|join)\s+"?(pg_catalog|` +
		`pg_(class|type|attribute|namespace|index|range|enum|proc|settings|constraint)\b|information_schema)|` +
		`^\s*select\s+(pg_catalog\.)?(version|now|current_\w+|set_config|pg_advisory\w+|pg_backend_pid)\s*\(`)
)

func kindOf(statement string) statementKind {
	statement = sqlComment.ReplaceAllString(statement, " ")
	switch {
	case sqlWrite.MatchString(statement):
		return writing
	case sqlRead.MatchString(statement) && !sqlCatalog.MatchString(statement):
		return reading
	}
	return overhead
}

package stack

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
)

// Meter follows a guest's statements in PostgreSQL's own statistics, on a connection
// of its own. One goroutine at a time may use it.
type Meter struct {
	db         *Postgres
	conn       *pgx.Conn
	serverBorn time.Time
	statements map[int64]*metered // by query id
}

type metered struct {
	calls int64
	kind  statementKind
}

// Activity is what a guest has completed since the last sample, and what it is running now.
type Activity struct{ Reads, Writes, Running int64 }

// NewMeter starts from statistics that have been reset.
func (db *Postgres) NewMeter() *Meter { return &Meter{db: db, statements: map[int64]*metered{}} }

type statementKind int

const (
	chatter statementKind = iota // such as BEGIN, SET, SELECT 1, or a driver's look at the catalog
	reading
	writing
)

var (
	sqlComment = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/`)
	sqlWrite   = regexp.MustCompile(`(?is)\b(insert\s+into|delete\s+from|merge\s+into|update\s.+\sset|write_items?)\b`)
	sqlRead    = regexp.MustCompile(`(?is)\bselect\b.*(\bfrom\b|\w\s*\()|^\s*call\b`)
	sqlCatalog = regexp.MustCompile(`(?i)\b(from|join)\s+"?(pg_catalog|pg_(class|type|attribute|namespace|index|range|enum|proc|settings|constraint)\b|information_schema)|^\s*select\s+(pg_catalog\.)?(version|now|current_\w+|set_config|pg_advisory\w+|pg_backend_pid)\s*\(`)
)

func kindOf(statement string) statementKind {
	switch statement = sqlComment.ReplaceAllString(statement, " "); {
	case sqlWrite.MatchString(statement):
		return writing
	case sqlRead.MatchString(statement) && !sqlCatalog.MatchString(statement):
		return reading
	}
	return chatter
}

// Sample fails while the server is dead or frozen. What it missed is in the next,
// except for what a crash has erased.
func (m *Meter) Sample(ctx context.Context) (activity Activity, err error) {
	if !m.db.running() {
		return activity, errors.New(m.db.name + " is not running")
	}
	if m.conn == nil || m.conn.IsClosed() {
		if m.conn, err = m.db.connect(ctx); err != nil {
			return activity, err
		}
	}
	var born time.Time
	err = m.conn.QueryRow(ctx, `SELECT pg_postmaster_start_time(), count(*) FROM pg_stat_activity WHERE usename = $1 AND state = 'active'`, guestName).Scan(&born, &activity.Running)
	if err != nil {
		return Activity{}, err
	}
	if !born.Equal(m.serverBorn) {
		clear(m.statements)
		m.serverBorn = born
	}

	type row struct {
		ID, Calls int64
		Text      string
	}
	rows, _ := m.conn.Query(ctx, `SELECT queryid, sum(calls)::bigint, coalesce(min(query), '') FROM pg_stat_statements WHERE userid = $1::text::regrole GROUP BY 1`, guestName)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[row])
	for _, r := range all {
		if m.statements[r.ID] == nil {
			m.statements[r.ID] = &metered{kind: kindOf(r.Text)}
		}
		switch s := m.statements[r.ID]; s.kind {
		case reading:
			activity.Reads, s.calls = activity.Reads+max(0, r.Calls-s.calls), r.Calls
		case writing:
			activity.Writes, s.calls = activity.Writes+max(0, r.Calls-s.calls), r.Calls
		}
	}
	return activity, err
}

// Close ends its connection.
func (m *Meter) Close() {
	if m.conn != nil {
		_ = m.conn.Close(context.Background())
	}
}

package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// meter implements db.Meter with pg_stat_statements, on a connection of its own.
type meter struct {
	server      *Server
	conn        *pgx.Conn
	serverStart time.Time
	statements  map[int64]*statementCount // by query id
}

type statementCount struct {
	calls int64
	kind  db.StatementKind
}

// NewMeter implements db.Shared.
func (s *Server) NewMeter() db.Meter {
	return &meter{server: s, statements: map[int64]*statementCount{}}
}

const (
	runningQuery = `SELECT pg_postmaster_start_time(), count(*)
		FROM pg_stat_activity WHERE usename = $1 AND state = 'active'`
	callsQuery = `SELECT queryid, sum(calls)::bigint, coalesce(min(query), '')
		FROM pg_stat_statements WHERE userid = $1::text::regrole GROUP BY 1`
)

// callsRow is a row of callsQuery.
type callsRow struct {
	ID, Calls int64
	Text      string
}

func (m *meter) Sample(ctx context.Context) (activity db.Activity, err error) {
	if !m.server.Running() {
		return activity, errors.New(m.server.Name() + " is not running")
	}
	if m.conn == nil || m.conn.IsClosed() {
		if m.conn, err = m.server.connectDirect(ctx); err != nil {
			return activity, err
		}
	}
	var serverStart time.Time
	err = m.conn.QueryRow(ctx, runningQuery, serviceRole).Scan(&serverStart, &activity.Running)
	if err != nil {
		return db.Activity{}, err
	}
	if !serverStart.Equal(m.serverStart) { // a crash has erased the statistics
		clear(m.statements)
		m.serverStart = serverStart
	}

	rows, _ := m.conn.Query(ctx, callsQuery, serviceRole)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[callsRow])
	for _, row := range all {
		activity.Count(m.newCalls(row))
	}
	return activity, err
}

// newCalls is how often a statement has completed since the last sample.
func (m *meter) newCalls(row callsRow) (db.StatementKind, int64) {
	seen := m.statements[row.ID]
	if seen == nil {
		seen = &statementCount{kind: db.KindOf(row.Text)}
		m.statements[row.ID] = seen
	}
	calls := max(0, row.Calls-seen.calls)
	seen.calls = row.Calls
	return seen.kind, calls
}

func (m *meter) Close() {
	if m.conn != nil {
		_ = m.conn.Close(context.Background())
	}
}

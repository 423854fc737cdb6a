package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// Reads implements db.Counter.
func (s *Server) Reads(ctx context.Context) (db.ReadCount, error) {
	sinceStart, err := s.readsSinceStart(ctx)
	if err != nil {
		return db.ReadCount{}, err
	}
	return s.tally.Total(sinceStart), nil
}

// readsSinceStart is PostgreSQL's own count of completed reads. A crash sets it back to zero.
func (s *Server) readsSinceStart(ctx context.Context) (count int64, err error) {
	query := `SELECT coalesce(sum(calls), 0)::bigint FROM pg_stat_statements WHERE query LIKE 'SELECT%FROM read_item%(%'`
	if s.external != nil {
		query = `SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM reads`
	}
	err = s.admin(ctx, func(conn *pgx.Conn) error { return conn.QueryRow(ctx, query).Scan(&count) })
	return count, err
}

// ResetReads implements db.Counter.
func (s *Server) ResetReads(ctx context.Context) error {
	s.tally.Reset()
	if s.external != nil {
		return s.execute(ctx, `SELECT setval('reads', 1, false)`)
	}
	return s.execute(ctx, `SELECT pg_stat_statements_reset()`)
}

// Kill ends the server as a crash would. It saves the count of reads first.
func (s *Server) Kill(ctx context.Context) error {
	return s.tally.Crash(ctx, s.readsSinceStart, s.Server.Kill)
}

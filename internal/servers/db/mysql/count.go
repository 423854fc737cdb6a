package mysql

import (
	"context"
	"errors"

	"github.com/cachelab/cachelab/internal/servers/db"
)

var errNotCounted = errors.New("the server's Performance Schema does not count the lab's reads")

// Reads implements db.Counter. An external server may keep no count, or keep it from the lab's user.
func (s *Server) Reads(ctx context.Context) (db.ReadCount, error) {
	reads, err := s.readsSinceReset(ctx)
	if s.keepsNoCount(err) {
		return db.ReadCount{Lost: true}, nil
	}
	if err != nil {
		return db.ReadCount{}, err
	}
	return s.tally.Total(reads), nil
}

// ResetReads implements db.Counter. It leaves the statistics as they are, since they may not be the lab's own.
func (s *Server) ResetReads(ctx context.Context) error {
	s.tally.Reset()
	reads, err := s.readsSinceStart(ctx)
	s.readsBefore.Store(reads)
	if s.keepsNoCount(err) {
		return nil
	}
	return err
}

func (s *Server) keepsNoCount(err error) bool {
	_, refused := refusal(err)
	return s.external && (refused || errors.Is(err, errNotCounted))
}

func (s *Server) readsSinceReset(ctx context.Context) (int64, error) {
	reads, err := s.readsSinceStart(ctx)
	return reads - s.readsBefore.Load(), err
}

// readsSinceStart is the server's own count of calls that have ended. A crash sets it back to zero.
func (s *Server) readsSinceStart(ctx context.Context) (int64, error) {
	const query = `SELECT COALESCE(SUM(count_star), 0) FROM performance_schema.events_statements_summary_by_program
		WHERE object_schema = DATABASE() AND object_name IN ('read_item', 'read_items')`
	var reads int64
	err := s.query(ctx, query, []any{&reads}, keepLast)
	if err == nil && s.external && reads == 0 { // a pool calls both procedures as it opens
		return 0, errNotCounted
	}
	return reads, err
}

// Kill ends the server as a crash would. It saves the count of reads first.
func (s *Server) Kill(ctx context.Context) error {
	err := s.tally.Crash(ctx, s.readsSinceReset, s.Server.Kill)
	s.readsBefore.Store(0)
	return err
}

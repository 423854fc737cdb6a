package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/cachelab/cachelab/internal/servers/override"
)

// SlowQueries adds to the time for which each read holds its connection.
func (s *Server) SlowQueries(ctx context.Context, extra time.Duration) (override.Undo, error) {
	return s.slowdowns.Add(ctx, extra, s.slowDown)
}

func (s *Server) slowDown(ctx context.Context, by time.Duration) error {
	if s.standby { // it cannot change a function, so each read brings its time
		return nil
	}
	return s.IfRunning(ctx, func(ctx context.Context) error {
		return s.admin(ctx, func(conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, s.readFunctions(s.use.SlowerBy(by)))
			return err
		})
	})
}

// Slowdown implements db.Slowed.
func (s *Server) Slowdown() time.Duration { return s.slowdowns.Sum() }

// TimeRead times one read that is not counted, and gives what it takes with no fault.
func (s *Server) TimeRead(ctx context.Context) (took, usual time.Duration, err error) {
	return s.timeRead(ctx, `SELECT read_item(0)`) // Reads goes by the FROM, which this lacks
}

func (s *Server) timeRead(ctx context.Context, query string, args ...any) (took, usual time.Duration, err error) {
	conn, err := s.connectDirect(ctx)
	if err != nil {
		return 0, 0, err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	began := time.Now()
	_, err = conn.Exec(ctx, query, args...)
	return time.Since(began), s.use.QueryTime(0), err
}

// LockTable takes the lock that ALTER TABLE would, which stops every read.
func (s *Server) LockTable(ctx context.Context) (override.Undo, error) {
	return s.lock.Hold(ctx, func(ctx context.Context) (func(context.Context), error) {
		conn, err := s.connectDirect(ctx)
		if err != nil {
			return nil, err
		}
		_, err = conn.Exec(ctx, `BEGIN; LOCK TABLE items IN ACCESS EXCLUSIVE MODE`)
		// A crash may have ended the session, and the lock with it.
		return func(ctx context.Context) { _ = conn.Close(ctx) }, err
	})
}

// TableLocked says whether a read of the table has to wait.
func (s *Server) TableLocked(ctx context.Context) (bool, error) {
	err := s.admin(ctx, func(conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `DO $$ BEGIN LOCK TABLE items IN ACCESS SHARE MODE NOWAIT; END $$`)
		return err
	})
	const lockNotAvailable = "55P03"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == lockNotAvailable {
		return true, nil
	}
	return false, err
}

package postgres

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/cachelab/cachelab/internal/servers/override"
)

// SlowQueries adds to the time for which each read holds its connection.
func (s *Server) SlowQueries(ctx context.Context, extra time.Duration) (override.Undo, error) {
	return s.slowdowns.Add(ctx, float64(extra), s.applySlowdowns)
}

func (s *Server) applySlowdowns(ctx context.Context, extras []float64) error {
	var slowdown time.Duration
	for _, extra := range extras {
		slowdown += time.Duration(extra)
	}
	s.slowdown.Store(int64(slowdown))
	return s.IfRunning(ctx, func(ctx context.Context) error {
		return s.admin(ctx, func(conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, s.readFunctions(s.use.SlowerBy(slowdown)))
			return err
		})
	})
}

// Slowdown implements db.Slowed.
func (s *Server) Slowdown() time.Duration { return time.Duration(s.slowdown.Load()) }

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

// tableLock is one session that holds the table for all the faults that want it held.
type tableLock struct {
	mu      sync.Mutex
	holders int
	conn    *pgx.Conn
}

// LockTable takes the lock that ALTER TABLE would, which stops every read.
func (s *Server) LockTable(ctx context.Context) (_ override.Undo, err error) {
	lock := &s.lock
	lock.mu.Lock()
	defer lock.mu.Unlock()
	if lock.holders == 0 {
		if lock.conn, err = s.connectDirect(ctx); err != nil {
			return nil, err
		}
		_, err = lock.conn.Exec(ctx, `BEGIN; LOCK TABLE items IN ACCESS EXCLUSIVE MODE`)
	}
	lock.holders++
	return func(ctx context.Context) error {
		lock.mu.Lock()
		defer lock.mu.Unlock()
		lock.holders--
		if lock.holders == 0 {
			_ = lock.conn.Close(ctx) // a crash may have ended the session, and the lock with it
		}
		return nil
	}, err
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

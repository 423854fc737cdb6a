package mysql

import (
	"context"
	"fmt"
	"time"

	"github.com/cachelab/cachelab/internal/servers/override"
)

// SlowQueries adds to the time for which each read holds its connection.
func (s *Server) SlowQueries(ctx context.Context, extra time.Duration) (override.Undo, error) {
	return s.slowdowns.Add(ctx, extra, s.slowDown)
}

func (s *Server) slowDown(ctx context.Context, by time.Duration) error {
	return s.IfRunning(ctx, func(ctx context.Context) error {
		return s.execute(ctx, setQueryTimes(s.use.SlowerBy(by)))
	})
}

// Slowdown implements db.Slowed.
func (s *Server) Slowdown() time.Duration { return s.slowdowns.Sum() }

// TimeRead times one read that is not counted, and gives what it takes with no fault.
func (s *Server) TimeRead(ctx context.Context) (took, usual time.Duration, err error) {
	session, err := s.openSession()
	if err != nil {
		return 0, 0, err
	}
	defer session.Close()
	if err := session.PingContext(ctx); err != nil {
		return 0, 0, err
	}
	began := time.Now()
	_, err = session.ExecContext(ctx, `CALL time_read()`)
	return time.Since(began), s.use.QueryTime(0), err
}

// LockTable takes a metadata lock as ALTER TABLE would, which stops every read.
func (s *Server) LockTable(ctx context.Context) (override.Undo, error) {
	return s.lock.Hold(ctx, func(ctx context.Context) (func(context.Context), error) {
		session, err := s.openSession()
		if err != nil {
			return nil, err
		}
		_, err = session.ExecContext(ctx, `LOCK TABLES items WRITE`)
		return func(context.Context) { _ = session.Close() }, err
	})
}

// TableLocked says whether a read of the table has to wait. MySQL cannot
// be told to give up in under a second, so the lab asks what the read is doing.
func (s *Server) TableLocked(ctx context.Context) (locked bool, err error) {
	session, err := s.openSession()
	if err != nil {
		return false, err
	}
	defer session.Close()
	var id int64
	if err := eachRow(ctx, session, `SELECT CONNECTION_ID()`, []any{&id}, keepLast); err != nil {
		return false, err
	}

	reading, giveUp := context.WithCancel(ctx)
	defer giveUp()
	ended := make(chan error, 1)
	go func() {
		_, err := session.ExecContext(reading, `SELECT id FROM items LIMIT 1`)
		ended <- err
	}()
	waits := fmt.Sprintf(`SELECT COUNT(*) FROM information_schema.processlist
		WHERE id = %d AND state = 'Waiting for table metadata lock'`, id)
	for !locked && err == nil {
		select {
		case err := <-ended:
			return false, err
		case <-time.After(time.Millisecond):
			err = s.query(ctx, waits, []any{&locked}, keepLast)
		}
	}
	return locked, err
}

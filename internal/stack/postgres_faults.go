package stack

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// SlowQueries adds to the time for which each read holds its connection.
func (db *Postgres) SlowQueries(ctx context.Context, extra time.Duration) (Undo, error) {
	return db.slowdowns.add(ctx, float64(extra), db.applySlowdowns)
}

func (db *Postgres) applySlowdowns(ctx context.Context, extras []float64) error {
	slowed := db.use
	for _, extra := range extras {
		slowed.QueryTime += time.Duration(extra)
	}
	return db.whileRunning(ctx, func(ctx context.Context) error {
		return db.admin(ctx, func(conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, db.readFunction(slowed))
			return err
		})
	})
}

// TimeRead times one read that is not counted, and gives what it takes with no fault.
func (db *Postgres) TimeRead(ctx context.Context) (took, usual time.Duration, err error) {
	conn, err := db.connect(ctx)
	if err != nil {
		return 0, 0, err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	began := time.Now()
	_, err = conn.Exec(ctx, `SELECT read_item(0)`) // Reads goes by the FROM, which this lacks
	return time.Since(began), db.use.QueryTime, err
}

// tableLock is one session that holds the table for all the faults that want it held.
type tableLock struct {
	mu      sync.Mutex
	holders int
	conn    *pgx.Conn
}

// LockTable takes the lock that ALTER TABLE would, which stops every read.
func (db *Postgres) LockTable(ctx context.Context) (_ Undo, err error) {
	lock := &db.lock
	lock.mu.Lock()
	defer lock.mu.Unlock()
	if lock.holders == 0 {
		if lock.conn, err = db.connect(ctx); err != nil {
			return nil, err
		}
		_, err = lock.conn.Exec(ctx, `BEGIN; LOCK TABLE items IN ACCESS EXCLUSIVE MODE`)
	}
	lock.holders++
	return func(ctx context.Context) error {
		lock.mu.Lock()
		defer lock.mu.Unlock()
		if lock.holders--; lock.holders == 0 {
			_ = lock.conn.Close(ctx) // a crash may have ended the session, and the lock with it
		}
		return nil
	}, err
}

// TableLocked says whether a read of the table has to wait.
func (db *Postgres) TableLocked(ctx context.Context) (bool, error) {
	err := db.admin(ctx, func(conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `DO $$ BEGIN LOCK TABLE items IN ACCESS SHARE MODE NOWAIT; END $$`)
		return err
	})
	const lockNotAvailable = "55P03"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == lockNotAvailable {
		return true, nil
	}
	return false, err
}

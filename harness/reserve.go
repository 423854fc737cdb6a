package harness

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
)

// reserve resizes a pool, which pgx cannot do, by holding the connections that the app may not use.
type reserve struct {
	pool *pgxpool.Pool
	mu   sync.Mutex
	held []*pgxpool.Conn
}

// leave holds all but so many.
func (r *reserve) leave(ctx context.Context, connections int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	wanted := int(r.pool.Config().MaxConns) - connections
	for len(r.held) < wanted {
		conn, err := r.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		r.held = append(r.held, conn)
	}
	for _, conn := range r.held[wanted:] {
		conn.Release()
	}
	r.held = r.held[:wanted]
	return nil
}

func (r *reserve) release() {
	_ = r.leave(context.Background(), int(r.pool.Config().MaxConns)) // it takes none, so it cannot fail
}

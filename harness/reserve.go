package harness

import (
	"context"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"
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
	// All at once, or each would go to the back of a long queue.
	taken := make([]*pgxpool.Conn, max(0, wanted-len(r.held)))
	var taking errgroup.Group
	for i := range taken {
		taking.Go(func() (err error) { taken[i], err = r.pool.Acquire(ctx); return err })
	}
	err := taking.Wait()
	if r.held = append(r.held, slices.DeleteFunc(taken, func(c *pgxpool.Conn) bool { return c == nil })...); err != nil {
		return err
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

package db

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// PoolConfig is the size of a pool, and what its connections are for.
type PoolConfig struct {
	Size   int  // connections that may be used at first
	Most   int  // that it may be resized to; at least Size
	Writes bool // prepare the statement that writes too
}

// Pool is the app's connections. Callers wait for one first in, first out, in a queue with no
// bound. The connection that was released last is used first. None is ever pinged: a ping
// after a quiet second would come just as a stampede begins.
type Pool struct {
	server  Connector
	most    int
	slots   *semaphore.Weighted // one for each connection that is in use, opening or broken and closing
	waiting atomic.Int64

	closed     context.Context
	markClosed context.CancelFunc
	conns      sync.WaitGroup // from the start of each dial to the end of its Close

	mu     sync.Mutex
	idle   []Conn
	inUse  map[Conn]int // to the number of resets before it was acquired or dialled
	resets int

	resizeMu sync.Mutex
	reserved []Conn       // acquired by the pool itself, so that only its size is left
	unusable atomic.Int64 // how many those are, for Busy
}

var errPoolClosed = errors.New("closed pool")

// OpenPool opens and prepares all the connections that the pool can grow to, so that no trial pays for that.
func OpenPool(ctx context.Context, server Connector, config PoolConfig) (*Pool, error) {
	most := max(config.Most, config.Size)
	p := &Pool{server: server, most: most, slots: semaphore.NewWeighted(int64(most)), inUse: map[Conn]int{}}
	p.closed, p.markClosed = context.WithCancel(context.Background())
	err := p.fill(ctx, config.Writes)
	if err == nil {
		err = p.Resize(ctx, config.Size)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Pool) fill(ctx context.Context, writes bool) error {
	for range p.most {
		conn, err := p.acquire(ctx)
		if err != nil {
			return err
		}
		defer p.Release(conn) // kept until all are open, or the pool would hand out the same one
		if err := conn.Prepare(ctx, writes); err != nil {
			return err
		}
	}
	return nil
}

// Acquire waits its turn for a connection, and opens one if none is idle.
func (p *Pool) Acquire(ctx context.Context) (Conn, error) {
	p.waiting.Add(1)
	defer p.waiting.Add(-1)
	return p.acquire(ctx)
}

func (p *Pool) acquire(ctx context.Context) (Conn, error) {
	if err := p.slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	p.mu.Lock()
	if p.closed.Err() != nil {
		p.mu.Unlock()
		p.slots.Release(1)
		return nil, errPoolClosed
	}
	resets := p.resets
	if last := len(p.idle) - 1; last >= 0 {
		conn := p.idle[last]
		p.idle = p.idle[:last]
		p.inUse[conn] = resets
		p.mu.Unlock()
		return conn, nil
	}
	p.conns.Add(1)
	p.mu.Unlock()
	return p.dial(ctx, resets)
}

// dial goes on if its caller gives up, and the connection then joins the pool.
// Otherwise callers with short deadlines could never refill it.
func (p *Pool) dial(ctx context.Context, resets int) (Conn, error) {
	type result struct {
		conn Conn
		err  error
	}
	done := make(chan result)
	go func() {
		conn, err := p.connect(resets)
		select {
		case done <- result{conn, err}:
		case <-ctx.Done():
			if err == nil {
				p.Release(conn)
			}
		}
	}()
	select {
	case r := <-done:
		return r.conn, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// connect fills a slot that its caller has taken, or gives the slot back.
func (p *Pool) connect(resets int) (Conn, error) {
	conn, err := p.server.Connect(p.closed)
	if err != nil {
		p.slots.Release(1)
		p.conns.Done()
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inUse[conn] = resets
	return conn, nil
}

// Release gives a connection back. A broken one is dropped, and the next caller who finds none idle opens another.
func (p *Pool) Release(conn Conn) {
	if conn.Broken() {
		go p.dropBroken(conn)
		return
	}
	defer p.slots.Release(1)
	p.mu.Lock()
	defer p.mu.Unlock()
	outdated := p.inUse[conn] != p.resets
	delete(p.inUse, conn)
	if outdated || p.closed.Err() != nil {
		go p.drop(conn)
		return
	}
	p.idle = append(p.idle, conn)
}

// dropBroken keeps the slot until the connection has closed, since the server may still be running its query.
func (p *Pool) dropBroken(conn Conn) {
	conn.Close()
	p.mu.Lock()
	delete(p.inUse, conn)
	p.mu.Unlock()
	p.slots.Release(1)
	p.conns.Done()
}

func (p *Pool) drop(conn Conn) {
	conn.Close()
	p.conns.Done()
}

// Resize lets so many connections be used, up to the config's Most. To shrink, the pool
// queues for the others as any caller would, and returns when it has them.
func (p *Pool) Resize(ctx context.Context, size int) error {
	p.resizeMu.Lock()
	defer p.resizeMu.Unlock()
	wanted := max(0, p.most-size)
	if err := p.reserve(ctx, wanted-len(p.reserved)); err != nil {
		return err
	}
	for _, conn := range p.reserved[wanted:] {
		p.unusable.Add(-1)
		p.Release(conn)
	}
	p.reserved = p.reserved[:wanted]
	return nil
}

// reserve queues for all the connections at once, or each would go to the back
// of a long queue. After an error it keeps those that it got.
func (p *Pool) reserve(ctx context.Context, count int) error {
	taken := make([]Conn, max(0, count))
	var taking errgroup.Group
	for i := range taken {
		taking.Go(func() error {
			conn, err := p.acquire(ctx)
			if err != nil {
				return err
			}
			taken[i] = conn
			p.unusable.Add(1)
			return nil
		})
	}
	err := taking.Wait()
	taken = slices.DeleteFunc(taken, func(conn Conn) bool { return conn == nil })
	p.reserved = append(p.reserved, taken...)
	return err
}

// Busy counts the connections that callers have, and the callers that wait for one.
func (p *Pool) Busy() (running, waiting int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return int64(len(p.inUse)) - p.unusable.Load(), p.waiting.Load()
}

// Reset drops every connection, since a fault may have broken some that nothing has
// used since. Those in use are dropped when they are released.
func (p *Pool) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.resets++
	for _, conn := range p.idle {
		go p.drop(conn)
	}
	p.idle = nil
}

// Close ends the dials in progress, and waits until every connection has been released and has closed.
func (p *Pool) Close() {
	p.markClosed()
	p.Reset()
	_ = p.Resize(context.Background(), p.most) // it queues for none, so it cannot fail
	p.conns.Wait()
}

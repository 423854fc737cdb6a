package harness

import (
	"context"
	"net"
	"sync"

	"github.com/cachelab/cachelab/faults"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
)

// cable carries all of one instance's connections to Redis, ahead of the links that the instances share.
type cable struct {
	mu    sync.Mutex
	open  map[net.Conn]bool
	pulls int
}

func (c *cable) through(entrance labredis.Endpoint) labredis.Endpoint {
	dial := entrance.Dial
	entrance.Dial = func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		return c.carry(conn), nil
	}
	return entrance
}

// carry hangs up while the cable is out. A refusal would have go-redis stop dialling for a second.
func (c *cable) carry(conn net.Conn) net.Conn {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pulls > 0 {
		_ = conn.Close()
		return conn
	}
	if c.open == nil {
		c.open = map[net.Conn]bool{}
	}
	c.open[conn] = true
	if socket, ok := conn.(*net.TCPConn); ok {
		return carriedSocket{socket, c} // go-redis checks a pooled connection through its socket
	}
	return carried{conn, c}
}

func (c *cable) drop(conn net.Conn) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.open, conn)
	return conn.Close()
}

type carried struct {
	net.Conn
	cable *cable
}

func (c carried) Close() error { return c.cable.drop(c.Conn) }

type carriedSocket struct {
	*net.TCPConn
	cable *cable
}

func (c carriedSocket) Close() error { return c.cable.drop(c.TCPConn) }

// Unplug is the disconnect fault.
func (c *cable) Unplug() (broken int64, undo faults.Undo) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pulls++
	for conn := range c.open {
		_ = conn.Close()
		broken++
	}
	clear(c.open)
	return broken, func(context.Context) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pulls--
		return nil
	}
}

package fleet

import (
	"context"
	"net"
	"sync"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/servers/redis"
)

// network tracks one instance's connections to Redis, so that a fault can cut them and no other instance's.
type network struct {
	mu   sync.Mutex
	open map[net.Conn]bool
	cuts int // faults that have it unplugged
}

// through has an endpoint's connections tracked.
func (n *network) through(endpoint redis.Endpoint) redis.Endpoint {
	dial := endpoint.Dial
	endpoint.Dial = func(ctx context.Context, protocol, addr string) (net.Conn, error) {
		conn, err := dial(ctx, protocol, addr)
		if err != nil {
			return nil, err
		}
		return n.track(conn), nil
	}
	return endpoint
}

// track hangs up while the instance is unplugged. A refusal would have go-redis stop dialling for a second.
func (n *network) track(conn net.Conn) net.Conn {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.cuts > 0 {
		_ = conn.Close()
		return conn
	}
	if n.open == nil {
		n.open = map[net.Conn]bool{}
	}
	n.open[conn] = true
	if socket, ok := conn.(*net.TCPConn); ok {
		return trackedSocket{socket, n} // go-redis checks a pooled connection through its socket
	}
	return trackedConn{conn, n}
}

func (n *network) close(conn net.Conn) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.open, conn)
	return conn.Close()
}

func (n *network) unplug() (broken int64, undo faults.Undo) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.cuts++
	for conn := range n.open {
		_ = conn.Close()
		broken++
	}
	clear(n.open)
	return broken, n.plugIn
}

func (n *network) plugIn(context.Context) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.cuts--
	return nil
}

type trackedConn struct {
	net.Conn
	network *network
}

func (c trackedConn) Close() error { return c.network.close(c.Conn) }

type trackedSocket struct {
	*net.TCPConn
	network *network
}

func (c trackedSocket) Close() error { return c.network.close(c.TCPConn) }

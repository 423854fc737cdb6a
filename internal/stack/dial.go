package stack

import (
	"context"
	"io"
	"net"
)

// A link dials its server one connection at a time, with no timeout. One dial
// that hangs would stall them all, even after the server is back: an outage of
// the lab's own making. Two kinds can hang, so they are answered here instead,
// as the link would have answered them:
//
//   - To a dead server, when the dial meets the TIME_WAIT of an old connection.
//     The client's connection closes at once.
//   - To a frozen server, once the kernel's backlog is full. The client's
//     connection stays silent, and breaks when the server wakes.

// backlogRoom is below the smallest backlog in use, macOS's 128.
const backlogRoom = 100

// backlog is the connections made to a server since it froze.
type backlog struct {
	queued   int
	overflow map[net.Conn]struct{}
}

// dial connects the app to the server through a link.
func (p *process) dial(ctx context.Context, link *Link) (net.Conn, error) {
	if conn := p.intercept(); conn != nil {
		return conn, nil
	}
	return new(net.Dialer).DialContext(ctx, "tcp", link.Addr())
}

// intercept returns nil if the link can be trusted with the connection.
func (p *process) intercept() net.Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pauses > 0 {
		p.backlog.queued++
	}
	if p.alive() && p.backlog.queued <= backlogRoom {
		return nil
	}
	client, server := net.Pipe()
	if !p.alive() {
		_ = server.Close()
		return client
	}
	if p.backlog.overflow == nil {
		p.backlog.overflow = map[net.Conn]struct{}{}
	}
	p.backlog.overflow[server] = struct{}{}
	go func() {
		_, _ = io.Copy(io.Discard, server) // until either side closes
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.backlog.overflow, server)
	}()
	return client
}

func (b *backlog) clear() {
	for conn := range b.overflow {
		_ = conn.Close()
	}
	b.queued = 0
}

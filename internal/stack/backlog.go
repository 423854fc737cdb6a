package stack

import (
	"context"
	"io"
	"net"
)

// A frozen server accepts nothing, so new connections wait in the kernel's
// backlog. If that filled, the link would hang in its one dial, and go on
// hanging for seconds after the server had woken: an outage of the lab's own
// making. So past the smallest backlog in use, macOS's 128, connections go
// unanswered here instead, and break when the server wakes.
const backlogRoom = 100

type backlog struct {
	queued   int
	overflow map[net.Conn]struct{}
}

func (n *Node) dial(ctx context.Context, network string) (net.Conn, error) {
	if conn := n.overflowing(); conn != nil {
		return conn, nil
	}
	return new(net.Dialer).DialContext(ctx, network, n.Addr())
}

// overflowing returns a silent connection, or nil if there is room for a real one.
func (p *process) overflowing() net.Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pauses == 0 {
		return nil
	}
	if p.backlog.queued++; p.backlog.queued <= backlogRoom {
		return nil
	}
	if p.backlog.overflow == nil {
		p.backlog.overflow = map[net.Conn]struct{}{}
	}
	client, server := net.Pipe()
	p.backlog.overflow[server] = struct{}{}
	go func() {
		// Reading ends when either side closes.
		_, _ = io.Copy(io.Discard, server)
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

// Package link is the network between clients and a server, on which faults act: a Toxiproxy
// for the app's connections, and relays for a user's service and for traffic between Redis nodes.
package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"

	"github.com/cachelab/cachelab/internal/servers/override"
)

// Loopback is the only address on which the lab listens.
const Loopback = "127.0.0.1"

// Link is an embedded Toxiproxy in front of a server. It stays up while the
// server is dead, so a client sees its connection accepted and then closed.
type Link struct {
	proxy             *toxiproxy.Proxy
	requests, replies *toxic
	caps              override.Set

	silentMu sync.Mutex
	silent   map[net.Conn]struct{}
}

// New starts a link to the server at the given address.
func New(upstream string) (*Link, error) {
	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	l := &Link{
		proxy:  toxiproxy.NewProxy(server, upstream, Loopback+":0", upstream),
		silent: map[net.Conn]struct{}{},
	}
	// Changing the toxics of a proxy that carries traffic can deadlock it. So they
	// are added before the start, and only their conditions change from then on.
	var errs [4]error
	l.requests, errs[0] = addToxic(l.proxy, "upstream")
	l.replies, errs[1] = addToxic(l.proxy, "downstream")
	// This one never fires, but with it a connection ends with a reset and leaves no TIME_WAIT.
	const resetOnClose = `{"type": "reset_peer", "stream": "upstream", "toxicity": 0}`
	_, errs[2] = l.proxy.Toxics.AddToxicJson(strings.NewReader(resetOnClose))
	errs[3] = l.proxy.Start()
	if err := errors.Join(errs[:]...); err != nil {
		l.proxy.Stop()
		return nil, fmt.Errorf("starting a link: %w", err)
	}
	return l, nil
}

// Addr is where the link listens.
func (l *Link) Addr() string { return l.proxy.Listen }

func (l *Link) update(change func(*conditions)) {
	l.requests.update(change)
	l.replies.update(change)
}

// AddDelay changes by d the time for which replies are held back.
func (l *Link) AddDelay(d time.Duration) { l.replies.update(func(c *conditions) { c.delay += d }) }

// Hold stops all traffic. What was sent arrives after the undo.
func (l *Link) Hold(context.Context) (override.Undo, error) {
	return l.cut(func(c *conditions) *int { return &c.held }), nil
}

// Swallow loses all traffic. A connection that has lost any is reset by the undo.
func (l *Link) Swallow(context.Context) (override.Undo, error) {
	return l.cut(func(c *conditions) *int { return &c.dropped }), nil
}

func (l *Link) cut(count func(*conditions) *int) override.Undo {
	l.update(func(c *conditions) { *count(c)++ })
	return func(context.Context) error {
		l.update(func(c *conditions) { *count(c)-- })
		if !l.IsCut() {
			l.CloseSilentConns()
		}
		return nil
	}
}

// IsCut is true while a fault holds back or drops all traffic.
func (l *Link) IsCut() bool { return l.replies.now().isCut() }

// ResetConnections breaks every connection, and returns how many there were.
func (l *Link) ResetConnections() int64 {
	open := l.replies.open.Load()
	l.update(func(c *conditions) { c.resets++ })
	return open
}

// Cap limits all connections together to so many bytes a second, each way.
func (l *Link) Cap(ctx context.Context, bytesPerSecond int64) (override.Undo, error) {
	return l.caps.Add(ctx, float64(bytesPerSecond), func(_ context.Context, caps []float64) error {
		l.update(func(c *conditions) { c.wire = newWire(override.Lowest(caps)) })
		return nil
	})
}

// Carried counts the bytes of replies that have crossed a cap.
func (l *Link) Carried() int64 { return l.replies.carried.Load() }

// SilentConn is a connection that takes anything and says nothing, until CloseSilentConns.
func (l *Link) SilentConn() net.Conn {
	client, far := net.Pipe()
	l.silentMu.Lock()
	defer l.silentMu.Unlock()
	l.silent[far] = struct{}{}
	go func() {
		_, _ = io.Copy(io.Discard, far) // until either side closes
		l.silentMu.Lock()
		defer l.silentMu.Unlock()
		delete(l.silent, far)
	}()
	return client
}

// CloseSilentConns ends every connection that SilentConn has made.
func (l *Link) CloseSilentConns() {
	l.silentMu.Lock()
	defer l.silentMu.Unlock()
	for conn := range l.silent {
		_ = conn.Close()
	}
}

// Close ends the link and its connections. A nil link may be closed.
func (l *Link) Close() {
	if l != nil {
		l.update(func(c *conditions) { c.closed = true })
		l.proxy.Stop()
		l.CloseSilentConns()
	}
}

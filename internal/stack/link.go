package stack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
)

// Link is an embedded Toxiproxy in front of a server. It stays up while the
// server is dead, so a client sees its connection accepted and then closed.
type Link struct {
	proxy             *toxiproxy.Proxy
	requests, replies *steered
	caps              holds

	silentMu sync.Mutex
	silent   map[net.Conn]struct{}
}

func newLink(upstream string) (*Link, error) {
	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	l := &Link{proxy: toxiproxy.NewProxy(server, upstream, loopback+":0", upstream), silent: map[net.Conn]struct{}{}}
	// Changing the toxics of a proxy that carries traffic can deadlock it. So they
	// are added before the start, and steered from then on.
	var errs [4]error
	l.requests, errs[0] = addSteered(l.proxy, "upstream")
	l.replies, errs[1] = addSteered(l.proxy, "downstream")
	// This one never fires, but with it a connection ends with a reset and leaves no TIME_WAIT.
	_, errs[2] = l.proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "reset_peer", "stream": "upstream", "toxicity": 0}`))
	errs[3] = l.proxy.Start()
	if err := errors.Join(errs[:]...); err != nil {
		l.proxy.Stop()
		return nil, fmt.Errorf("starting a link: %w", err)
	}
	return l, nil
}

// Addr is where the link listens.
func (l *Link) Addr() string { return l.proxy.Listen }

func (l *Link) steer(change func(*weather)) {
	l.requests.steer(change)
	l.replies.steer(change)
}

// AddDelay changes by d the time for which replies are held back.
func (l *Link) AddDelay(d time.Duration) { l.replies.steer(func(w *weather) { w.delay += d }) }

// Hold stops all traffic. What was sent arrives after the undo.
func (l *Link) Hold(context.Context) (Undo, error) {
	return l.cut(func(w *weather) *int { return &w.holds }), nil
}

// Swallow loses all traffic. A connection that has lost any is reset by the undo.
func (l *Link) Swallow(context.Context) (Undo, error) {
	return l.cut(func(w *weather) *int { return &w.swallows }), nil
}

func (l *Link) cut(count func(*weather) *int) Undo {
	l.steer(func(w *weather) { *count(w)++ })
	return func(context.Context) error {
		if l.steer(func(w *weather) { *count(w)-- }); !l.cutOff() {
			l.breakSilence()
		}
		return nil
	}
}

func (l *Link) cutOff() bool { return l.replies.now().cutOff() }

// ResetConnections breaks every connection, and returns how many there were.
func (l *Link) ResetConnections() int64 {
	open := l.replies.open.Load()
	l.steer(func(w *weather) { w.resets++ })
	return open
}

// Cap limits all connections together to so many bytes a second, each way.
func (l *Link) Cap(ctx context.Context, bytesPerSecond int64) (Undo, error) {
	return l.caps.add(ctx, float64(bytesPerSecond), func(_ context.Context, caps []float64) error {
		l.steer(func(w *weather) { w.wire = newWire(lowest(caps)) })
		return nil
	})
}

// Carried counts the bytes of replies that have crossed a cap.
func (l *Link) Carried() int64 { return l.replies.carried.Load() }

// silence is a connection that takes anything and says nothing, until breakSilence.
func (l *Link) silence() net.Conn {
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

func (l *Link) breakSilence() {
	l.silentMu.Lock()
	defer l.silentMu.Unlock()
	for conn := range l.silent {
		_ = conn.Close()
	}
}

func (l *Link) close() {
	if l != nil {
		l.steer(func(w *weather) { w.closed = true })
		l.proxy.Stop()
		l.breakSilence()
	}
}

// exchange sends a greeting on a new connection and waits for the first byte of any reply.
func exchange(ctx context.Context, addr, greeting string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	if _, err = io.WriteString(conn, greeting); err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	if os.IsTimeout(err) {
		return context.DeadlineExceeded
	}
	return err
}

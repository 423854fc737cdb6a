package stack

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

// Link is an embedded Toxiproxy in front of a server. It stays up while the
// server is dead, so a client sees its connection accepted and then closed.
type Link struct {
	proxy *toxiproxy.Proxy
	toxic *steered
}

func init() { toxics.Register("cachelab", new(steered)) }

func newLink(upstream string) (*Link, error) {
	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(server, upstream, loopback+":0", upstream)
	// Changing the toxics of a proxy that carries traffic can deadlock it. So one
	// is added before the start, and steered from then on.
	wrapper, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "cachelab", "stream": "downstream"}`))
	if err == nil {
		err = proxy.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting a link: %w", err)
	}
	return &Link{proxy, wrapper.Toxic.(*steered)}, nil
}

// Addr is where the link listens.
func (l *Link) Addr() string { return l.proxy.Listen }

// AddDelay changes by d the time for which replies are held back.
func (l *Link) AddDelay(d time.Duration) { l.toxic.delay.Add(int64(d)) }

func (l *Link) close() {
	if l != nil {
		l.toxic.delay.Store(0)
		l.proxy.Stop()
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

// steered is the toxic of every link.
type steered struct {
	delay atomic.Int64
}

// GetBufferSize lets replies queue, so that their delays overlap as on a long wire.
func (*steered) GetBufferSize() int { return 256 }

// Pipe implements toxics.Toxic.
func (s *steered) Pipe(stub *toxics.ToxicStub) {
	defer stub.Close()
	for chunk := range stub.Input {
		// Short sleeps notice when the delay is lifted.
		for left := s.left(chunk.Timestamp); left > 0; left = s.left(chunk.Timestamp) {
			time.Sleep(min(left, 50*time.Millisecond))
		}
		select {
		case stub.Output <- chunk:
			continue
		default:
		}
		// Toxiproxy stops reading once the client has gone, and says nothing. Waiting
		// for ever would leak this goroutine, and the two before it, on every timeout.
		select {
		case stub.Output <- chunk:
		case <-time.After(5 * time.Second):
			stub.Close()
			for range stub.Input {
				continue
			}
		}
	}
}

func (s *steered) left(arrived time.Time) time.Duration {
	delay := time.Duration(s.delay.Load())
	if delay == 0 {
		return 0
	}
	return delay - time.Since(arrived)
}

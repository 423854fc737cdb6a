package link

import (
	"context"
	"io"
	"net"
	"sync"
	"time"
)

// Dial connects to one server through its link.
type Dial = func(context.Context) (net.Conn, error)

// Relay is the address at which a user's service reaches a server. A service cannot
// be given the lab's dialer, so each of its connections is passed on through one.
type Relay struct {
	listener net.Listener
	running  context.Context
	stop     context.CancelFunc
	workers  sync.WaitGroup
}

// NewRelay listens on a free port.
func NewRelay(dial Dial) (*Relay, error) {
	r, err := listen()
	if err != nil {
		return nil, err
	}
	r.serve(func(client net.Conn) { forward(r.running, client, dial) })
	return r, nil
}

func listen() (*Relay, error) {
	listener, err := net.Listen("tcp", Loopback+":0")
	if err != nil {
		return nil, err
	}
	r := &Relay{listener: listener}
	r.running, r.stop = context.WithCancel(context.Background())
	return r, nil
}

// serve handles each connection in a goroutine of its own, until Close.
func (r *Relay) serve(handle func(net.Conn)) {
	r.workers.Go(func() {
		for r.running.Err() == nil {
			conn, err := r.listener.Accept()
			if err != nil {
				time.Sleep(time.Millisecond) // out of descriptors, or closed
				continue
			}
			r.workers.Go(func() { handle(conn) })
		}
	})
}

// Addr is where it listens.
func (r *Relay) Addr() string { return r.listener.Addr().String() }

// Port is the port of that address.
func (r *Relay) Port() int { return r.listener.Addr().(*net.TCPAddr).Port }

// Close ends the relay and its connections. A nil relay may be closed.
func (r *Relay) Close() {
	if r == nil {
		return
	}
	r.stop()
	_ = r.listener.Close()
	r.workers.Wait()
}

// forward joins a client to a new connection to the server, until either side ends it.
func forward(ctx context.Context, client net.Conn, dial Dial) {
	defer client.Close()
	server, err := dial(ctx)
	if err != nil {
		return
	}
	hangUp := func() {
		_ = client.Close()
		_ = server.Close()
	}
	stop := context.AfterFunc(ctx, hangUp)
	defer stop()

	var requests sync.WaitGroup
	requests.Go(func() {
		copyBytes(server, client)
		hangUp()
	})
	copyBytes(client, server)
	hangUp()
	requests.Wait()
}

// copyBytes hides the sockets from io.Copy, whose splicing would take two more descriptors for each.
func copyBytes(to, from net.Conn) {
	_, _ = io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, 8<<10))
}

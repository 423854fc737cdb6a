package link

import (
	"errors"
	"io"
	"net"
	"time"
)

// Echo is a connection through a link that no fault touches. When it is slow,
// the lab is, whatever the servers are doing.
type Echo struct {
	listener net.Listener
	link     *Link
	conn     net.Conn
}

// NewEcho starts the echo server and connects to it.
func NewEcho() (*Echo, error) {
	listener, err := net.Listen("tcp", Loopback+":0")
	if err != nil {
		return nil, err
	}
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		_, _ = io.Copy(struct{ io.Writer }{conn}, struct{ io.Reader }{conn}) // bare, to avoid splice
	}()
	e := &Echo{listener: listener}
	e.link, err = New(listener.Addr().String())
	if err == nil {
		e.conn, err = net.Dial("tcp", e.link.Addr())
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// RoundTrip times one byte there and back.
func (e *Echo) RoundTrip() (time.Duration, error) {
	b := []byte{0}
	began := time.Now()
	_, writeErr := e.conn.Write(b)
	_, readErr := e.conn.Read(b)
	return time.Since(began), errors.Join(writeErr, readErr)
}

// Close stops the server and its link.
func (e *Echo) Close() {
	if e.conn != nil {
		_ = e.conn.Close()
	}
	e.link.Close()
	_ = e.listener.Close()
}

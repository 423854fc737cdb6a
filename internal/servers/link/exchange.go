package link

import (
	"context"
	"io"
	"net"
	"os"
	"time"
)

// RedisPing needs no password, since a refusal is a reply too.
const RedisPing = "PING\r\n"

// Exchange sends a greeting on a new connection and waits for the first byte of any reply.
func Exchange(ctx context.Context, addr, greeting string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	defer stop()
	_, err = io.WriteString(conn, greeting)
	if err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	if os.IsTimeout(err) {
		return context.DeadlineExceeded
	}
	return err
}

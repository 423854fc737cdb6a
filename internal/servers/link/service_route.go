package link

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
)

// serviceRoute is how a peer relay recognizes a user's service, and where it sends it.
type serviceRoute struct {
	serverPassword string
	dial           Dial
}

// RouteService lets a user's service connect to the same address as the other servers.
// The relay tells them apart by password, and sends the service through dial.
func (r *PeerRelay) RouteService(serverPassword string, dial Dial) {
	r.service.Store(&serviceRoute{serverPassword, dial})
}

// identify takes whoever does not open with the servers' password for a service, so that no
// client can avoid the faults. A PING may come first from either, and gets the refusal
// that Redis would give it. The connection that it returns still has the opening bytes.
func (s *serviceRoute) identify(ctx context.Context, conn net.Conn) (whole net.Conn, isService bool) {
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	reader := bufio.NewReader(conn)
	for {
		_, err := reader.Peek(1)
		opening, _ := reader.Peek(reader.Buffered())
		if err != nil || !bytes.EqualFold(opening, []byte("*1\r\n$4\r\nPING\r\n")) {
			isPeer := string(opening) == RedisPing || bytes.Contains(opening, []byte(s.serverPassword))
			return bufferedConn{conn, reader}, !isPeer
		}
		_, _ = reader.Discard(len(opening))
		_, _ = io.WriteString(conn, "-NOAUTH Authentication required.\r\n")
	}
}

type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(buffer []byte) (int, error) { return c.reader.Read(buffer) }

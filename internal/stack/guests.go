package stack

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"time"
)

// A guest is a user's service. It cannot be given the lab's dialer, so its connections
// are relayed to the client links: from a door, or from the address that a node announces.

// admit relays a guest's connection until either side ends it.
func (s *server) admit(ctx context.Context, guest net.Conn) {
	defer guest.Close()
	link, err := s.dial(ctx)
	if err != nil {
		return
	}
	hangUp := func() { _, _ = guest.Close(), link.Close() }
	defer context.AfterFunc(ctx, hangUp)()
	var requests sync.WaitGroup
	requests.Go(func() { pass(link, guest); hangUp() })
	pass(guest, link)
	hangUp()
	requests.Wait()
}

// pass hides the sockets from io.Copy, whose splicing would take two more descriptors for each.
func pass(to, from net.Conn) {
	_, _ = io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, 8<<10))
}

// door is an address at which only guests connect.
type door struct {
	listener net.Listener
	stop     context.CancelFunc
	relays   sync.WaitGroup
}

func (s *server) openDoor() (*door, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return nil, err
	}
	open, stop := context.WithCancel(context.Background())
	d := &door{listener: listener, stop: stop}
	d.relays.Go(func() { accept(open, listener, &d.relays, func(guest net.Conn) { s.admit(open, guest) }) })
	return d, nil
}

func accept(open context.Context, listener net.Listener, relays *sync.WaitGroup, relay func(net.Conn)) {
	for open.Err() == nil {
		if conn, err := listener.Accept(); err == nil {
			relays.Go(func() { relay(conn) })
		} else {
			time.Sleep(time.Millisecond) // out of descriptors, or closed
		}
	}
}

func (d *door) close() {
	if d != nil {
		d.stop()
		_ = d.listener.Close()
		d.relays.Wait()
	}
}

// identify tells a guest from another server, which signs in with the lab's own password.
// Whoever does not is a guest, so that no client can slip past the faults. A PING may come
// first from either, and gets the refusal that Redis would give it.
func (n *Node) identify(ctx context.Context, conn net.Conn) (whole net.Conn, guest bool) {
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	said := bufio.NewReader(conn)
	for {
		_, err := said.Peek(1)
		opening, _ := said.Peek(said.Buffered())
		if err != nil || !bytes.EqualFold(opening, []byte("*1\r\n$4\r\nPING\r\n")) {
			return peeked{conn, said}, string(opening) != ping && !bytes.Contains(opening, []byte(n.topology.Password))
		}
		_, _ = said.Discard(len(opening))
		_, _ = io.WriteString(conn, "-NOAUTH Authentication required.\r\n")
	}
}

type peeked struct {
	net.Conn
	said *bufio.Reader
}

func (p peeked) Read(buffer []byte) (int, error) { return p.said.Read(buffer) }

// Invite lets guests in, and returns the variables that tell them where.
func (r *Redis) Invite() (env []string, err error) {
	env = []string{"REDIS_PASSWORD=" + r.guestPassword}
	if r.Sentinels == 0 && !r.cluster {
		if r.door, err = r.data[0].openDoor(); err != nil {
			return nil, err
		}
		return append(env, "REDIS_URL=redis://default:"+r.guestPassword+"@"+r.door.listener.Addr().String()), nil
	}
	for _, n := range r.nodes {
		local, ok := n.host.(*process)
		if !ok {
			return nil, errors.New("only local nodes announce an address that leads through the links")
		}
		local.guests.Store(n)
	}
	addrs := strings.Join(r.Entrance().Addrs, ",")
	if r.cluster {
		return append(env, "REDIS_CLUSTER_NODES="+addrs), nil
	}
	return append(env, "REDIS_SENTINELS="+addrs, "REDIS_MASTER_NAME="+r.MasterName), nil
}

package stack

import (
	"context"
	"net"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// peerLink is the address that a local Redis node announces. Replication and the
// Sentinels cross it; the Cluster bus does not.
//
// Cutting a node off means stopping its own connections too, and those cross the
// links of others. On loopback all come from one address, so a connection is told by
// what it says first. A Toxiproxy toxic sees one direction only, and could not.
type peerLink struct {
	address
	server   address
	listener net.Listener
	all      *sync.Map // by port
	cut      atomic.Bool
	guests   atomic.Pointer[Node] // if set, a service connects here too, and is sent on to this node's client link
	closed   context.Context
	stop     context.CancelFunc
	relays   sync.WaitGroup
}

// signature finds the announced port of a replica in its handshake, or of a
// Sentinel in the name that it gives its connection.
var signature = regexp.MustCompile(`(?:listening-port\r\n\$\d+\r\n|sentinel-)(\d+)[\r-]`)

func newPeerLink(server address, all *sync.Map) (*peerLink, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return nil, err
	}
	l := &peerLink{address: address{loopback, listener.Addr().(*net.TCPAddr).Port}, server: server, listener: listener, all: all}
	l.closed, l.stop = context.WithCancel(context.Background())
	all.Store(l.port, l)
	l.relays.Go(func() { accept(l.closed, listener, &l.relays, l.relay) })
	return l, nil
}

func (l *peerLink) relay(peer net.Conn) {
	defer peer.Close()
	if node := l.guests.Load(); node != nil {
		var guest bool
		if peer, guest = node.identify(l.closed, peer); guest {
			node.admit(l.closed, peer)
			return
		}
	}
	var origin atomic.Pointer[peerLink]
	origin.Store(l)
	// Bytes wait at a cut, as TCP would send them again; so does the news of a close.
	open := func() bool {
		for (l.cut.Load() || origin.Load().cut.Load()) && l.closed.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		return l.closed.Err() == nil
	}
	if !open() {
		return
	}
	server, err := (&net.Dialer{Timeout: time.Second}).DialContext(l.closed, "tcp", l.server.String())
	if err != nil {
		return
	}
	hangUp := func() { _, _ = peer.Close(), server.Close() }
	defer context.AfterFunc(l.closed, hangUp)()
	forward := func(from, to net.Conn, read func([]byte)) {
		defer hangUp()
		for buffer := make([]byte, 32<<10); ; {
			n, err := from.Read(buffer)
			if read(buffer[:n]); !open() || err != nil {
				return
			}
			if _, err := to.Write(buffer[:n]); err != nil {
				return
			}
		}
	}
	l.relays.Go(func() { forward(server, peer, func([]byte) {}) })
	var opening []byte
	forward(peer, server, func(data []byte) {
		if room := 1024 - len(opening); room > 0 {
			opening = append(opening, data[:min(room, len(data))]...)
			if signer := l.signer(opening); signer != nil {
				origin.Store(signer)
			}
		}
	})
}

func (l *peerLink) signer(opening []byte) *peerLink {
	if match := signature.FindSubmatch(opening); match != nil {
		port, _ := strconv.Atoi(string(match[1]))
		if link, known := l.all.Load(port); known {
			return link.(*peerLink)
		}
	}
	return nil
}

func (l *peerLink) cutPeers(cut bool) error { //nolint:unparam // a container's can fail
	l.cut.Store(cut)
	return nil
}

func (l *peerLink) pingAsPeer(ctx context.Context) error { return exchange(ctx, l.String(), ping) }

func (l *peerLink) close() {
	l.stop()
	_ = l.listener.Close()
	l.relays.Wait()
	l.all.Delete(l.port)
}

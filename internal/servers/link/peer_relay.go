package link

import (
	"context"
	"net"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// Peers is the peer relays of one lab. Its zero value has none.
type Peers struct {
	byPort sync.Map
}

// PeerRelay is the address that a local Redis node announces. Replication and the
// Sentinels cross it; the Cluster bus does not.
//
// Cutting a node off means stopping its own connections too, and those cross the relays
// of others. On loopback all come from one address, so a connection is recognized by
// what it says first. A Toxiproxy toxic sees one direction only, and could not do that.
type PeerRelay struct {
	*Relay
	server  string
	peers   *Peers
	cut     atomic.Bool
	service atomic.Pointer[serviceRoute] // nil unless a user's service connects here too
}

// Add starts a relay to the node at the given address.
func (p *Peers) Add(server string) (*PeerRelay, error) {
	relay, err := listen()
	if err != nil {
		return nil, err
	}
	r := &PeerRelay{Relay: relay, server: server, peers: p}
	p.byPort.Store(r.Port(), r)
	r.serve(r.handle)
	return r, nil
}

// announcedPort finds the port of a replica in its handshake, or of a
// Sentinel in the name that it gives its connection.
var announcedPort = regexp.MustCompile(`(?:listening-port\r\n\$\d+\r\n|sentinel-)(\d+)[\r-]`)

// sender is the relay of the node that opens a connection with these bytes, or nil.
func (p *Peers) sender(opening []byte) *PeerRelay {
	match := announcedPort.FindSubmatch(opening)
	if match == nil {
		return nil
	}
	port, _ := strconv.Atoi(string(match[1]))
	relay, known := p.byPort.Load(port)
	if !known {
		return nil
	}
	return relay.(*PeerRelay)
}

// SetCut stops, or lets through again, all traffic between the node and its peers.
func (r *PeerRelay) SetCut(cut bool) { r.cut.Store(cut) }

// Close ends the relay and its connections.
func (r *PeerRelay) Close() {
	r.Relay.Close()
	r.peers.byPort.Delete(r.Port())
}

func (r *PeerRelay) handle(conn net.Conn) {
	defer conn.Close()
	route := r.service.Load()
	if route == nil {
		r.forwardPeer(conn)
		return
	}
	whole, isService := route.identify(r.running, conn)
	if isService {
		forward(r.running, whole, route.dial)
	} else {
		r.forwardPeer(whole)
	}
}

func (r *PeerRelay) forwardPeer(peer net.Conn) {
	c := &peerConn{to: r}
	c.from.Store(r) // until the peer says who it is
	if !c.awaitUncut() {
		return
	}
	dialer := net.Dialer{Timeout: time.Second}
	server, err := dialer.DialContext(r.running, "tcp", r.server)
	if err != nil {
		return
	}
	hangUp := func() {
		_ = peer.Close()
		_ = server.Close()
	}
	stop := context.AfterFunc(r.running, hangUp)
	defer stop()

	r.workers.Go(func() {
		c.copy(peer, server, func([]byte) {})
		hangUp()
	})
	c.copy(server, peer, c.learnSender)
	hangUp()
}

// peerConn is a connection between two nodes, which stops while either is cut off.
type peerConn struct {
	to      *PeerRelay
	from    atomic.Pointer[PeerRelay]
	opening []byte // the first bytes that the peer sent
}

// awaitUncut returns false if the relay closes. Bytes wait at a cut, as TCP
// would send them again; so does the news of a close.
func (c *peerConn) awaitUncut() bool {
	for (c.to.cut.Load() || c.from.Load().cut.Load()) && c.to.running.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
	return c.to.running.Err() == nil
}

func (c *peerConn) copy(to, from net.Conn, inspect func([]byte)) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		inspect(buffer[:n])
		if !c.awaitUncut() || err != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (c *peerConn) learnSender(data []byte) {
	room := 1024 - len(c.opening)
	if room <= 0 {
		return
	}
	c.opening = append(c.opening, data[:min(room, len(data))]...)
	if sender := c.to.peers.sender(c.opening); sender != nil {
		c.from.Store(sender)
	}
}

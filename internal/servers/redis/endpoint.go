package redis

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
)

// Access is what a client must know to use the nodes.
type Access struct {
	Username, Password                 string
	SentinelUsername, SentinelPassword string
	MasterName                         string
	DB                                 int
}

// Endpoint is how a client finds Redis.
type Endpoint struct {
	Addrs              []string // announced ones, to start from
	Cluster, Sentinels bool
	Replicas           bool // read from them, and not from the masters
	Access
	// Dial connects to an announced address, by way of that node's client link.
	// Any other address is refused, so no redirect can lead around the links.
	Dial func(ctx context.Context, network, announced string) (net.Conn, error)
}

// Endpoint leads to the topology.
func (t *Topology) Endpoint() Endpoint {
	if t.Sentinels > 0 {
		return t.endpoint(t.sentinels, Endpoint{Sentinels: true})
	}
	return t.endpoint(t.data, Endpoint{Cluster: t.IsCluster()})
}

// ReplicaEndpoint leads to its replicas.
func (t *Topology) ReplicaEndpoint() Endpoint {
	e := t.Endpoint()
	e.Replicas = true
	return e
}

// SpareEndpoint leads to the spare cache.
func (t *Topology) SpareEndpoint() Endpoint { return t.endpoint([]*Node{t.spare}, Endpoint{}) }

// LockEndpoints lead to the lock masters, one each.
func (t *Topology) LockEndpoints() (all []Endpoint) {
	for _, n := range t.locks {
		all = append(all, t.endpoint([]*Node{n}, Endpoint{}))
	}
	return all
}

func (t *Topology) endpoint(first []*Node, e Endpoint) Endpoint {
	for _, n := range first {
		e.Addrs = append(e.Addrs, n.Place.Announced.String())
	}
	e.Access = t.Access
	e.Dial = t.dial
	return e
}

func (t *Topology) dial(ctx context.Context, _, announced string) (net.Conn, error) {
	for _, n := range t.nodes {
		if n.Place.Announced.String() == announced {
			return n.secure(ctx, n.Dial)
		}
	}
	return nil, fmt.Errorf("%s is no node of the lab", announced)
}

// secure adds TLS to a connection, if the node speaks it. The links pass it through unread.
func (n *Node) secure(ctx context.Context, dial func(context.Context) (net.Conn, error)) (net.Conn, error) {
	conn, err := dial(ctx)
	if err != nil || n.tls == nil {
		return conn, err
	}
	secured := tls.Client(conn, n.tls)
	if err := secured.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return secured, nil
}

package stack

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

// Entrance is how a client finds Redis.
type Entrance struct {
	Addrs              []string // announced ones, to start from
	Cluster, Sentinels bool
	Replicas           bool // read from them, and not from the masters
	Access
	// Dial connects to an announced address, by way of that node's client link.
	// Any other address is refused, so no redirect can lead around the links.
	Dial func(ctx context.Context, network, announced string) (net.Conn, error)
}

// Entrance leads to the topology.
func (r *Redis) Entrance() Entrance {
	if r.Sentinels > 0 {
		return r.entrance(r.sentinels, Entrance{Sentinels: true})
	}
	return r.entrance(r.data, Entrance{Cluster: r.IsCluster()})
}

// ReplicaEntrance leads to its replicas.
func (r *Redis) ReplicaEntrance() Entrance {
	e := r.Entrance()
	e.Replicas = true
	return e
}

// SpareEntrance leads to the spare cache.
func (r *Redis) SpareEntrance() Entrance { return r.entrance([]*Node{r.spare}, Entrance{}) }

// LockEntrances lead to the lock masters, one each.
func (r *Redis) LockEntrances() (all []Entrance) {
	for _, n := range r.locks {
		all = append(all, r.entrance([]*Node{n}, Entrance{}))
	}
	return all
}

func (r *Redis) entrance(first []*Node, e Entrance) Entrance {
	for _, n := range first {
		e.Addrs = append(e.Addrs, n.at.announced.String())
	}
	e.Access, e.Dial = r.Access, r.dial
	return e
}

func (r *Redis) dial(ctx context.Context, _, announced string) (net.Conn, error) {
	for _, n := range r.nodes {
		if n.at.announced.String() == announced {
			return n.secure(ctx, n.dial)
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

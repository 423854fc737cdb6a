package stack

import (
	"context"
	"fmt"
	"net"
)

// Entrance is how a client finds Redis.
type Entrance struct {
	Addrs              []string // announced ones, to start from
	Cluster, Sentinels bool
	Replicas           bool // read from them, and not from the masters
	Password           string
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
	e.Password, e.Dial = r.Password, r.dial
	return e
}

func (r *Redis) dial(ctx context.Context, _, announced string) (net.Conn, error) {
	for _, n := range r.nodes {
		if n.at.announced.String() == announced {
			return n.dial(ctx)
		}
	}
	return nil, fmt.Errorf("%s is no node of the lab", announced)
}

package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// RedisSpec is a topology: a Cluster if it has several shards, and otherwise
// one master, watched by Sentinels or alone.
type RedisSpec struct {
	Shards, Replicas, Sentinels int
	FailureTimeout              time.Duration
	Config                      map[string]string
}

// Redis is a running topology. Each trial gets a new one.
type Redis struct {
	RedisSpec
	Password string

	program, dir string
	nodes        []*Node
	shards       [][]*Node // each begins with its first master
	sentinels    []*Node

	mu      sync.Mutex
	masters []*Node        // the latest of each shard
	follows map[*Node]bool // it was a replica when last seen
}

// StartRedis starts a topology and waits until it could fail over.
func (l *Lab) StartRedis(ctx context.Context, spec RedisSpec) (*Redis, error) {
	dir, err := os.MkdirTemp(l.dir, "redis-")
	if err != nil {
		return nil, err
	}
	r := &Redis{RedisSpec: spec, Password: l.password, program: l.programs.Redis.Path, dir: dir, follows: map[*Node]bool{}}
	if err := r.start(ctx); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Redis) start(ctx context.Context) error {
	for range r.Shards {
		var shard []*Node
		for i := range 1 + r.Replicas {
			n, err := r.newNode(fmt.Sprint("redis-", len(r.nodes)))
			if err != nil {
				return err
			}
			shard, r.follows[n] = append(shard, n), i > 0
		}
		r.shards, r.masters = append(r.shards, shard), append(r.masters, shard[0])
	}
	// Masters come first, since a replica that finds none waits a second to try again.
	for _, replicas := range []bool{false, true} {
		err := each(r.nodes, func(n *Node) error {
			if r.follows[n] != replicas {
				return nil
			}
			return n.launch(ctx, r.Password, r.settings(n))
		})
		if err != nil {
			return err
		}
	}
	if r.IsCluster() {
		return r.formCluster(ctx)
	}
	if err := r.AwaitReplicas(ctx); err != nil {
		return err
	}
	return r.startSentinels(ctx)
}

func (r *Redis) settings(n *Node) []string {
	settings := []string{
		"masterauth " + r.Password, `save ""`, "appendonly no",
		"repl-diskless-sync no", // the diskless kind waits for more replicas, and for an acknowledgement
		// With any such limit Redis accounts for its clients' buffers at once, not up to a
		// second late, so that they can be told from its data. This one is never reached.
		"maxmemory-clients 1000gb", "latency-tracking no",
		"replica-announce-ip " + loopback, "replica-announce-port " + n.announced(),
	}
	if r.IsCluster() {
		settings = append(settings, r.clusterSettings(n)...)
	} else if r.follows[n] {
		settings = append(settings, "replicaof "+loopback+" "+r.masters[0].announced())
	}
	for _, name := range slices.Sorted(maps.Keys(r.Config)) {
		settings = append(settings, name+" "+r.Config[name])
	}
	return settings
}

// IsCluster says whether clients must speak the Cluster protocol.
func (r *Redis) IsCluster() bool { return r.Shards > 1 }

// AwaitReplicas waits until every replica has all that its master has.
func (r *Redis) AwaitReplicas(ctx context.Context) error {
	for _, shard := range r.shards {
		for _, replica := range shard[1:] {
			if err := replica.awaitField(ctx, "master_link_status", "up", "INFO", "replication"); err != nil {
				return err
			}
			err := replica.await(ctx, func(ctx context.Context) error {
				master, masterErr := shard[0].fields(ctx, "INFO", "replication")
				own, ownErr := replica.fields(ctx, "INFO", "replication")
				if number(own["master_repl_offset"]) < number(master["master_repl_offset"]) {
					return errors.New("it is behind its master")
				}
				return errors.Join(masterErr, ownErr)
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Master is the latest master of a shard, as far as Survey has seen.
func (r *Redis) Master(shard int) *Node {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.masters[shard]
}

// ReplicasOf lists the other nodes of a shard.
func (r *Redis) ReplicasOf(shard int) []*Node {
	master := r.Master(shard)
	return slices.DeleteFunc(slices.Clone(r.shards[shard]), func(n *Node) bool { return n == master })
}

// Sentinel returns one of the Sentinels.
func (r *Redis) Sentinel(index int) *Node { return r.sentinels[index] }

// Entrances are the announced addresses that a client starts from.
func (r *Redis) Entrances() []string {
	nodes := r.nodes
	if r.Sentinels > 0 {
		nodes = r.sentinels
	}
	var addrs []string
	for _, n := range nodes {
		addrs = append(addrs, n.peer.Addr())
	}
	return addrs
}

// Dial connects a client to an announced address, by way of that node's client
// link. Any other address is refused, so no redirect can lead around the links.
func (r *Redis) Dial(ctx context.Context, _, announced string) (net.Conn, error) {
	for _, n := range r.nodes {
		if n.peer.Addr() == announced {
			return n.dial(ctx, n.Link)
		}
	}
	return nil, fmt.Errorf("%s is no node of the lab", announced)
}

// Err reports nodes that have exited without being asked to.
func (r *Redis) Err() error { return each(r.nodes, (*Node).Err) }

// Close ends every node and removes its files.
func (r *Redis) Close() {
	_ = each(r.nodes, func(n *Node) error { n.remove(); return nil })
	_ = os.RemoveAll(r.dir) // Lab.Close reports what will not go
}

func each(nodes []*Node, do func(*Node) error) error {
	var group errgroup.Group
	for _, n := range nodes {
		group.Go(func() error { return do(n) })
	}
	return group.Wait()
}

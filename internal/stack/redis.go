package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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
	Image                       string // empty: the runtime's own Redis

	Cuttable    bool  // its nodes may be cut from their peers
	Standbys    int   // further masters of a Cluster, with no slots and no replicas
	SpareBytes  int64 // the room of a standalone cache beside the topology; 0 for none
	LockMasters int   // further standalone servers, which hold nothing but locks
	Guests      bool  // a user's service will connect
	Room        int64 // about how many bytes the trial will store
}

// Redis is a running topology. Each trial gets a new one.
type Redis struct {
	RedisSpec
	Access
	// Prefix begins the lab's keys on a Redis that it did not start, and is empty on its own.
	Prefix string

	cluster       bool
	guestPassword string
	door          *door

	runtime   runtime
	program   string
	nodes     []*Node   // all
	data      []*Node   // those of the shards
	shards    [][]*Node // each begins with its first master; the standbys come last
	sentinels []*Node
	spare     *Node
	locks     []*Node

	mu      sync.Mutex
	masters []*Node        // the latest of each shard
	follows map[*Node]bool // it was a replica when last seen
	grown   int            // standbys that have been given slots
}

// StartRedis starts a topology and waits until it could fail over.
func (l *Lab) StartRedis(ctx context.Context, spec RedisSpec) (*Redis, error) {
	if l.theirs != nil {
		return l.theirs.borrowRedis(ctx, spec)
	}
	program, err := l.RedisProgram(ctx, spec.Image)
	if err != nil {
		return nil, err
	}
	r := &Redis{
		RedisSpec: spec, Access: Access{Password: l.password, SentinelPassword: l.password, MasterName: masterName},
		cluster: spec.Shards > 1, guestPassword: l.guestPassword, runtime: l.servers, program: program.Path, follows: map[*Node]bool{},
	}
	if err = r.makeNodes(ctx); err == nil {
		err = r.start(ctx)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Redis) makeNodes(ctx context.Context) error {
	size := 1 + r.Replicas
	r.data, r.sentinels = make([]*Node, r.Shards*size+r.Standbys), make([]*Node, r.Sentinels)
	var making errgroup.Group
	add := func(n **Node, name string, flags ...string) {
		making.Go(func() (err error) { *n, err = r.newNode(ctx, name, flags...); return err })
	}
	for i := range r.data {
		add(&r.data[i], fmt.Sprint("redis-", i))
	}
	for i := range r.sentinels {
		add(&r.sentinels[i], fmt.Sprint("sentinel-", i), "--sentinel")
	}
	r.locks = make([]*Node, r.LockMasters)
	for i := range r.locks {
		add(&r.locks[i], fmt.Sprint("lock-", i))
	}
	if r.SpareBytes > 0 {
		add(&r.spare, "spare")
	}
	err := making.Wait()
	if r.nodes = slices.DeleteFunc(slices.Concat(r.stores(), r.sentinels), func(n *Node) bool { return n == nil }); err != nil {
		return err
	}

	r.shards = slices.AppendSeq(slices.Collect(slices.Chunk(r.data[:r.Shards*size], size)), slices.Chunk(r.data[r.Shards*size:], 1))
	for _, shard := range r.shards {
		r.masters = append(r.masters, shard[0])
		for i, n := range shard {
			r.follows[n], n.persists = i > 0, r.Config["save"] != "" || r.Config["appendonly"] == "yes"
		}
	}
	return nil
}

// stores are the nodes that hold data.
func (r *Redis) stores() []*Node {
	if r.spare == nil {
		return slices.Concat(r.data, r.locks)
	}
	return slices.Concat(r.data, r.locks, []*Node{r.spare})
}

func (r *Redis) start(ctx context.Context) error {
	// Masters come first, since a replica that finds none waits a second to try again.
	for _, replicas := range []bool{false, true} {
		err := each(r.stores(), func(n *Node) error {
			if r.follows[n] != replicas {
				return nil
			}
			return n.launch(ctx, r.settings(n))
		})
		if err != nil {
			return err
		}
	}
	if err := r.checkClock(ctx); err != nil {
		return err
	}
	if r.IsCluster() {
		return r.formCluster(ctx)
	}
	if err := r.AwaitReplicas(ctx); err != nil {
		return err
	}
	return r.startSentinels(ctx)
}

// checkClock matters where Docker runs in a virtual machine: expiries are given by the lab's clock.
func (r *Redis) checkClock(ctx context.Context) error {
	const tolerance = 50 * time.Millisecond
	before := time.Now()
	theirs, err := r.data[0].admin.Time(ctx).Result()
	if err == nil && (before.Sub(theirs) > tolerance || time.Until(theirs) > tolerance) {
		return fmt.Errorf("the clock of Redis is %v off this machine's, so keys would expire at the wrong moment; set the clocks, or restart Docker", time.Since(theirs).Abs().Round(time.Millisecond))
	}
	return err
}

func (r *Redis) settings(n *Node) []string {
	settings := []string{
		"masterauth " + r.Password, `save ""`, "appendonly no",
		"repl-diskless-sync no", // the diskless kind waits for more replicas, and for an acknowledgement
		"rdbcompression no",     // the lab's values repeat themselves, so snapshots and resyncs would shrink as no real data does
		// With any such limit Redis accounts for its clients' buffers at once, not up to a
		// second late, so that they can be told from its data. This one is never reached.
		"maxmemory-clients 1000gb", "latency-tracking no",
		"replica-announce-ip " + n.at.announced.ip, fmt.Sprint("replica-announce-port ", n.at.announced.port),
	}
	switch {
	case n == r.spare:
		return append(settings, fmt.Sprint("maxmemory ", r.SpareBytes), "maxmemory-policy allkeys-lru")
	case slices.Contains(r.locks, n):
		return settings
	case r.IsCluster():
		settings = append(settings, r.clusterSettings(n)...)
	case r.follows[n]:
		settings = append(settings, "replicaof "+r.masters[0].at.announced.words())
	}
	for _, name := range slices.Sorted(maps.Keys(r.Config)) {
		settings = append(settings, name+" "+cmp.Or(r.Config[name], `""`))
	}
	return settings
}

// IsCluster says whether clients must speak the Cluster protocol.
func (r *Redis) IsCluster() bool { return r.cluster }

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

// Following lists those of them that are up, and were replicas when last seen.
func (r *Redis) Following(shard int) []*Node {
	others := slices.DeleteFunc(r.ReplicasOf(shard), (*Node).Down)
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(others, func(n *Node) bool { return !r.follows[n] })
}

// SentinelNodes lists the Sentinels.
func (r *Redis) SentinelNodes() []*Node { return r.sentinels }

// Locks lists the lock masters.
func (r *Redis) Locks() []*Node { return r.locks }

// Err reports nodes that have exited without being asked to.
func (r *Redis) Err() error { return each(r.nodes, (*Node).Err) }

// Close ends every node and removes its files.
func (r *Redis) Close() {
	r.door.close()
	_ = each(r.nodes, func(n *Node) error { n.remove(); return nil })
}

func each(nodes []*Node, do func(*Node) error) error {
	var group errgroup.Group
	for _, n := range nodes {
		group.Go(func() error { return do(n) })
	}
	return group.Wait()
}

package nemesis

import (
	"cmp"
	"slices"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/servers/redis"
)

// Targets is all that a fault can strike in one trial. It implements Stager.
type Targets struct {
	Redis     *redis.Topology
	Databases []faults.Server // the primary, and then its replica if it has one
	Instances []faults.Server

	LayoutOf  func(faults.Fault) faults.Layout
	Keyspaces []faults.KeyRange
	Seed      int64
}

// Stage implements Stager.
func (t *Targets) Stage(fault faults.Fault) faults.Stage {
	return faults.Stage{
		Servers: t.find(fault), For: fault.For, Layout: t.LayoutOf(fault),
		Keys: t.Keyspaces[0].Keys, KeysOf: t.Keyspaces[0].KeysOf, Keyspaces: t.Keyspaces, Seed: t.Seed,
	}
}

func (t *Targets) find(fault faults.Fault) []faults.Server {
	shard := *cmp.Or(fault.Shard, new(0))
	index := *cmp.Or(fault.Index, new(0))
	switch fault.Target {
	case faults.Database:
		return t.Databases
	case faults.App:
		return t.Instances
	case faults.Instance:
		return pick(t.Instances, index)
	case faults.Master:
		return []faults.Server{t.Redis.Master(shard)}
	case faults.Replica:
		return pick(t.Redis.Following(shard), index)
	case faults.Sentinel:
		return pick(t.Redis.SentinelNodes(), index)
	case faults.Lock:
		if fault.Index == nil {
			return AsServers(t.Redis.Locks())
		}
		return pick(t.Redis.Locks(), index)
	}
	return AsServers(t.dataNodes(fault))
}

// dataNodes are those of the fault's shard, or of every shard.
func (t *Targets) dataNodes(fault faults.Fault) (nodes []*redis.Node) {
	// Replicas take no writes, so they lose keys only through their master.
	withReplicas := slices.Contains(fault.Kind().Targets, faults.Replica)
	for shard := range t.Redis.Shards + t.Redis.Standbys {
		if fault.Shard != nil && *fault.Shard != shard {
			continue
		}
		nodes = append(nodes, t.Redis.Master(shard))
		if withReplicas {
			nodes = append(nodes, t.Redis.ReplicasOf(shard)...)
		}
	}
	// Nodes that an earlier fault has killed are left alone, unless there is no other.
	alive := slices.DeleteFunc(slices.Clone(nodes), (*redis.Node).Down)
	if len(alive) > 0 {
		return alive
	}
	return nodes
}

// pick gives no server if there is none at the index.
func pick[S faults.Server](servers []S, index int) []faults.Server {
	if index >= len(servers) {
		return nil
	}
	return []faults.Server{servers[index]}
}

// AsServers converts a list of any one type of server.
func AsServers[S faults.Server](each []S) (all []faults.Server) {
	for _, server := range each {
		all = append(all, server)
	}
	return all
}

package harness

import (
	"cmp"
	"slices"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/stack"
)

// targets finds the servers that a fault names, in the roles that they have now.
func (t *trial) targets(fault faults.Fault) []faults.Server {
	shard, index := *cmp.Or(fault.Shard, new(0)), *cmp.Or(fault.Index, new(0))
	switch fault.Target {
	case faults.Database:
		return servers(t.database)
	case faults.Instance:
		return servers(t.fleet.instances[index])
	case faults.App:
		return servers(t.fleet.instances...)
	case faults.Master:
		return servers(t.redis.Master(shard))
	case faults.Replica:
		if following := t.redis.Following(shard); index < len(following) {
			return servers(following[index])
		}
		return nil
	case faults.Lock:
		if fault.Index == nil {
			return servers(t.redis.Locks()...)
		}
		return servers(t.redis.Locks()[index])
	case faults.Sentinel:
		return servers(t.redis.Sentinel(index))
	}
	var nodes []*stack.Node
	for i := range t.redis.Shards + t.redis.Standbys {
		if fault.Shard != nil && i != shard {
			continue
		}
		nodes = append(nodes, t.redis.Master(i))
		// Replicas take no writes, so they lose keys only through their master.
		if slices.Contains(fault.Kind().Targets, faults.Replica) {
			nodes = append(nodes, t.redis.ReplicasOf(i)...)
		}
	}
	// Nodes that an earlier fault has killed are left alone, unless there is no other.
	if alive := slices.DeleteFunc(slices.Clone(nodes), (*stack.Node).Down); len(alive) > 0 {
		nodes = alive
	}
	return servers(nodes...)
}

func servers[S faults.Server](each ...S) (all []faults.Server) {
	for _, server := range each {
		all = append(all, server)
	}
	return all
}

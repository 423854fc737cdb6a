package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cachelab/cachelab/faults"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
)

// targets finds the servers that a fault names, in the roles that they have now.
func (t *trial) targets(fault faults.Fault) []faults.Server {
	shard, index := *cmp.Or(fault.Shard, new(0)), *cmp.Or(fault.Index, new(0))
	switch fault.Target {
	case faults.Database:
		return []faults.Server{t.app.database()}
	case faults.Instance:
		return t.app.instances()[index : index+1]
	case faults.App:
		return t.app.instances()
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
		if sentinels := t.redis.SentinelNodes(); index < len(sentinels) {
			return servers(sentinels[index])
		}
		return nil
	}
	var nodes []*labredis.Node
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
	if alive := slices.DeleteFunc(slices.Clone(nodes), (*labredis.Node).Down); len(alive) > 0 {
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

func (t *trial) stage(fault faults.Fault) faults.Stage {
	return faults.Stage{
		Servers: t.targets(fault), For: fault.For, Layout: t.Layout(fault),
		Keys: t.Workload().Reach(), KeysOf: t.app.keysOf, Seed: t.progress.Seed,
	}
}

func (t *trial) prepareFaults(ctx context.Context) error {
	for _, fault := range t.Faults {
		if preparer, ok := fault.Action.(faults.Preparer); ok {
			if err := preparer.Prepare(ctx, t.stage(fault)); err != nil {
				return t.blameScenario(fmt.Errorf("preparing the %s fault: %w", fault.Kind().Name, err))
			}
		}
	}
	return nil
}

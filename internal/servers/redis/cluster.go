package redis

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const hashSlots = 16384

func (t *Topology) clusterSettings(n *Node) []string {
	return []string{
		"cluster-enabled yes",
		fmt.Sprint("cluster-node-timeout ", t.FailureTimeout.Milliseconds()),
		"cluster-require-full-coverage yes",  // Redis's default; the scenario's config comes later and wins
		"cluster-allow-replica-migration no", // a node stays in its shard, as faults and charts assume
		fmt.Sprint("cluster-port ", n.Place.BusPort),
		fmt.Sprint("cluster-announce-bus-port ", n.Place.BusPort),
		"cluster-announce-ip " + n.Place.Announced.IP,
		fmt.Sprint("cluster-announce-port ", n.Place.Announced.Port),
	}
}

func (t *Topology) formCluster(ctx context.Context) error {
	for i, master := range t.masters {
		commands := [][]any{{"CLUSTER", "SET-CONFIG-EPOCH", i + 1}}
		if i < t.Shards {
			first := i * hashSlots / t.Shards
			last := (i+1)*hashSlots/t.Shards - 1
			commands = append(commands, []any{"CLUSTER", "ADDSLOTSRANGE", first, last})
		}
		for _, command := range commands {
			if err := master.admin.Do(ctx, command...).Err(); err != nil {
				return fmt.Errorf("%s: %w", master.Name(), err)
			}
		}
	}
	if err := t.introduceAll(ctx); err != nil {
		return err
	}
	for _, n := range t.data {
		var err error
		if n.clusterID, err = n.admin.Do(ctx, "CLUSTER", "MYID").Text(); err != nil {
			return fmt.Errorf("%s: %w", n.Name(), err)
		}
	}
	for _, shard := range t.shards {
		for _, replica := range shard[1:] {
			// This fails until the replica has met its master.
			err := replica.Await(ctx, func(ctx context.Context) error {
				return replica.admin.ClusterReplicate(ctx, shard[0].clusterID).Err()
			})
			if err != nil {
				return err
			}
		}
	}
	if err := t.introduceAll(ctx); err != nil {
		return err
	}
	if err := t.AwaitReplicas(ctx); err != nil {
		return err
	}
	return each(t.data, func(n *Node) error {
		if err := n.Await(ctx, func(ctx context.Context) error { return t.checkView(ctx, n) }); err != nil {
			return err
		}
		return n.awaitField(ctx, "cluster_state", "ok", "CLUSTER", "INFO")
	})
}

// introduceAll has every node tell every other its role now. Gossip would take
// half of the failure timeout.
func (t *Topology) introduceAll(ctx context.Context) error {
	return each(t.data, func(n *Node) error {
		for _, other := range t.data {
			if other == n {
				continue
			}
			at := other.Place
			err := n.admin.Do(ctx, "CLUSTER", "MEET", at.Announced.IP, at.Announced.Port, at.BusPort).Err()
			if err != nil {
				return fmt.Errorf("%s: %w", n.Name(), err)
			}
		}
		return nil
	})
}

// checkView passes once a node knows every other in its final role. A master
// votes only for a node that it knows as a replica.
func (t *Topology) checkView(ctx context.Context, n *Node) error {
	view, err := n.admin.ClusterNodes(ctx).Result()
	if err != nil {
		return err
	}
	roles := map[string]int{}
	for line := range strings.Lines(view) {
		if fields := strings.Fields(line); slices.Contains(fields, "connected") {
			roles[strings.TrimPrefix(fields[2], "myself,")]++
		}
	}
	if roles["master"] != len(t.shards) || roles["slave"] != t.Shards*t.Replicas {
		return fmt.Errorf("it knows %d masters and %d replicas", roles["master"], roles["slave"])
	}
	return nil
}

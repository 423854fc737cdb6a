package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const hashSlots = 16384

func (r *Redis) clusterSettings(n *Node) []string {
	return []string{
		"cluster-enabled yes", fmt.Sprint("cluster-node-timeout ", r.FailureTimeout.Milliseconds()),
		"cluster-require-full-coverage yes",  // Redis's default; the scenario's config comes later and wins
		"cluster-allow-replica-migration no", // a node stays in its shard, as faults and charts assume
		fmt.Sprint("cluster-port ", n.at.bus), fmt.Sprint("cluster-announce-bus-port ", n.at.bus),
		"cluster-announce-ip " + n.at.announced.ip, fmt.Sprint("cluster-announce-port ", n.at.announced.port),
	}
}

func (r *Redis) formCluster(ctx context.Context) error {
	for i, master := range r.masters {
		commands := [][]any{{"CLUSTER", "SET-CONFIG-EPOCH", i + 1}}
		if i < r.Shards {
			commands = append(commands, []any{"CLUSTER", "ADDSLOTSRANGE", i * hashSlots / r.Shards, (i+1)*hashSlots/r.Shards - 1})
		}
		for _, command := range commands {
			if err := master.admin.Do(ctx, command...).Err(); err != nil {
				return fmt.Errorf("%s: %w", master.name, err)
			}
		}
	}
	if err := r.introduceAll(ctx); err != nil {
		return err
	}
	for _, n := range r.data {
		var err error
		if n.clusterID, err = n.admin.Do(ctx, "CLUSTER", "MYID").Text(); err != nil {
			return fmt.Errorf("%s: %w", n.name, err)
		}
	}
	for _, shard := range r.shards {
		for _, replica := range shard[1:] {
			// This fails until the replica has met its master.
			err := replica.await(ctx, func(ctx context.Context) error { return replica.admin.ClusterReplicate(ctx, shard[0].clusterID).Err() })
			if err != nil {
				return err
			}
		}
	}
	if err := r.introduceAll(ctx); err != nil {
		return err
	}
	if err := r.AwaitReplicas(ctx); err != nil {
		return err
	}
	return each(r.data, func(n *Node) error {
		if err := n.await(ctx, func(ctx context.Context) error { return r.checkView(ctx, n) }); err != nil {
			return err
		}
		return n.awaitField(ctx, "cluster_state", "ok", "CLUSTER", "INFO")
	})
}

// introduceAll has every node tell every other its role now. Gossip would take
// half of the failure timeout.
func (r *Redis) introduceAll(ctx context.Context) error {
	return each(r.data, func(n *Node) error {
		for _, other := range r.data {
			if other == n {
				continue
			}
			if err := n.admin.Do(ctx, "CLUSTER", "MEET", other.at.announced.ip, other.at.announced.port, other.at.bus).Err(); err != nil {
				return fmt.Errorf("%s: %w", n.name, err)
			}
		}
		return nil
	})
}

// checkView passes once a node knows every other in its final role. A master
// votes only for a node that it knows as a replica.
func (r *Redis) checkView(ctx context.Context, n *Node) error {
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
	if roles["master"] != len(r.shards) || roles["slave"] != r.Shards*r.Replicas {
		return fmt.Errorf("it knows %d masters and %d replicas", roles["master"], roles["slave"])
	}
	return nil
}

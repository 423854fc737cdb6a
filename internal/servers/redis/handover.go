package redis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// HandOver asks for a planned failover of this master, and returns a function
// that waits for it and names the new one.
func (n *Node) HandOver(ctx context.Context) (await func(context.Context) (string, error), err error) {
	t := n.topology
	shard := slices.IndexFunc(t.shards, func(shard []*Node) bool { return slices.Contains(shard, n) })
	successors := slices.DeleteFunc(t.ReplicasOf(shard), func(successor *Node) bool { return successor == n || !successor.Running() })

	asked, command := t.sentinels, []any{"SENTINEL", "FAILOVER", masterName}
	if t.IsCluster() {
		asked, command = successors, []any{"CLUSTER", "FAILOVER"}
	}
	i := slices.IndexFunc(asked, (*Node).Running)
	if i < 0 || len(successors) == 0 {
		return nil, errors.New("no replica, or no Sentinel, is running")
	}
	if err := asked[i].admin.Do(ctx, command...).Err(); err != nil {
		return nil, fmt.Errorf("%s refused: %w", asked[i].Name(), err)
	}
	return func(ctx context.Context) (string, error) {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			// Survey is what notes a promotion. In a Cluster it holds only once the old master
			// gives way: a replica that wins on the votes of its last election is demoted again.
			successor := t.Master(shard)
			if successor != n && (!t.IsCluster() || !n.Running() || slices.Contains(t.Following(shard), n)) {
				return successor.Name(), nil
			}
		}
		if t.IsCluster() {
			return "", errors.New("no replica took over, which can happen within two failure timeouts of the shard's last failover")
		}
		return "", errors.New("no replica took over")
	}, nil
}

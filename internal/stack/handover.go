package stack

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
	r := n.topology
	shard := slices.IndexFunc(r.shards, func(shard []*Node) bool { return slices.Contains(shard, n) })
	heirs := slices.DeleteFunc(r.ReplicasOf(shard), func(heir *Node) bool { return heir == n || !heir.running() })

	asked, command := r.sentinels, []any{"SENTINEL", "FAILOVER", masterName}
	if r.IsCluster() {
		asked, command = heirs, []any{"CLUSTER", "FAILOVER"}
	}
	i := slices.IndexFunc(asked, (*Node).running)
	if i < 0 || len(heirs) == 0 {
		return nil, errors.New("no replica, or no Sentinel, is running")
	}
	if err := asked[i].admin.Do(ctx, command...).Err(); err != nil {
		return nil, fmt.Errorf("%s refused: %w", asked[i].name, err)
	}
	return func(ctx context.Context) (string, error) {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			// Survey is what notes a promotion. In a Cluster it holds only once the old master
			// gives way: a replica that wins on the votes of its last election is demoted again.
			heir := r.Master(shard)
			if heir != n && (!r.IsCluster() || !n.running() || slices.Contains(r.Following(shard), n)) {
				return heir.name, nil
			}
		}
		if r.IsCluster() {
			return "", errors.New("no replica took over, which can happen within two failure timeouts of the shard's last failover")
		}
		return "", errors.New("no replica took over")
	}, nil
}

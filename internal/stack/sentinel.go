package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// masterName is what the lab's Sentinels call the master.
const masterName = "cachelab"

func (r *Redis) startSentinels(ctx context.Context) error {
	if err := each(r.sentinels, func(n *Node) error { return n.launch(ctx, r.sentinelSettings(n)) }); err != nil {
		return err
	}
	return each(r.sentinels, func(n *Node) error {
		return n.await(ctx, func(ctx context.Context) error { return r.checkSentinel(ctx, n) })
	})
}

// FailoverTimeout is Sentinel's limit on a failover. A split vote is held again after twice this.
func (s RedisSpec) FailoverTimeout() time.Duration { return max(2*s.FailureTimeout, 3*time.Second) }

// sentinelSettings names the replicas and the other Sentinels, as a Sentinel
// that had found them would save them. Finding them takes seconds.
func (r *Redis) sentinelSettings(n *Node) []string {
	// A Sentinel names its connections after the first eight characters, and a peer link knows it by them.
	id := func(n *Node) string {
		return fmt.Sprintf("%08d%032d", n.at.announced.port, slices.Index(r.sentinels, n))
	}
	about := func(setting string, values ...any) string {
		return strings.TrimSpace(fmt.Sprintln(append([]any{"sentinel", setting, masterName}, values...)...))
	}
	settings := []string{
		"sentinel myid " + id(n), "sentinel sentinel-pass " + r.Password,
		"sentinel announce-ip " + n.at.announced.ip, fmt.Sprint("sentinel announce-port ", n.at.announced.port),
		about("monitor", r.masters[0].at.announced.words(), r.Sentinels/2+1),
		about("auth-pass", r.Password),
		about("down-after-milliseconds", r.FailureTimeout.Milliseconds()),
		about("failover-timeout", r.FailoverTimeout().Milliseconds()),
	}
	for _, replica := range r.ReplicasOf(0) {
		settings = append(settings, about("known-replica", replica.at.announced.words()))
	}
	for _, other := range r.sentinels {
		if other != n {
			settings = append(settings, about("known-sentinel", other.at.announced.words(), id(other)))
		}
	}
	return settings
}

// checkSentinel passes once a Sentinel is in touch with every server.
func (r *Redis) checkSentinel(ctx context.Context, n *Node) error {
	for _, group := range []struct {
		command, flags string
		size           int
	}{{"masters", "master", 1}, {"replicas", "slave", r.Replicas}, {"sentinels", "sentinel", r.Sentinels - 1}} {
		servers, err := n.watched(ctx, group.command)
		if err != nil {
			return err
		}
		servers = slices.DeleteFunc(servers, func(s map[string]string) bool {
			return s["flags"] != group.flags || s["runid"] == "" || group.flags == "slave" && s["master-link-status"] != "ok"
		})
		if len(servers) != group.size {
			return fmt.Errorf("it is in touch with %d of %d %s", len(servers), group.size, group.command)
		}
	}
	return n.admin.Do(ctx, "SENTINEL", "CKQUORUM", masterName).Err()
}

// watched is a Sentinel's view of the masters, the replicas or the other Sentinels.
func (n *Node) watched(ctx context.Context, group string) ([]map[string]string, error) {
	args := []any{"SENTINEL", group}
	if group != "masters" {
		args = append(args, n.topology.MasterName)
	}
	cmd := redis.NewMapStringStringSliceCmd(ctx, args...)
	err := n.admin.Process(ctx, cmd)
	return cmd.Val(), err
}

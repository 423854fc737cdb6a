package redis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	goredis "github.com/redis/go-redis/v9"
)

// masterName is what the lab's Sentinels call the master.
const masterName = "cachelab"

func (t *Topology) startSentinels(ctx context.Context) error {
	if err := each(t.sentinels, func(n *Node) error { return n.launch(ctx, t.sentinelSettings(n)) }); err != nil {
		return err
	}
	return each(t.sentinels, func(n *Node) error {
		return n.Await(ctx, func(ctx context.Context) error { return t.checkSentinel(ctx, n) })
	})
}

// sentinelSettings names the replicas and the other Sentinels, as a Sentinel
// that had found them would save them. Finding them takes seconds.
func (t *Topology) sentinelSettings(n *Node) []string {
	// A Sentinel names its connections after the first eight characters, and a peer relay knows it by them.
	id := func(n *Node) string {
		return fmt.Sprintf("%08d%032d", n.Place.Announced.Port, slices.Index(t.sentinels, n))
	}
	about := func(setting string, values ...any) string {
		return strings.TrimSpace(fmt.Sprintln(append([]any{"sentinel", setting, masterName}, values...)...))
	}
	settings := []string{
		"sentinel myid " + id(n),
		"sentinel sentinel-pass " + t.Password,
		"sentinel announce-ip " + n.Place.Announced.IP,
		fmt.Sprint("sentinel announce-port ", n.Place.Announced.Port),
		about("monitor", configAddress(t.masters[0].Place.Announced), t.Sentinels/2+1),
		about("auth-pass", t.Password),
		about("down-after-milliseconds", t.FailureTimeout.Milliseconds()),
		about("failover-timeout", t.FailoverTimeout().Milliseconds()),
	}
	for _, replica := range t.ReplicasOf(0) {
		settings = append(settings, about("known-replica", configAddress(replica.Place.Announced)))
	}
	for _, other := range t.sentinels {
		if other != n {
			settings = append(settings, about("known-sentinel", configAddress(other.Place.Announced), id(other)))
		}
	}
	return settings
}

// checkSentinel passes once a Sentinel is in touch with every server.
func (t *Topology) checkSentinel(ctx context.Context, n *Node) error {
	for _, group := range []struct {
		command, flags string
		size           int
	}{{"masters", "master", 1}, {"replicas", "slave", t.Replicas}, {"sentinels", "sentinel", t.Sentinels - 1}} {
		servers, err := n.watched(ctx, group.command)
		if err != nil {
			return err
		}
		servers = slices.DeleteFunc(servers, func(s map[string]string) bool {
			unlinked := group.flags == "slave" && s["master-link-status"] != "ok"
			return s["flags"] != group.flags || s["runid"] == "" || unlinked
		})
		if len(servers) != group.size {
			return fmt.Errorf("it is in touch with %d of %d %s", len(servers), group.size, group.command)
		}
	}
	return n.admin.Do(ctx, "SENTINEL", "CKQUORUM", masterName).Err()
}

// watched is a Sentinel's view of the masters, the replicas or the other Sentinels.
func (n *Node) watched(ctx context.Context, group string) ([]map[string]string, error) {
	if group == "masters" {
		return askSentinel(ctx, n.admin, group)
	}
	return askSentinel(ctx, n.admin, group, n.topology.MasterName)
}

// askSentinel runs a SENTINEL command whose reply is a list of servers.
func askSentinel(ctx context.Context, sentinel *goredis.Client, args ...any) ([]map[string]string, error) {
	cmd := goredis.NewMapStringStringSliceCmd(ctx, append([]any{"SENTINEL"}, args...)...)
	err := sentinel.Process(ctx, cmd)
	return cmd.Val(), err
}

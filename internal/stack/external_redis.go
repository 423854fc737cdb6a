package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/redis/go-redis/v9"
)

const (
	oldestBorrowedRedis = 7
	maxBorrowedShards   = 32
)

// borrowRedis readies the Redis for a trial, as it now stands.
func (e *external) borrowRedis(ctx context.Context, spec RedisSpec) (*Redis, error) {
	r, _, err := e.findRedis(ctx, spec)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(r.removeOwnKeys(ctx), r.checkClock(ctx), r.checkRoom(ctx)); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Redis) removeOwnKeys(ctx context.Context) error {
	return each(r.masters, func(n *Node) error { _, err := n.removePrefixed(ctx); return err })
}

// checkRoom keeps the lab's keys from pushing out anyone else's.
func (r *Redis) checkRoom(ctx context.Context) error {
	return each(r.masters, func(n *Node) error {
		info, err := n.fields(ctx, "INFO", "memory")
		limit, needed := number(info["maxmemory"]), r.Room/int64(r.Shards)
		if free := limit - number(info["used_memory"]); err == nil && limit > 0 && free < needed {
			return fmt.Errorf("Redis at %s has %s free under its maxmemory and the trial may take %s, which could evict other keys; use fewer or smaller rows",
				n.at.direct, humanize.IBytes(uint64(max(0, free))), humanize.IBytes(uint64(needed)))
		}
		return err
	})
}

// findRedis asks the node in the URL what it is part of, and puts a link in front of every node.
func (e *external) findRedis(ctx context.Context, spec RedisSpec) (_ *Redis, version string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	r := &Redis{RedisSpec: RedisSpec{Room: spec.Room}, Access: e.redis.Access, Prefix: e.prefix, follows: map[*Node]bool{}}
	found, err := e.redis.explore(ctx)
	if err != nil {
		return nil, "", fmt.Errorf("asking Redis at %s: %w%s", e.redis.seed, err, e.redis.hint(err))
	}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	r.MasterName, r.cluster, r.Replicas = found.masterName, found.cluster, len(found.shards[0])
	for _, shard := range found.shards {
		var nodes []*Node
		for i, at := range shard {
			// A replica that is out of reach serves none of the app's calls either.
			if n, err := r.borrowNode(ctx, fmt.Sprint("redis-", len(r.data)), e.redis.login(at, false)); err == nil {
				nodes, r.data, r.follows[n] = append(nodes, n), append(r.data, n), i > 0
			} else if i == 0 {
				return nil, "", fmt.Errorf("reaching the master at %s: %w", at, err)
			}
		}
		r.shards, r.masters, r.Replicas = append(r.shards, nodes), append(r.masters, nodes[0]), min(r.Replicas, len(nodes)-1)
	}
	for i, at := range found.sentinels {
		if n, err := r.borrowNode(ctx, fmt.Sprint("sentinel-", len(r.sentinels)), e.redis.login(at, true)); err == nil {
			r.sentinels = append(r.sentinels, n)
		} else if i == 0 {
			return nil, "", err
		}
	}
	r.Shards, r.Sentinels = len(r.shards), len(r.sentinels)

	info, err := r.masters[0].fields(ctx, "INFO")
	major, _, _ := strings.Cut(info["redis_version"], ".")
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("asking Redis for INFO: %w", err)
	case number(major) < oldestBorrowedRedis:
		return nil, "", fmt.Errorf("the lab needs Redis %d or later, and this is %s", oldestBorrowedRedis, info["redis_version"])
	case info["role"] != "master":
		return nil, "", fmt.Errorf("the server at %s is a replica; name its master, or a Sentinel", r.masters[0].at.direct)
	}
	return r, info["redis_version"], nil
}

func (r *Redis) borrowNode(ctx context.Context, name string, login redis.Options) (*Node, error) {
	at, _ := parseAddress(login.Addr)
	s, err := borrow(name, at)
	if err != nil {
		return nil, err
	}
	// It has no limits, so that nothing can send it a CONFIG SET.
	n := &Node{server: s, topology: r, tls: login.TLSConfig, admin: adminClient(login, 4), settings: adminClient(login, 1)}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := n.admin.Ping(ctx).Err(); err != nil {
		n.remove()
		return nil, err
	}
	r.nodes = append(r.nodes, n)
	return n, nil
}

func (a *redisAddress) login(at address, sentinel bool) redis.Options {
	if sentinel {
		return redis.Options{Addr: at.String(), Username: a.SentinelUsername, Password: a.SentinelPassword, TLSConfig: a.tlsFor(at)}
	}
	return redis.Options{Addr: at.String(), Username: a.Username, Password: a.Password, DB: a.DB, TLSConfig: a.tlsFor(at)}
}

// roster is the nodes of a topology. Each shard begins with its master.
type roster struct {
	shards     [][]address
	sentinels  []address
	masterName string
	cluster    bool
}

func (a *redisAddress) explore(ctx context.Context) (roster, error) {
	seed := adminClient(a.login(a.seed, true), 1)
	defer seed.Close()
	info, err := seed.Info(ctx, "server").Result()
	fields := parseFields(info)
	switch mode := cmp.Or(fields["redis_mode"], fields["server_mode"]); {
	case err != nil:
		return roster{}, err
	case mode == "cluster":
		return a.exploreCluster(ctx, seed)
	case mode == "sentinel":
		return a.exploreSentinel(ctx, seed)
	case a.MasterName != "":
		return roster{}, errors.New("the URL has a master_name, and this is no Sentinel")
	}
	return roster{shards: [][]address{{a.seed}}}, nil
}

func (a *redisAddress) exploreCluster(ctx context.Context, seed *redis.Client) (roster, error) {
	// The app's client finds the nodes by this command, so the addresses are those that it will dial.
	ranges, err := seed.ClusterSlots(ctx).Result() //nolint:staticcheck // see above
	found := roster{cluster: true}
	for _, slots := range ranges {
		var shard []address
		for _, node := range slots.Nodes {
			at, _ := parseAddress(node.Addr)
			shard = append(shard, address{cmp.Or(at.ip, a.seed.ip), at.port})
		}
		if len(shard) > 0 && !slices.ContainsFunc(found.shards, func(known []address) bool { return known[0] == shard[0] }) {
			found.shards = append(found.shards, shard)
		}
	}
	if err == nil && (len(found.shards) == 0 || len(found.shards) > maxBorrowedShards) {
		err = fmt.Errorf("this Cluster has %d masters with slots, and the lab takes 1 to %d", len(found.shards), maxBorrowedShards)
	}
	return found, err
}

func (a *redisAddress) exploreSentinel(ctx context.Context, seed *redis.Client) (roster, error) {
	ask := func(args ...any) ([]map[string]string, error) {
		cmd := redis.NewMapStringStringSliceCmd(ctx, append([]any{"SENTINEL"}, args...)...)
		err := seed.Process(ctx, cmd)
		return cmd.Val(), err
	}
	addressOf := func(server map[string]string) address { return address{server["ip"], int(number(server["port"]))} }
	masters, err := ask("masters")
	if err != nil {
		return roster{}, err
	}
	var names []string
	for _, master := range masters {
		names = append(names, master["name"])
	}
	chosen := slices.Index(names, a.MasterName)
	if a.MasterName == "" && len(names) == 1 {
		chosen = 0
	} else if chosen < 0 {
		return roster{}, fmt.Errorf("this Sentinel watches %q; choose one with ?master_name=", names)
	}
	healthy := func(group, flags string, first address) []address {
		servers, cause := ask(group, names[chosen])
		err = errors.Join(err, cause)
		all := []address{first}
		for _, server := range servers {
			if server["flags"] == flags {
				all = append(all, addressOf(server))
			}
		}
		return all
	}
	found := roster{masterName: names[chosen], sentinels: healthy("sentinels", "sentinel", a.seed)}
	found.shards = [][]address{healthy("replicas", "slave", addressOf(masters[chosen]))}
	return found, err
}

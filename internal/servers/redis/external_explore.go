package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/servers/host"
)

const maxExternalShards = 32

// roster is the nodes of a topology. Each shard begins with its master.
type roster struct {
	shards     [][]host.Address
	sentinels  []host.Address
	masterName string
	cluster    bool
}

func (e *External) explore(ctx context.Context) (roster, error) {
	seed := adminClient(e.login(e.seed, true), 1)
	defer seed.Close()
	info, err := seed.Info(ctx, "server").Result()
	fields := parseFields(info)
	switch mode := cmp.Or(fields["redis_mode"], fields["server_mode"]); {
	case err != nil:
		return roster{}, err
	case mode == "cluster":
		return e.exploreCluster(ctx, seed)
	case mode == "sentinel":
		return e.exploreSentinel(ctx, seed)
	case e.MasterName != "":
		return roster{}, errors.New("the URL has a master_name, and this is no Sentinel")
	}
	return roster{shards: [][]host.Address{{e.seed}}}, nil
}

func (e *External) exploreCluster(ctx context.Context, seed *goredis.Client) (roster, error) {
	// The app's client finds the nodes by this command, so the addresses are those that it will dial.
	ranges, err := seed.ClusterSlots(ctx).Result() //nolint:staticcheck // see above
	found := roster{cluster: true}
	for _, slots := range ranges {
		var shard []host.Address
		for _, node := range slots.Nodes {
			at, _ := host.ParseAddress(node.Addr)
			shard = append(shard, host.Address{IP: cmp.Or(at.IP, e.seed.IP), Port: at.Port})
		}
		sameMaster := func(known []host.Address) bool { return known[0] == shard[0] }
		if len(shard) > 0 && !slices.ContainsFunc(found.shards, sameMaster) {
			found.shards = append(found.shards, shard)
		}
	}
	if err == nil && (len(found.shards) == 0 || len(found.shards) > maxExternalShards) {
		err = fmt.Errorf("this Cluster has %d masters with slots, and the lab takes 1 to %d",
			len(found.shards), maxExternalShards)
	}
	return found, err
}

func (e *External) exploreSentinel(ctx context.Context, seed *goredis.Client) (roster, error) {
	masters, err := askSentinel(ctx, seed, "masters")
	if err != nil {
		return roster{}, err
	}
	var names []string
	for _, master := range masters {
		names = append(names, master["name"])
	}
	chosen := slices.Index(names, e.MasterName)
	if e.MasterName == "" && len(names) == 1 {
		chosen = 0
	}
	if chosen < 0 {
		return roster{}, fmt.Errorf("this Sentinel watches %q; choose one with ?master_name=", names)
	}

	sentinels, sentinelsErr := askSentinel(ctx, seed, "sentinels", names[chosen])
	replicas, replicasErr := askSentinel(ctx, seed, "replicas", names[chosen])
	shard := append([]host.Address{addressOf(masters[chosen])}, healthy(replicas, "slave")...)
	return roster{
		masterName: names[chosen],
		sentinels:  append([]host.Address{e.seed}, healthy(sentinels, "sentinel")...),
		shards:     [][]host.Address{shard},
	}, errors.Join(sentinelsErr, replicasErr)
}

// healthy picks the servers on which a Sentinel has no flag but their role.
func healthy(servers []map[string]string, role string) (addresses []host.Address) {
	for _, server := range servers {
		if server["flags"] == role {
			addresses = append(addresses, addressOf(server))
		}
	}
	return addresses
}

func addressOf(server map[string]string) host.Address {
	return host.Address{IP: server["ip"], Port: int(number(server["port"]))}
}

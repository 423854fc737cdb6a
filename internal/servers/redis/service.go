package redis

import (
	"strings"

	"github.com/cachelab/cachelab/internal/servers/link"
)

// ServiceEnv lets a user's service connect, and returns the variables that tell it where.
func (t *Topology) ServiceEnv() ([]string, error) {
	password := t.setup.ServicePassword
	env := []string{"REDIS_PASSWORD=" + password}
	if t.Sentinels == 0 && !t.cluster {
		relay, err := link.NewRelay(t.data[0].Dial)
		if err != nil {
			return nil, err
		}
		t.serviceRelay = relay
		return append(env, "REDIS_URL=redis://default:"+password+"@"+relay.Addr()), nil
	}

	// Sentinels and Cluster nodes send a client to the addresses that the nodes announce.
	for _, n := range t.nodes {
		if err := n.RouteService(t.Password); err != nil {
			return nil, err
		}
	}
	addrs := strings.Join(t.Endpoint().Addrs, ",")
	if t.cluster {
		return append(env, "REDIS_CLUSTER_NODES="+addrs), nil
	}
	return append(env, "REDIS_SENTINELS="+addrs, "REDIS_MASTER_NAME="+t.MasterName), nil
}

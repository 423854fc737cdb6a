package redis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cachelab/cachelab/internal/servers/host"
)

func (t *Topology) settings(n *Node) []string {
	settings := []string{
		"masterauth " + t.Password, `save ""`, "appendonly no",
		"repl-diskless-sync no", // the diskless kind waits for more replicas, and for an acknowledgement
		// The lab's values repeat themselves, so snapshots and resyncs would shrink as no real data does.
		"rdbcompression no",
		// With any such limit Redis accounts for its clients' buffers at once, not up to a
		// second late, so that they can be told from its data. This one is never reached.
		"maxmemory-clients 1000gb", "latency-tracking no",
		"replica-announce-ip " + n.Place.Announced.IP,
		fmt.Sprint("replica-announce-port ", n.Place.Announced.Port),
	}
	switch {
	case n == t.spare:
		return append(settings, fmt.Sprint("maxmemory ", t.SpareBytes), "maxmemory-policy allkeys-lru")
	case slices.Contains(t.locks, n):
		return settings
	case t.IsCluster():
		settings = append(settings, t.clusterSettings(n)...)
	case t.isReplica[n]:
		settings = append(settings, "replicaof "+configAddress(t.masters[0].Place.Announced))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Config)) {
		settings = append(settings, name+" "+cmp.Or(t.Config[name], `""`))
	}
	return settings
}

// configAddress is how Redis's configuration gives an address.
func configAddress(a host.Address) string { return fmt.Sprint(a.IP, " ", a.Port) }

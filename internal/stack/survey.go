package stack

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Survey is the state of a topology at one moment.
type Survey struct {
	// Bytes and Keys are summed over the masters. Counted is false if one could not be asked.
	Bytes, Keys int64
	Counted     bool
	Accuser     string   // a Sentinel or Cluster node that holds a master to be down
	Promoted    []string // replicas that have become masters since the last survey
}

// Survey asks every running node, directly. One goroutine at a time may call it.
func (r *Redis) Survey(ctx context.Context) Survey {
	// A node may be frozen between the check and the question.
	ctx, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()

	survey := Survey{Counted: true}
	for i, shard := range r.shards {
		infos := map[*Node]map[string]string{}
		for _, n := range shard {
			if !n.running() {
				continue
			}
			info, err := n.fields(ctx, "INFO", "replication", "memory", "keyspace")
			if err != nil {
				continue
			}
			if infos[n] = info; r.noteRole(i, n, info["role"]) {
				survey.Promoted = append(survey.Promoted, n.name)
			}
		}
		info, asked := infos[r.Master(i)]
		keys, _, _ := strings.Cut(strings.TrimPrefix(info["db0"], "keys="), ",")
		survey.Counted = survey.Counted && asked
		survey.Keys += number(keys)
		survey.Bytes += dataBytes(info)
	}
	if i := slices.IndexFunc(r.nodes, func(n *Node) bool { return n.running() && r.accuses(ctx, n) }); i >= 0 {
		survey.Accuser = r.nodes[i].name
	}
	return survey
}

// dataBytes leaves out what connections and replication use, which would drown the keys.
func dataBytes(info map[string]string) int64 {
	bytes := number(info["used_memory"])
	for _, overhead := range []string{"used_memory_startup", "mem_clients_normal", "mem_total_replication_buffers", "mem_cluster_links"} {
		bytes -= number(info[overhead])
	}
	return max(bytes, 0)
}

// noteRole returns true for a promotion. A master that restarts, and believes
// for a while that it still is one, is no promotion.
func (r *Redis) noteRole(shard int, n *Node, role string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	promoted := role == "master" && r.follows[n]
	if r.follows[n] = role != "master"; promoted {
		r.masters[shard] = n
	}
	return promoted
}

func (r *Redis) accuses(ctx context.Context, n *Node) bool {
	switch {
	case r.IsCluster():
		info, _ := n.fields(ctx, "CLUSTER", "INFO")
		return number(info["cluster_slots_pfail"])+number(info["cluster_slots_fail"]) > 0
	case slices.Contains(r.sentinels, n):
		masters, _ := n.watched(ctx, "masters")
		return len(masters) > 0 && strings.Contains(masters[0]["flags"], "s_down")
	}
	return false
}

// number is 0 for a field that is missing.
func number(field string) int64 {
	n, _ := strconv.ParseInt(field, 10, 64)
	return n
}

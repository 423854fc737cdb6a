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
	// Nodes follows NodeNames, with nil for a node that did not answer.
	Nodes []*NodeView
}

// NodeNames lists the nodes that hold data.
func (r *Redis) NodeNames() (names []string) {
	for _, n := range r.stores() {
		names = append(names, n.name)
	}
	return names
}

// Node finds one of them, or returns nil.
func (r *Redis) Node(name string) *Node {
	if i := slices.Index(r.NodeNames(), name); i >= 0 {
		return r.stores()[i]
	}
	return nil
}

// Survey asks every running node, directly. One goroutine at a time may call it.
func (r *Redis) Survey(ctx context.Context) Survey {
	// A node may be frozen between the check and the question.
	ctx, cancel := context.WithTimeout(ctx, 150*time.Millisecond)
	defer cancel()

	stores := r.stores()
	survey, accusing := Survey{Counted: true, Nodes: make([]*NodeView, len(stores))}, make([]bool, len(r.nodes))
	_ = each(r.nodes, func(n *Node) error {
		if n.running() {
			if i := slices.Index(stores, n); i >= 0 {
				survey.Nodes[i] = n.view(ctx)
			}
			accusing[slices.Index(r.nodes, n)] = r.accuses(ctx, n)
		}
		return nil
	})
	if i := slices.Index(accusing, true); i >= 0 {
		survey.Accuser = r.nodes[i].name
	}

	viewOf := func(n *Node) *NodeView { return survey.Nodes[slices.Index(stores, n)] }
	for i, shard := range r.shards {
		for _, n := range shard {
			if view := viewOf(n); view != nil && r.noteRole(i, n, view.Master) {
				survey.Promoted = append(survey.Promoted, n.name)
			}
		}
		r.noteDemotion(i, viewOf)
		master := viewOf(r.Master(i))
		if master == nil {
			survey.Counted = false
			continue
		}
		survey.Keys, survey.Bytes = survey.Keys+master.Keys, survey.Bytes+master.Bytes
		for _, n := range shard {
			if view := viewOf(n); view != nil && !view.Master {
				view.Behind = new(max(0, master.offset-view.offset))
			}
		}
	}
	return survey
}

// noteRole returns true for a promotion. A master that restarts, and believes
// for a while that it still is one, is no promotion.
func (r *Redis) noteRole(shard int, n *Node, master bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	promoted := master && r.follows[n]
	if r.follows[n] = !master; promoted {
		r.masters[shard] = n
	}
	return promoted
}

// noteDemotion gives a shard back to a master that never gave way, when its heir turns replica again.
func (r *Redis) noteDemotion(shard int, viewOf func(*Node) *NodeView) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if heir := viewOf(r.masters[shard]); heir == nil || heir.Master {
		return
	}
	for _, n := range r.shards[shard] {
		if view := viewOf(n); view != nil && view.Master {
			r.masters[shard] = n
		}
	}
}

func (r *Redis) accuses(ctx context.Context, n *Node) bool {
	switch {
	case r.IsCluster() && slices.Contains(r.data, n):
		info, _ := n.fields(ctx, "CLUSTER", "INFO")
		return number(info["cluster_slots_pfail"])+number(info["cluster_slots_fail"]) > 0
	case slices.Contains(r.sentinels, n):
		masters, _ := n.watched(ctx, "masters")
		return slices.ContainsFunc(masters, func(m map[string]string) bool {
			return m["name"] == r.MasterName && strings.Contains(m["flags"], "s_down")
		})
	}
	return false
}

// number is 0 for a field that is missing.
func number(field string) int64 {
	n, _ := strconv.ParseInt(field, 10, 64)
	return n
}

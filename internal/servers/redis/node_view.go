package redis

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// NodeView is what a data node says of itself.
type NodeView struct {
	Master, Loading bool
	Unlinked        bool // a replica that has no working link to its master
	Bytes, Keys     int64
	Clients         int64
	Behind          *int64        // bytes of its master's writes that a replica lacks, if the master answered too
	Fork            time.Duration // how long its latest stood still, if it has forked since its last answer
	Counts          NodeCounts    // since its last answer
	Slow            []SlowCommand

	offset int64
}

// NodeCounts is what a node did in a span of time.
type NodeCounts struct {
	Span, CPU                   time.Duration
	Ops, Evicted, Expired       int64
	Rejected                    int64 // connections
	Forks                       int64
	FullResyncs, PartialResyncs int64
	ReplicationBytes            int64
}

// SlowCommand is an entry of the slow log.
type SlowCommand struct {
	Took    time.Duration
	Command string
}

// tally is a node's running totals when it last answered.
type tally struct {
	runID  string
	at     time.Time
	totals NodeCounts
}

// view returns nil if the node does not answer.
func (n *Node) view(ctx context.Context) *NodeView {
	var reply *goredis.StringCmd
	slowLog := goredis.NewSlowLogCmd(ctx)
	_, err := n.admin.Pipelined(ctx, func(pipe goredis.Pipeliner) error {
		// The slow log of a server that is not the lab's holds other people's keys.
		if reply = pipe.Info(ctx, "default", "commandstats"); n.topology.Prefix == "" {
			slowLog = pipe.SlowLogGet(ctx, 128)
		}
		return nil
	})
	if err != nil {
		return nil
	}
	info := parseFields(reply.Val())
	if info["run_id"] != n.seen.runID {
		n.nextSlow = 0
	}
	n.unsaved.Store(n.topology.Prefix == "" && (info["rdb_last_bgsave_status"] == "err" || info["aof_last_write_status"] == "err"))
	view := &NodeView{
		Master: info["role"] == "master", Loading: info["loading"] == "1", Unlinked: info["master_link_status"] == "down",
		Bytes: dataBytes(info), Keys: firstOf(info[fmt.Sprint("db", n.topology.DB)]), Clients: number(info["connected_clients"]),
		Counts: n.seen.advance(info), offset: number(info["master_repl_offset"]),
	}
	if view.Counts.Forks > 0 {
		view.Fork = time.Duration(number(info["latest_fork_usec"])) * time.Microsecond
	}
	// A reset in the same pipeline would run even when a slow command has made the reply too late.
	if len(slowLog.Val()) >= 32 {
		n.admin.SlowLogReset(ctx)
	}
	for _, entry := range slices.Backward(slowLog.Val()) {
		if entry.ID < n.nextSlow {
			continue
		}
		n.nextSlow = entry.ID + 1
		// The command and its key are enough, and hold no value or password.
		words := strings.Join(entry.Args[:min(2, len(entry.Args))], " ")
		view.Slow = append(view.Slow, SlowCommand{entry.Duration, fmt.Sprintf("%.60s", strings.ToValidUTF8(words, "?"))})
	}
	return view
}

// firstOf reads the first figure of a field such as keys=3,expires=2.
func firstOf(field string) int64 {
	first, _, _ := strings.Cut(field, ",")
	_, figure, _ := strings.Cut(first, "=")
	return number(figure)
}

// dataBytes leaves out what connections, replication and the append-only file use, which would drown the keys.
func dataBytes(info map[string]string) int64 {
	bytes := number(info["used_memory"])
	for _, overhead := range []string{"used_memory_startup", "mem_clients_normal", "mem_total_replication_buffers", "mem_cluster_links", "mem_aof_buffer"} {
		bytes -= number(info[overhead])
	}
	return max(bytes, 0)
}

// housekeeping is what the lab, the Sentinels and replication ask, and what opens a connection.
var housekeeping = []string{"info", "slowlog", "cluster", "config", "ping", "replconf", "psync", "publish", "subscribe", "auth", "hello", "client", "select", "command"}

func totalsOf(info map[string]string) NodeCounts {
	totals := NodeCounts{
		Evicted: number(info["evicted_keys"]), Expired: number(info["expired_keys"]), Rejected: number(info["rejected_connections"]),
		Forks: number(info["total_forks"]), FullResyncs: number(info["sync_full"]), PartialResyncs: number(info["sync_partial_ok"]),
		ReplicationBytes: number(info["total_net_repl_output_bytes"]),
	}
	for _, field := range []string{"used_cpu_sys", "used_cpu_user", "used_cpu_sys_children", "used_cpu_user_children"} {
		used, _ := time.ParseDuration(info[field] + "s")
		totals.CPU += used
	}
	for field, stats := range info {
		if command, ok := strings.CutPrefix(field, "cmdstat_"); ok {
			if command, _, _ = strings.Cut(command, "|"); !slices.Contains(housekeeping, command) {
				totals.Ops += firstOf(stats)
			}
		}
	}
	return totals
}

// advance returns what the node has done since its last answer: nothing for its
// first, and after a restart all that the new process has.
func (t *tally) advance(info map[string]string) NodeCounts {
	last, now := *t, tally{info["run_id"], time.Now(), totalsOf(info)}
	switch *t = now; last.runID {
	case "":
		return NodeCounts{}
	case now.runID:
	default:
		last.totals = NodeCounts{}
	}
	a, b := last.totals, now.totals
	return NodeCounts{
		now.at.Sub(last.at), b.CPU - a.CPU, b.Ops - a.Ops, b.Evicted - a.Evicted, b.Expired - a.Expired, b.Rejected - a.Rejected,
		b.Forks - a.Forks, b.FullResyncs - a.FullResyncs, b.PartialResyncs - a.PartialResyncs, b.ReplicationBytes - a.ReplicationBytes,
	}
}

package redis

import (
	"slices"
	"strings"
	"time"
)

// NodeCounts is what a node did in a span of time.
type NodeCounts struct {
	Span, CPU                   time.Duration
	Ops, Evicted, Expired       int64
	Rejected                    int64 // connections
	Forks                       int64
	FullResyncs, PartialResyncs int64
	ReplicationBytes            int64
}

// tally is a node's running totals when it last answered.
type tally struct {
	runID  string
	at     time.Time
	totals NodeCounts
}

// housekeeping is what the lab, the Sentinels and replication ask, and what opens a connection.
var housekeeping = []string{
	"info", "slowlog", "cluster", "config", "ping", "replconf", "psync", "publish", "subscribe",
	"auth", "hello", "client", "select", "command",
}

var cpuFields = []string{"used_cpu_sys", "used_cpu_user", "used_cpu_sys_children", "used_cpu_user_children"}

func totalsOf(info map[string]string) NodeCounts {
	totals := NodeCounts{
		Evicted:          number(info["evicted_keys"]),
		Expired:          number(info["expired_keys"]),
		Rejected:         number(info["rejected_connections"]),
		Forks:            number(info["total_forks"]),
		FullResyncs:      number(info["sync_full"]),
		PartialResyncs:   number(info["sync_partial_ok"]),
		ReplicationBytes: number(info["total_net_repl_output_bytes"]),
	}
	for _, field := range cpuFields {
		used, _ := time.ParseDuration(info[field] + "s")
		totals.CPU += used
	}
	for field, stats := range info {
		name, isCommand := strings.CutPrefix(field, "cmdstat_")
		command, _, _ := strings.Cut(name, "|") // a subcommand follows the bar
		if isCommand && !slices.Contains(housekeeping, command) {
			totals.Ops += firstOf(stats)
		}
	}
	return totals
}

// advance returns what the node has done since its last answer: nothing for its
// first, and after a restart all that the new process has.
func (t *tally) advance(info map[string]string) NodeCounts {
	last := *t
	*t = tally{runID: info["run_id"], at: time.Now(), totals: totalsOf(info)}
	if last.runID == "" {
		return NodeCounts{}
	}
	before, now := last.totals, t.totals
	if last.runID != t.runID {
		before = NodeCounts{}
	}
	return NodeCounts{
		Span:             t.at.Sub(last.at),
		CPU:              now.CPU - before.CPU,
		Ops:              now.Ops - before.Ops,
		Evicted:          now.Evicted - before.Evicted,
		Expired:          now.Expired - before.Expired,
		Rejected:         now.Rejected - before.Rejected,
		Forks:            now.Forks - before.Forks,
		FullResyncs:      now.FullResyncs - before.FullResyncs,
		PartialResyncs:   now.PartialResyncs - before.PartialResyncs,
		ReplicationBytes: now.ReplicationBytes - before.ReplicationBytes,
	}
}

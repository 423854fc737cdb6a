package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// These tables give the Redis servers' own view.

func anyHas(summary *record.Summary, has func(record.Metrics) bool) bool {
	return slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return has(s.Metrics) })
}

var writeColumns = []string{"writes acknowledged", "lost", "failed", "write p99 ms", "Redis CPU s", "forks", "longest fork ms"}

func writeCells(m record.Metrics, names ...string) []string {
	for _, n := range []record.Number{m.CacheWrites, m.LostCacheWrites, m.CacheWriteErrors, m.CacheWriteP99Millis, m.RedisCPUSeconds, m.RedisForks, m.RedisForkPeakMillis} {
		names = append(names, human.Number(n))
	}
	return names
}

// cacheWrites has rows only for a scenario with a cache writer.
func cacheWrites(summary *record.Summary) table {
	t := table{
		Title: "Numbered cache writes", Words: 1, Header: append([]string{"strategy"}, writeColumns...),
		Note: "Lost writes were acknowledged, and the latest master lacked them at the end. One that it has replaced does not count, since its data will be thrown away. With a master down then, they cannot be counted.",
	}
	for _, s := range summary.Strategies {
		if s.Metrics.CacheWrites.Known() {
			t.add(writeCells(s.Metrics, s.Name)...)
		}
	}
	return t
}

func cacheWritesByWindow(windows []string, summary *record.Summary) table {
	t := table{Title: "Numbered cache writes, by window", Words: 2, Header: append([]string{"window", "strategy"}, writeColumns...)}
	for _, name := range windows {
		for _, s := range summary.Strategies {
			if s.Windows[name].CacheWrites.Known() {
				t.add(writeCells(s.Windows[name], name, s.Name)...)
			}
		}
	}
	return t
}

// replication has rows only if a fault struck a replica.
func replication(summary *record.Summary) table {
	t := table{
		Title: "Replication", Words: 1, Header: []string{"strategy", "full resyncs", "partial", "replica unlinked s", "peak lag", "sent to replicas"},
		Note: "As the masters count them.",
	}
	for _, s := range summary.Strategies {
		trial, _ := s.Typical()
		if m := s.Metrics; slices.ContainsFunc(trial.Faults, func(f record.Fault) bool { return f.Target == "replica" }) {
			t.add(s.Name, human.Number(m.FullResyncs), human.Number(m.PartialResyncs), human.Number(m.UnlinkedSeconds),
				human.Bytes(m.ReplicationLagPeakBytes), human.Bytes(m.ReplicationBytes))
		}
	}
	return t
}

// redirects has rows only if a Cluster redirected the app.
func redirects(summary *record.Summary) table {
	t := table{
		Title: "Redirects", Words: 1, Header: []string{"strategy", "redirects", "Redis errors", "wrong answers", "p99.9 ms", "slow commands"},
		Note: "Redirects are the MOVED and ASK replies that the app followed.",
	}
	if !anyHas(summary, func(m record.Metrics) bool { return m.RedisRedirects > 0 }) {
		return t
	}
	for _, s := range summary.Strategies {
		m := s.Metrics
		t.add(s.Name, human.Number(m.RedisRedirects), human.Number(m.RedisErrors), human.Number(m.Wrong), human.Number(m.P999Millis), human.Number(m.RedisSlowCommands))
	}
	return t
}

func nodes(summary *record.Summary) table {
	t := table{
		Title: "Redis nodes", Words: 3,
		Header: []string{"strategy", "node", "role", "operations", "CPU s", "keys", "peak memory", "peak clients", "evictions", "expiries", "peak lag"},
		Note:   "What each node said of itself, in the trials that are drawn. Keys are at its last answer.",
	}
	for _, s := range summary.Strategies {
		trial, _ := s.Typical()
		for _, n := range trial.Nodes {
			t.add(s.Name, n.Name, roleText(n.Roles), human.Number(n.Ops), human.Number(n.CPUSeconds), human.Number(n.Keys), human.Bytes(n.PeakBytes),
				human.Number(n.PeakClients), human.Number(n.Evictions), human.Number(n.Expiries), human.Bytes(n.PeakLagBytes))
		}
	}
	return t
}

// roleText leaves out the middle of a long history, such as a repeated fault makes.
func roleText(roles []string) string {
	if len(roles) > 6 {
		roles = slices.Concat(roles[:3], []string{"…"}, roles[len(roles)-2:])
	}
	return strings.Join(roles, " → ")
}

func slowLog(summary *record.Summary) table {
	const shown = 3
	t := table{
		Title: "Slow log", Words: 3, Header: []string{"strategy", "node", "command", "seen at", "took ms", "entries in all"},
		Note: fmt.Sprintf("The %d slowest commands of each trial that is drawn. Redis logs those over slowlog-log-slower-than, by default 10 ms.", shown),
	}
	for _, s := range summary.Strategies {
		trial, _ := s.Typical()
		for _, c := range trial.SlowLog[:min(shown, len(trial.SlowLog))] {
			t.add(s.Name, c.Node, c.Command, seconds(c.At), human.Number(c.Took.Seconds()*1000), human.Number(trial.Metrics.RedisSlowCommands))
		}
	}
	return t
}

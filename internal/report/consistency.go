package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// These tables hold the answers to the truth.

// writes has rows only if the traffic had writes.
func writes(summary *record.Summary) table {
	t := table{
		Title: "Writes and their price", Words: 1,
		Header: []string{"strategy", "acknowledged", "failed", "p50 ms", "p99 ms", "DB writes", "lost writes", "stale reads", "stalest ms", "stale at end", "unlike DB"},
		Note: "A failed write may have landed, and makes no answer stale. DB writes are statements. Lost writes were acknowledged, and the database has neither them nor a later version. " +
			"Stale at end counts the entries, in Redis and in local caches, that were still out of date when the trial ended, and unlike DB those that were not the database's row. Filters are not audited: one that still hides rows shows only in wrong answers.",
	}
	for _, s := range summary.Strategies {
		if m, w := s.Metrics, s.Writes; w.Requests > 0 {
			row := []string{s.Name}
			for _, n := range []record.Number{w.OK, w.Shed + w.Failed + w.Dropped, w.P50Millis, w.P99Millis, m.DBWrites, m.LostWrites, m.Stale, m.MaxStalenessMillis, m.StaleEntries, m.DivergedEntries} {
				row = append(row, human.Number(n))
			}
			t.add(row...)
		}
	}
	return t
}

// anomalies has a table for each timeline of the trials that are drawn.
func anomalies(summary *record.Summary) (groups []group) {
	for _, s := range summary.Strategies {
		trial, _ := s.Typical()
		g := group{Title: "How " + s.Name + " gave its first stale or wrong answers"}
		for _, a := range trial.Anomalies {
			g.Tables = append(g.Tables, anomalyTable(a, trial.Faults))
		}
		if len(g.Tables) > 0 {
			if slices.ContainsFunc(s.Strategy.Layers, func(l record.Layer) bool { return l.Type == "cdc" || l.Type == "cache_aside" }) {
				g.Tables[0].Note = strings.TrimSpace(g.Tables[0].Note + " A delete that a retry or a CDC consumer makes belongs to no request, and is not shown.")
			}
			groups = append(groups, g)
		}
	}
	return groups
}

func anomalyTable(a record.Anomaly, faults []record.Fault) table {
	t := table{
		Title: fmt.Sprintf("A %s answer for id %d, at %s", a.Outcome, a.ID, seconds(a.At)),
		Words: 3, Header: []string{"time", "who", "what"},
	}
	if a.Source == "filter" {
		t.Note = "A filter learns of a row only from the write that creates it. If that write failed, or its message was lost, it is not shown here."
	}
	type line struct {
		at        time.Duration
		who, what string
	}
	var lines []line
	for _, step := range a.Steps {
		who, what := tell(a, step)
		if step.Instance != nil {
			who += fmt.Sprint(", app-", *step.Instance)
		}
		lines = append(lines, line{step.At, who, what})
	}
	for i, f := range faults {
		// Of a fault that repeats, only the latest strike before the read.
		again := func(later record.Fault) bool {
			return later.At <= a.At && later.Label() == f.Label() && later.Every > 0
		}
		if f.At > a.At || slices.ContainsFunc(faults[i+1:], again) {
			continue
		}
		lines = append(lines, line{f.At, "fault", f.Label() + " (" + strings.Join(f.Servers, ", ") + ")"})
		if f.Undone > 0 && f.Undone < a.At {
			lines = append(lines, line{f.Undone, "fault", f.Label() + " ends"})
		}
	}
	slices.SortStableFunc(lines, func(x, y line) int { return cmp.Compare(x.at, y.at) })
	for _, l := range lines {
		t.add(fmt.Sprintf("%.4f s", l.at.Seconds()), l.who, l.what)
	}
	return t
}

var sources = map[string]string{
	"database": "its own load", "other_load": "another request's load", "redis": "Redis", "local_cache": "the local cache", "filter": "a filter",
	"own": "somewhere that the lab cannot see",
}

func tell(a record.Anomaly, step record.Step) (who, what string) {
	version := fmt.Sprint("version ", step.Version)
	held := version
	if step.Absent {
		held, version = `"not found"`, "a delete, "+version
	}
	failed := map[bool]string{true: " FAILS"}[step.Failed]
	switch step.Kind {
	case record.CopyWarmed:
		return "cache", "holds " + held + " from the start"
	case record.CopyWritten:
		return "earlier write", "sends " + held + " to the cache"
	case record.LoadBegan:
		return "load", "asks the database for the row"
	case record.LoadEnded:
		if a.Source == "redis" || a.Source == "local_cache" {
			held += ", which goes to the cache"
		}
		return "load", "ends with " + held
	case record.WriteBegan:
		return "write", "begins"
	case record.WriteCommitted:
		return "write", "commits " + version + failed
	case record.WriteCalledRedis:
		return "write", step.Command + failed
	case record.WriteAcknowledged:
		return "write", "is acknowledged as " + version
	case record.ReadBegan:
		return "read", fmt.Sprintf("begins, and is owed version %d or later", a.Floor)
	}
	if a.Absent {
		held = `"not found"`
	} else if a.AnswerID != a.ID {
		held = fmt.Sprint("the row of id ", a.AnswerID)
	}
	return "read", fmt.Sprintf("answers %s, from %s: %s", held, sources[a.Source], strings.ToUpper(a.Outcome))
}

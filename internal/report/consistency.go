package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// These tables hold the answers to the truth.

// writes has rows only if the traffic had writes.
func writes(summary *record.Summary) table {
	t := table{
		title: message.New("report.writes"), note: message.New("report.writes.note"), words: 1,
		header: titles("strategy", "acknowledged", "failed", "p50", "p99", "db_writes", "lost_writes", "stale_reads",
			"stalest", "stale_at_end", "unlike_db"),
		legend: []message.Message{message.New("report.legend.lost_writes"), message.New("report.legend.stale_entries")},
	}
	for _, s := range summary.Strategies {
		if m, w := s.Metrics, s.Writes; w.Requests > 0 {
			cells := numbers(w.OK, w.Shed+w.Failed+w.Dropped, w.P50Millis, w.P99Millis, m.DBWrites, m.LostWrites, m.Stale)
			cells = append(cells, staleness(m, number(m.MaxStalenessMillis)), number(m.StaleEntries), number(m.DivergedEntries))
			t.addFor(s.Name, cells...)
		}
	}
	return t
}

// anomalies has a table for each timeline of the trials that are drawn.
func anomalies(summary *record.Summary, lang language.Language) (groups []group) {
	for _, s := range summary.Strategies {
		trial, _ := s.Typical()
		var tables []table
		for _, a := range trial.Anomalies {
			tables = append(tables, anomalyTable(a, trial.Faults, s.Strategy))
		}
		if len(tables) == 0 {
			continue
		}
		deletesLater := func(l record.Layer) bool { return l.Type == "cdc" || l.Type == "cache_aside" }
		if slices.ContainsFunc(s.Strategy.Layers, deletesLater) {
			tables[0].note = message.Sentences(tables[0].note, message.New("report.anomaly.later_deletes"))
		}
		heading := message.New("report.anomalies", "strategy", s.Name)
		groups = append(groups, group{heading.In(lang), tablesIn(lang, tables...)})
	}
	return groups
}

// moment is a line of a timeline.
type moment struct {
	at        time.Duration
	who, what message.Message
}

func anomalyTable(a record.Anomaly, faults []record.Fault, s record.Strategy) table {
	id := message.Literal(fmt.Sprint(a.ID))
	if a.Keyspace != "" {
		id = message.New("report.anomaly.in_keyspace", "id", id, "keyspace", a.Keyspace)
	}
	t := table{
		title: message.New("report.anomaly."+a.Outcome, "row", id, "time", seconds(a.At)),
		words: 3, header: titles("time", "who", "what"),
	}
	lost := a.Absent && slices.ContainsFunc(s.Keyspaces, func(k record.Keyspace) bool {
		return k.OnlyInRedis && k.Name == a.Keyspace
	})
	if lost {
		t.title = message.New("report.anomaly.lost", "row", id, "time", seconds(a.At))
	} else if a.Source == "filter" {
		t.note = message.New("report.anomaly.filter")
	}
	var moments []moment
	for _, step := range a.Steps {
		who, what := tell(a, step)
		if lost && step.Kind == record.ReadAnswered {
			what = message.New("report.step.found_gone")
		}
		if step.Failed {
			what = message.New("report.step.fails", "step", what)
		}
		if step.Instance != nil {
			who = message.Commas(who, message.Literal(fmt.Sprint("app-", *step.Instance)))
		}
		moments = append(moments, moment{step.At, who, what})
	}
	moments = append(moments, faultsBefore(a.At, faults)...)
	slices.SortStableFunc(moments, func(x, y moment) int { return cmp.Compare(x.at, y.at) })
	for _, m := range moments {
		t.add(message.New("unit.seconds", "n", fmt.Sprintf("%.4f", m.at.Seconds())), m.who, m.what)
	}
	return t
}

// faultsBefore has, of a fault that repeats, only the latest strike before the read.
func faultsBefore(read time.Duration, faults []record.Fault) (moments []moment) {
	who := message.New("report.who.fault")
	for i, f := range faults {
		again := func(later record.Fault) bool {
			return later.At <= read && later.Label() == f.Label() && later.Every > 0
		}
		if f.At > read || slices.ContainsFunc(faults[i+1:], again) {
			continue
		}
		what := f.Called()
		if len(f.Servers) > 0 {
			what = message.New("report.aside", "text", what, "aside", strings.Join(f.Servers, ", "))
		}
		moments = append(moments, moment{f.At, who, what})
		if f.Undone > 0 && f.Undone < read {
			moments = append(moments, moment{f.Undone, who, message.New("report.step.fault_ends", "fault", f.Called())})
		}
	}
	return moments
}

func tell(a record.Anomaly, step record.Step) (who, what message.Message) {
	written := message.New("report.row.version", "n", step.Version)
	held := written
	if step.Absent {
		held, written = message.New("report.row.absent"), message.New("report.row.deleted", "n", step.Version)
	}
	query, write, read := message.New("report.who.query"), message.New("report.who.write"), message.New("report.who.read")
	switch step.Kind {
	case record.CopyWarmed:
		return message.New("report.who.cache"), message.New("report.step.warmed", "row", held)
	case record.CopyWritten:
		return message.New("report.who.earlier_write"), message.New("report.step.written", "row", held)
	case record.LoadBegan:
		return query, message.New("report.step.query_began")
	case record.LoadEnded:
		if a.Source == "redis" || a.Source == "local_cache" {
			return query, message.New("report.step.query_filled", "row", held)
		}
		return query, message.New("report.step.query_ended", "row", held)
	case record.WriteBegan:
		return write, message.New("report.step.write_began")
	case record.WriteCommitted:
		return write, message.New("report.step.committed", "row", written)
	case record.WriteCalledRedis:
		if key, isScript := strings.CutPrefix(step.Command, "EVAL on "); isScript {
			return write, message.New("report.step.script", "key", key)
		}
		return write, message.Literal(step.Command)
	case record.WriteAcknowledged:
		return write, message.New("report.step.acknowledged", "row", written)
	case record.ReadBegan:
		return read, message.New("report.step.read_began", "n", a.Floor)
	}
	if a.Absent {
		held = message.New("report.row.absent")
	} else if a.AnswerID != a.ID {
		held = message.New("report.row.another", "n", a.AnswerID)
	}
	return read, message.New("report.step.answered_"+a.Outcome, "row", held, "source", message.New("report.source."+a.Source))
}

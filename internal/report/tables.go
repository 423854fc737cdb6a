package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// table is shared by the terminal, Markdown and HTML. Its cells are plain text.
type table struct {
	Title  string     `json:"title"`
	Note   string     `json:"note"`
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"`
	Words  int        `json:"words"` // the leading columns that hold words; the rest hold figures
}

// group is tables under one heading.
type group struct {
	Title  string
	Tables []table
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// headlines are the tables that come first, and that the terminal shows.
func headlines(run *record.Run, summary *record.Summary) []table {
	return withRows(results(run, summary), fullScale(run, summary), theory(summary), writes(summary), failovers(summary), cacheWrites(summary), replication(summary), redirects(summary), spread(run, summary))
}

const controlMark = " (control)"

// results is the main table. It leaves out an outcome that no strategy had.
func results(run *record.Run, summary *record.Summary) table {
	outcomes := slices.DeleteFunc(record.Outcomes()[1:], func(o record.Outcome) bool {
		return !slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return s.Metrics.Count(o) > 0 })
	})
	t := table{Title: "Results", Words: 1, Header: []string{"strategy", "success"}}
	for _, o := range outcomes {
		t.Header = append(t.Header, o.String())
	}
	// What can be seen of a service, and of the others for comparison.
	unchecked := anyHas(summary, func(m record.Metrics) bool { return m.Unchecked > 0 })
	outside := slices.ContainsFunc(run.Strategies, func(s record.Strategy) bool { return !s.SeesDemand() })
	if unchecked {
		t.Header = append(t.Header, "unchecked")
	}
	if outside {
		t.Header = append(t.Header, "DB completed")
	}
	t.Header = append(t.Header, "DB demand", "peak/s", "×capacity", "per key", "waited", "p99 ms", "outage s", "recovery")
	if run.SLO != (record.SLO{}) {
		t.Header = append(t.Header, "SLO")
	}
	t.Note = "Demand is loads that asked for a database connection, and per key the most of them in flight for one key. Waited is answered requests that took half a query time or more. " +
		"Outage is time below 99% success. Recovery runs from the last fault's undo, else its start, else the first dip." + sloText(run.SLO)

	if slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return s.Control }) {
		t.Note += " A control is not ranked."
	}
	t.Note = strings.Join(append([]string{t.Note}, cautions(run, summary)...), " ")

	for _, s := range summary.Strategies {
		m := s.Metrics
		row := []string{s.Name, human.Percent(m.SuccessRatio)}
		for _, o := range outcomes {
			row = append(row, human.Number(m.Count(o)))
		}
		if unchecked {
			row = append(row, human.Number(m.Unchecked))
		}
		if outside {
			row = append(row, human.Number(m.DBQueries))
		}
		row = append(row, human.Number(m.DBDemand), human.Number(m.DBPeakQPS), human.Number(m.DBPeakLoad), human.Number(m.KeyLoadsPeak), human.Number(m.Waited), human.Number(m.P99Millis), human.Number(m.OutageSeconds), recoveryText(s))
		if run.SLO != (record.SLO{}) {
			row = append(row, sloCell(s.MeetsSLO))
		}
		if s.Control {
			row[0] += controlMark
		}
		t.add(row...)
	}
	return t
}

func sloText(slo record.SLO) string {
	var terms []string
	if slo.Success > 0 {
		terms = append(terms, "success of "+record.Number(100*slo.Success).String()+"%")
	}
	if slo.P99 > 0 {
		terms = append(terms, "p99 within "+slo.P99.String())
	}
	if slo.Staleness > 0 {
		terms = append(terms, "no answer more than "+slo.Staleness.String()+" out of date")
	}
	if slo.KeyLoads > 0 {
		terms = append(terms, fmt.Sprint("a per key of ", slo.KeyLoads, " at most"))
	}
	if len(terms) == 0 {
		return ""
	}
	return " The SLO is " + strings.Join(terms, " and ") + "."
}

func sloCell(met *bool) string {
	if met == nil {
		return human.NotKnown
	} else if *met {
		return "met"
	}
	return "missed"
}

func recoveryText(s record.Standing) string {
	switch {
	case len(s.Trials) == 0:
		return "not run"
	case s.ValidTrials == 0:
		return "invalid"
	case s.Metrics.Recovery == record.Recovered:
		if trial, _ := s.Typical(); slices.ContainsFunc(trial.Faults, func(f record.Fault) bool { return f.Undone > 0 }) {
			return human.Number(s.Metrics.RecoverySeconds) + " s after undo"
		}
		return "in " + human.Number(s.Metrics.RecoverySeconds) + " s"
	}
	return cmp.Or(string(s.Metrics.Recovery), human.NotKnown)
}

// failovers has rows only if some master was held to be down, or replaced.
func failovers(summary *record.Summary) table {
	t := table{
		Title: "Failover", Words: 1, Header: []string{"strategy", "detected s", "promoted s", "Redis client recovered s"},
		Note: "From the first fault on a master. A client has recovered when no call fails for the last half second of the run, or more; calls to a master that has been replaced can succeed.",
	}
	if !anyHas(summary, func(m record.Metrics) bool { return m.DetectionSeconds.Finite() || m.PromotionSeconds.Finite() }) {
		return t
	}
	for _, s := range summary.Strategies {
		if m := s.Metrics; m.ClientRecoverySeconds > 0 || m.DetectionSeconds.Finite() || m.PromotionSeconds.Finite() {
			detected := within(m.DetectionSeconds)
			if !m.DetectionSeconds.Finite() && m.PromotionSeconds.Finite() {
				detected = human.NotKnown // it was planned
			}
			t.add(s.Name, detected, within(m.PromotionSeconds), within(m.ClientRecoverySeconds))
		}
	}
	return t
}

func within(seconds record.Number) string {
	if seconds.Known() && !seconds.Finite() {
		return "not in the run"
	}
	return human.Number(seconds)
}

// endings counts how the valid trials ended, since a median hides a toss-up.
func endings(s record.Standing) string {
	var counts []string
	for _, ending := range record.Recoveries() {
		having := slices.DeleteFunc(slices.Clone(s.Trials), func(t record.TrialResult) bool { return !t.Valid || t.Metrics.Recovery != ending })
		if len(having) > 0 {
			counts = append(counts, fmt.Sprint(len(having), " ", ending))
		}
	}
	return strings.Join(counts, ", ")
}

// spread shows how the repeats varied. It has no rows for a single trial.
func spread(run *record.Run, summary *record.Summary) table {
	t := table{
		Title: "Spread", Words: 1, Header: []string{"strategy", "valid trials", "success", "peak/s", "p99 ms", "recovery"},
		Note: "The range of the valid trials; with six or more, the 95% interval of their median.",
	}
	for _, s := range summary.Strategies {
		between := func(metric string, format func(record.Number) string) string {
			low, high := s.Bounds(metric)
			return strings.Join(slices.Compact([]string{format(low), format(high)}), " to ")
		}
		if run.Repeats > 1 {
			t.add(s.Name, fmt.Sprintf("%d of %d", s.ValidTrials, run.Repeats),
				between("success_ratio", human.Percent), between("db_peak_qps", human.Number), between("p99_ms", human.Number), endings(s))
		}
	}
	return t
}

// parts breaks the results down by stream or by window.
func parts(title, kind string, names []string, summary *record.Summary, pick func(record.Standing) map[string]record.Metrics) table {
	t := table{Title: title, Words: 2, Header: []string{kind, "strategy", "requests", "success", "stale", "wrong", "hit ratio", "DB demand", "peak/s", "p50 ms", "p99 ms"}}
	for _, name := range names {
		for _, s := range summary.Strategies {
			m := pick(s)[name]
			t.add(name, s.Name, human.Number(m.Requests), human.Percent(m.SuccessRatio), human.Number(m.Stale), human.Number(m.Wrong), human.Percent(m.HitRatio),
				human.Number(m.DBDemand), human.Number(m.DBPeakQPS), human.Number(m.P50Millis), human.Number(m.P99Millis))
		}
	}
	return t
}

func expectations(summary *record.Summary) table {
	t := table{Title: "Expectations", Words: 3, Header: []string{"result", "line", "figures"}}
	for _, e := range summary.Expect {
		t.add(e.Status, e.Line, e.Detail)
	}
	return t
}

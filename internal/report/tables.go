package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/record"
)

// table is shared by the terminal, Markdown and HTML. Its cells are plain text.
type table struct {
	Title, Note string
	Header      []string
	Rows        [][]string
	Words       int // the leading columns that hold words; the rest hold figures
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// results is the main table. It leaves out an outcome that no strategy had.
func results(run *record.Run, summary *record.Summary) table {
	outcomes := slices.DeleteFunc(record.Outcomes()[1:], func(o record.Outcome) bool {
		return !slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return s.Metrics.Count(o) > 0 })
	})
	t := table{Title: "Results", Words: 1, Header: []string{"strategy", "success"}}
	for _, o := range outcomes {
		t.Header = append(t.Header, o.String())
	}
	t.Header = append(t.Header, "DB demand", "peak/s", "×capacity", "waited", "p99 ms", "recovery")
	if run.SLO != (record.SLO{}) {
		t.Header = append(t.Header, "SLO")
	}
	t.Note = "Demand is loads that asked for a database connection. Waited is answered requests that took half a query time or more." + sloText(run.SLO)

	for _, s := range summary.Strategies {
		m := s.Metrics
		row := []string{s.Name, m.SuccessRatio.Percent()}
		for _, o := range outcomes {
			row = append(row, m.Count(o).Rounded())
		}
		row = append(row, m.DBDemand.Rounded(), m.DBPeakQPS.Rounded(), m.DBPeakLoad.Rounded(), m.Waited.Rounded(), m.P99.Rounded(), recoveryText(s))
		if run.SLO != (record.SLO{}) {
			row = append(row, sloCell(s.MeetsSLO))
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
	if len(terms) == 0 {
		return ""
	}
	return " The SLO is " + strings.Join(terms, " and ") + "."
}

func sloCell(met *bool) string {
	if met == nil {
		return record.Unknown.Rounded()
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
		return "in " + s.Metrics.RecoveryTime.Rounded() + " s"
	}
	return cmp.Or(string(s.Metrics.Recovery), record.Unknown.Rounded())
}

// spread shows how the repeats varied. It has no rows for a single trial.
func spread(run *record.Run, summary *record.Summary) table {
	t := table{
		Title: "Spread", Words: 1, Header: []string{"strategy", "valid trials", "success", "peak/s", "p99 ms"},
		Note: "The range of the valid trials; with six or more, the 95% interval of their median.",
	}
	for _, s := range summary.Strategies {
		between := func(metric string, format func(record.Number) string) string {
			low, high := s.Bounds(metric)
			return strings.Join(slices.Compact([]string{format(low), format(high)}), " to ")
		}
		if run.Repeats > 1 {
			t.add(s.Name, fmt.Sprintf("%d of %d", s.ValidTrials, run.Repeats),
				between("success_ratio", record.Number.Percent), between("db_peak_qps", record.Number.Rounded), between("p99_ms", record.Number.Rounded))
		}
	}
	return t
}

// parts breaks the results down by stream or by window.
func parts(title, kind string, names []string, summary *record.Summary, pick func(record.Standing) map[string]record.Metrics) table {
	t := table{Title: title, Words: 2, Header: []string{kind, "strategy", "requests", "success", "hit ratio", "DB demand", "peak/s", "p50 ms", "p99 ms"}}
	for _, name := range names {
		for _, s := range summary.Strategies {
			m := pick(s)[name]
			t.add(name, s.Name, m.Requests.Rounded(), m.SuccessRatio.Percent(), m.HitRatio.Percent(),
				m.DBDemand.Rounded(), m.DBPeakQPS.Rounded(), m.P50.Rounded(), m.P99.Rounded())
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

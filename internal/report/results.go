package report

import (
	"slices"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// headlines are the full tables of a report, which the terminal shows too.
func headlines(run *record.Run, summary *record.Summary) []table {
	shown := summary.Magnified()
	return withRows(
		results(run, shown), scaled(run, focus(run, shown)), scaled(run, byKeyspace(shown)), fullScale(run, summary),
		asRun(run, theory(summary)), scaled(run, writes(shown)), failovers(summary), asRun(run, cacheWrites(summary)),
		asRun(run, replication(summary)), asRun(run, redirects(summary)), scaled(run, spread(run, shown)),
	)
}

func figureColumn(name, path string, format func(record.Number) message.Message) strategyColumn {
	return strategyColumn{title(name), func(s record.Standing) message.Message { return format(s.Figure(path)) }}
}

func nameColumn(summary *record.Summary) strategyColumn {
	return strategyColumn{title("strategy"), func(s record.Standing) message.Message {
		return marked(summary, s, message.Literal(s.Name))
	}}
}

// results is the main table. It leaves out an outcome that no strategy had.
func results(run *record.Run, summary *record.Summary) table {
	t := table{title: message.New("report.results"), words: 1}
	t.legend = []message.Message{
		sloText(run.SLO), run.ScaleNote(), demandLegend(run), message.New("report.legend.waiting"),
	}
	columns := []strategyColumn{nameColumn(summary), figureColumn("success", "success_ratio", percent)}
	for _, o := range record.Outcomes()[1:] {
		if anyHas(summary, func(m record.Metrics) bool { return m.Count(o) > 0 }) {
			columns = append(columns, figureColumn(o.String(), o.String(), number))
		}
	}
	// What can be seen of a service, and of the others for comparison.
	if anyHas(summary, func(m record.Metrics) bool { return m.Unchecked > 0 }) {
		columns = append(columns, figureColumn("unchecked", "unchecked", number))
	}
	if slices.ContainsFunc(run.Strategies, func(s record.Strategy) bool { return !s.SeesDemand() }) {
		columns = append(columns, figureColumn("db_completed", "db_queries", number))
	}
	columns = append(columns,
		figureColumn("db_demand", "db_demand", number), figureColumn("peak", peakDemand, number),
		figureColumn("times_capacity", "db_sustained_load", number), figureColumn("per_key", "key_loads_peak", number),
		figureColumn("waited", "waited", number), figureColumn("p99", "p99_ms", number),
	)
	if anyHas(summary, func(m record.Metrics) bool { return m.FailedP50Millis.Finite() }) {
		columns = append(columns, figureColumn("time_to_fail", "failed_p50_ms", number))
		t.legend = append(t.legend, message.New("report.legend.time_to_fail"))
	}
	columns = append(columns, figureColumn("outage", "outage_s", number))
	t.legend = append(t.legend, message.New("report.legend.outage"))
	if anyHas(summary, func(m record.Metrics) bool { return m.Shed > 0 }) {
		t.legend = append(t.legend, message.New("report.legend.shed"))
	}
	if slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return s.Control }) {
		t.legend = append(t.legend, message.New("report.legend.control"))
	}
	t.note = horizonText(run)
	t.fill(summary, append(columns, outcomeColumns(run)...))
	return t
}

// inFullTables lists the metrics that the other full tables show whenever they matter.
var inFullTables = []string{
	"success_ratio", "stale", "wrong", "shed", "failed", "db_demand", peakDemand, "db_sustained_load", "key_loads_peak",
	"waited", "p99_ms", "outage_s", "recovery", "recovery_s", "lost_writes", "writes.p50_ms", "writes.p99_ms",
	"max_staleness_ms", "stale_entries", "lost_cache_writes", "cache_write_errors", "redis_redirects",
}

// focus has the figures that the scenario is about, if no other table does.
func focus(run *record.Run, summary *record.Summary) table {
	t := table{title: message.New("report.focus"), words: 1}
	columns := []strategyColumn{nameColumn(summary)}
	for _, path := range run.Focus {
		if !slices.Contains(inFullTables, path) {
			columns = append(columns, metricColumn(run, path))
		}
	}
	if len(columns) > 1 {
		t.fill(summary, columns)
	}
	return t
}

// spread shows how the repeats varied. It has no rows for a single trial.
func spread(run *record.Run, summary *record.Summary) table {
	if run.Repeats < 2 {
		return table{}
	}
	t := table{
		title: message.New("report.spread"), note: message.New("report.spread.note"),
		words: 1, header: titles("strategy", "valid_trials", "success", "peak", "p99", "ending"),
	}
	for _, s := range summary.Strategies {
		bounds := func(name string, format func(record.Number) message.Message) message.Message {
			low, high := s.Bounds(name)
			return between(format(low), format(high))
		}
		t.addFor(s.Name, message.New("report.some_of", "some", s.ValidTrials, "all", run.Repeats),
			bounds("success_ratio", percent), bounds(peakDemand, number), bounds("p99_ms", number), endings(s))
	}
	return t
}

func byStream(run *record.Run, summary *record.Summary) table {
	t := scaled(run, partsTable(message.New("report.by_stream"), "stream"))
	if len(run.Streams) < 2 {
		return t
	}
	for _, name := range run.Streams {
		for _, s := range summary.Strategies {
			t.addFor(s.Name, partCells(message.Literal(name), s.Traffic[name])...)
		}
	}
	return t
}

func byWindow(run *record.Run, summary *record.Summary) table {
	t := scaled(run, partsTable(message.New("report.by_window"), "window"))
	for _, w := range run.Windows {
		for _, s := range summary.Strategies {
			t.addFor(s.Name, partCells(windowName(w), s.Windows[w.Name])...)
		}
	}
	return t
}

// windowName keeps the name beside a label, since expect lines use it.
func windowName(w record.Window) message.Message {
	if w.Label == "" {
		return message.Literal(w.Name)
	}
	return message.New("report.aside", "text", w.Called(), "aside", w.Name)
}

func partsTable(heading message.Message, part string) table {
	return table{
		title: heading, words: 2, named: 1,
		header: titles(part, "strategy", "requests", "success", "stale", "wrong", "hit_ratio", "db_demand", "peak", "p50", "p99"),
	}
}

func partCells(part message.Message, m record.Metrics) []message.Message {
	return []message.Message{
		part, number(m.Requests), percent(m.SuccessRatio), number(m.Stale), number(m.Wrong), percent(m.HitRatio),
		number(m.DBDemand), number(m.DBSustainedQPS), number(m.P50Millis), number(m.P99Millis),
	}
}

func expectations(summary *record.Summary) table {
	t := table{title: message.New("report.expectations"), words: 3, header: titles("result", "line", "figures")}
	for _, e := range summary.Expect {
		t.add(message.New("report.expect."+e.Status), summary.Messages.Find(e.Line), summary.Messages.Find(e.Detail))
	}
	return t
}

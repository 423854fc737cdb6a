package report

import (
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/record"
)

type strategyColumn = column[record.Standing]

// overview is the small table of the first screen.
func overview(run *record.Run, summary *record.Summary) table {
	called := func(s record.Standing) message.Message { return marked(summary, s, s.Strategy.Called()) }
	columns := []strategyColumn{{title("strategy"), called}}
	if hasLabels(summary) {
		name := func(s record.Standing) message.Message { return message.Literal(s.Name) }
		columns = append(columns, strategyColumn{title("name"), name})
	}
	t := table{title: message.New("report.overview"), words: len(columns)}
	for _, path := range overviewMetrics(summary) {
		columns = append(columns, metricColumn(run, path))
	}
	columns = append(columns, outcomeColumns(run)...)
	t.fill(summary.Magnified(), columns)
	t.note = message.Sentences(sloText(run.SLO), horizonText(run), scaleText(run),
		message.Sentences(cautions(run, summary)...))
	return t
}

func hasLabels(summary *record.Summary) bool {
	return slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return s.Strategy.Label != "" })
}

// overviewMetrics are the focus, any harm to data, and the three figures that every reader looks for.
func overviewMetrics(summary *record.Summary) (paths []string) {
	harms := keep([]string{"wrong", "lost_writes", "lost_cache_writes", "cache_write_errors"}, func(path string) bool {
		return slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return s.Figure(path) > 0 })
	})
	if anyHas(summary, func(m record.Metrics) bool { return m.Stale > 0 }) {
		harms = append(harms, "max_staleness_ms")
	}
	for _, path := range slices.Concat(summary.Focus, harms, []string{"success_ratio", peakDemand, "p99_ms"}) {
		isFigure := path != "recovery" && slices.Contains(record.MetricNames(), metric.Path(path).Metric())
		if isFigure && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

const peakDemand = "db_sustained_qps"

// metricColumn gives a metric with its unit.
func metricColumn(run *record.Run, path string) strategyColumn {
	return strategyColumn{run.MetricCalled(path), func(s record.Standing) message.Message {
		figure := metric.Path(path).Format(float64(s.Figure(path)))
		switch {
		case path == "max_staleness_ms":
			return staleness(s.Metrics, figure)
		case path == peakDemand && s.Metrics.DBSustainedLoad >= 0.005: // any less would read as zero
			return message.New("report.of_capacity", "demand", figure, "times", number(s.Metrics.DBSustainedLoad))
		}
		return figure
	}}
}

// outcomeColumns end both the overview and the full table.
func outcomeColumns(run *record.Run) []strategyColumn {
	columns := []strategyColumn{{title("ending"), howItEnded}}
	if run.Until != "" {
		played := func(s record.Standing) message.Message { return lengthCell(s.Length) }
		columns = append(columns, strategyColumn{title("played"), played})
	}
	if run.SLO != (record.SLO{}) {
		slo := func(s record.Standing) message.Message { return sloCell(s.MeetsSLO) }
		columns = append(columns, strategyColumn{title("slo"), slo})
	}
	return columns
}

// fill gives the table a row for each strategy.
func (t *table) fill(summary *record.Summary, columns []strategyColumn) {
	t.header = titlesOf(columns)
	for _, s := range summary.Strategies {
		t.rows = append(t.rows, row{cellsOf(columns, s), RowStyle{s.Name, isWinner(summary, s)}})
	}
}

func sloText(slo record.SLO) message.Message {
	var terms []message.Message
	if slo.Success > 0 {
		terms = append(terms, message.New("report.slo.success", "percent", record.Number(100*slo.Success)))
	}
	if slo.P99 > 0 {
		terms = append(terms, message.New("report.slo.p99", "time", duration(slo.P99)))
	}
	if slo.Staleness > 0 {
		terms = append(terms, message.New("report.slo.staleness", "time", duration(slo.Staleness)))
	}
	if slo.KeyLoads > 0 {
		terms = append(terms, message.New("report.slo.key_loads", "count", slo.KeyLoads))
	}
	if len(terms) == 0 {
		return message.Message{}
	}
	return message.New("report.slo", "terms", message.And(terms...))
}

// duration is exact, since it is a setting.
func duration(d time.Duration) message.Message {
	if d < time.Second {
		return message.New("unit.millis", "n", record.Number(d.Seconds()*1000))
	}
	return message.New("unit.seconds", "n", record.Number(d.Seconds()))
}

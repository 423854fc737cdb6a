package web

import (
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/internal/narrow"
	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/record"
)

// panel is a column of a result: a figure of each strategy, a chart over time, or both.
type panel struct {
	Figures *report.Figures `json:"figures"`
	Harm    bool            `json:"harm"` // the less of the figure, the better
	// Chart is database, answers or latency, which are drawn from the points, or series, or empty.
	Chart string `json:"chart"`

	// These are for a series. It has a value for each of a lane's points.
	Series [][]record.Number `json:"series,omitempty"`
	Unit   string            `json:"unit,omitempty"`  // share, bytes or ms; empty for a plain number
	Total  bool              `json:"total,omitempty"` // it is a running total
	// Limits holds each lane's number of workers, in a series of busy workers. Zero means no limit.
	Limits []record.Number `json:"limits,omitempty"`
}

// drawn is the trial that a lane shows, cut into its points.
type drawn struct {
	strategy        record.Strategy
	trial           *record.Trial // nil if none has finished
	bucketsPerPoint int
}

const usualPanels = 3

// panelsOf leads with the run's own focus, and adds the general charts in which something happens.
func panelsOf(run *record.Run, summary *record.Summary, lanes []drawn, lang language.Language) (panels []panel) {
	has := func(chart string) bool {
		return slices.ContainsFunc(panels, func(p panel) bool { return p.Chart == chart })
	}
	for _, figures := range report.FocusIn(run, summary, lang) {
		path := metric.Path(figures.Path)
		p := panel{Figures: &figures, Harm: path.Kind().Better == metric.Lower, Chart: generalChartOf(path)}
		if p.Chart == "" {
			p.addSeries(run, lanes, path)
		} else if has(p.Chart) {
			p.Chart = ""
		}
		panels = append(panels, p)
	}

	anyHas := func(test func(record.Metrics) bool) bool {
		return slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return test(s.Metrics) })
	}
	for _, general := range []struct {
		chart  string
		wanted bool
	}{
		{"answers", anyHas(func(m record.Metrics) bool { return m.OK < m.Requests })},
		{"database", anyHas(func(m record.Metrics) bool { return m.DBDemand > 0 || m.DBQueries > 0 })},
		{"latency", true},
	} {
		if general.wanted && len(panels) < usualPanels && !has(general.chart) {
			panels = append(panels, panel{Chart: general.chart})
		}
	}
	return panels
}

// generalChartOf is empty for a metric that none of the three shows.
func generalChartOf(path metric.Path) string {
	scope, _, name := path.Split()
	switch {
	case scope != "" && scope != "windows":
		return ""
	case strings.HasPrefix(name, "db_") && name != "db_writes":
		return "database"
	case name == "success_ratio", name == "failed", name == "shed":
		return "answers"
	case name == "p99_ms":
		return "latency"
	}
	return ""
}

// addSeries leaves the panel without a chart if the metric exists only for a whole trial, as lost writes do.
func (p *panel) addSeries(run *record.Run, lanes []drawn, path metric.Path) {
	if !metric.Path("windows.any." + path.Metric()).Measured() {
		return
	}
	p.Total = path.AddsUp()
	p.Unit = map[metric.Unit]string{metric.Share: "share", metric.Bytes: "bytes", metric.Millis: "ms"}[path.Kind().Unit]
	for _, lane := range lanes {
		values := []record.Number{}
		var total record.Number
		for _, point := range lane.pointsWithin(run, path) {
			value := record.Scopes{Metrics: point.Metrics}.Figure(path.Metric())
			if value.Finite() {
				p.Chart = "series"
				total += value
			}
			if p.Total {
				value = total
			}
			values = append(values, value)
		}
		p.Series = append(p.Series, values)
		if strings.HasPrefix(path.Metric(), "workers_busy") {
			workers := record.Number(lane.strategy.WorkerLimit())
			p.Limits = append(p.Limits, run.Magnification().Times(workers))
		}
	}
}

func (d drawn) pointsWithin(run *record.Run, path metric.Path) []record.Point {
	if d.trial == nil {
		return nil
	}
	trial := *d.trial
	switch scope, name, _ := path.Split(); scope {
	case "", "windows":
	case "keyspaces":
		trial.Buckets = d.strategy.InKeyspace(name, trial.Buckets)
	default:
		position := slices.Index(run.Streams, name)
		if scope == "traffic" && position < 0 {
			return nil
		}
		trial.Buckets = make([]record.Bucket, len(d.trial.Buckets))
		for i, bucket := range d.trial.Buckets {
			trial.Buckets[i] = narrow.Bucket(bucket, scope, position)
		}
	}
	return run.Magnification().Points(run.Series(d.strategy, &trial, d.bucketsPerPoint, false))
}

package plots

import (
	"slices"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/record"
)

// figureText writes a metric's figure with its unit.
func figureText(path metric.Path, n record.Number) message.Message { return path.Format(float64(n)) }

// figure is the median of the row's valid trials.
func (r row) figure(path metric.Path) record.Number {
	if r.standing.ValidTrials == 0 {
		return unknown
	}
	return r.standing.Figure(string(path))
}

// bounds is the figure's spread over repeats, which is kept only for a whole trial's metrics.
func (r row) bounds(path metric.Path) (low, high record.Number) {
	spread, repeated := r.standing.Spread[string(path)]
	if repeated {
		return spread.Bounds()
	}
	return r.figure(path), r.figure(path)
}

// longestBar is the figure that fills a column.
func longestBar(rows []row, path metric.Path) (top record.Number) {
	if path.Kind().Unit == metric.Share {
		return 1
	}
	for _, r := range rows {
		_, high := r.bounds(path)
		if high.Finite() {
			top = max(top, high)
		}
	}
	if top == 0 {
		return 1
	}
	return top
}

func anyAbove(rows []row, path metric.Path, floor record.Number) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return r.figure(path) > floor })
}

// uneven says whether one row has over twice the figure of another.
func uneven(rows []row, path metric.Path) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return anyAbove(rows, path, 2*r.figure(path)) })
}

// slideFigures picks the numbers that each lane carries: the focus, then any harm that it leaves unsaid.
func (s subject) slideFigures() (paths []metric.Path) {
	const most = 3
	add := func(path metric.Path) {
		if len(paths) < most && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, path := range s.focus() {
		add(path)
	}
	ranked := slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool { return r.Control })
	for _, harm := range []metric.Path{"wrong", "lost_writes"} {
		if anyAbove(ranked, harm, 0) {
			add(harm)
		}
	}
	const healthy = 0.99
	if slices.ContainsFunc(ranked, func(r row) bool { return r.figure("success_ratio") < healthy }) {
		add("success_ratio")
	}
	decider, numeric := s.decider()
	sameMetric := func(path metric.Path) bool { return path.Metric() == decider.Metric() }
	if numeric && !slices.ContainsFunc(paths, sameMetric) {
		add(decider)
	}
	for _, harm := range []metric.Path{"lost_cache_writes", "stale"} {
		if uneven(ranked, harm) {
			add(harm)
		}
	}
	if len(s.run.Focus) > 0 {
		return paths
	}
	if slices.ContainsFunc(s.rows, row.SeesDemand) {
		add("db_sustained_qps")
	} else {
		add("db_queries")
	}
	add("p99_ms")
	add("success_ratio")
	return paths
}

// decider is the metric that decided the verdict, if a metric did.
func (s subject) decider() (path metric.Path, numeric bool) {
	path = metric.Path(s.summary.Verdict.DecidedBy)
	if path == "db_peak_qps" { // the name that programs know
		path = peakDemand
	}
	return path, path.Kind().Better != metric.Neither
}

// ending says how a trial ended, in a word or two.
func ending(m record.Metrics) message.Message {
	switch {
	case m.Shedding():
		return message.New("chart.ending.shedding")
	case m.Recovery == record.Collapsed && m.Wrong > m.Failed+m.Shed:
		return message.New("chart.ending.wrong")
	case m.Recovery == record.Collapsed:
		return message.New("chart.ending.collapsed")
	case m.Recovery == record.Recovering:
		return message.New("chart.ending.recovering")
	case m.Recovery == record.Recovered:
		return message.New("chart.ending.recovered")
	case m.Recovery == record.Unharmed:
		return message.New("chart.ending.unharmed")
	}
	return message.New("chart.ending.unknown")
}

// growingCounts mean little without the time that they cover, which differs between trials that end early.
var growingCounts = []string{"requests", "stale", "stale_episodes", "expired_hits", "waited", "db_demand", "db_queries", "db_writes"}

// reading gives a figure in words, and a remark if the number alone would mislead.
func (r row) reading(path metric.Path) (text, remark message.Message) {
	scope, name, which := path.Split()
	m, n := r.standing.Within(scope, name), r.figure(path)
	switch {
	case r.standing.ValidTrials == 0:
		return figureText(path, unknown), remark
	case which == "recovery":
		return ending(m), remark
	case !n.Known():
		return message.New("chart.unknown"), remark
	case which == "max_staleness_ms" && m.StillStale():
		return message.New("chart.at_least", "figure", figureText(path, n)), remark
	case which == "db_sustained_qps" && m.DBSustainedLoad > 1:
		remark = timesCapacity(m)
	case which == "success_ratio" && (m.Recovery == record.Collapsed || m.Recovery == record.Recovering):
		remark = ending(m)
	case r.standing.CapSeconds > 0 && scope != "windows" && slices.Contains(growingCounts, which):
		remark = message.New("until.chart.in", "time", figureText("outage_s", r.standing.PlayedSeconds))
	}
	return figureText(path, n), remark
}

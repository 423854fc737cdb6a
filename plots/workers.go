package plots

import (
	"slices"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/record"
)

func busyAt(p record.Point) record.Number             { return p.WorkersBusy }
func abandonedAt(p record.Point) record.Number        { return p.WorkersAbandoned }
func queuedAt(p record.Point) record.Number           { return p.BacklogPeak }
func abandonedQueriesAt(p record.Point) record.Number { return perSecond(p.AbandonedQueries, p) }

func limitsWorkers(r row) bool { return r.WorkerLimit() > 0 }

// appViews show what went on inside the lab's own app. Each is left out if nothing did.
func appViews(rows []row) (views []view) {
	const worthAChart = 10 // requests in progress
	if slices.ContainsFunc(rows, limitsWorkers) || highest(rows, busyAt) >= worthAChart {
		views = append(views, workersView(rows))
	}
	if highest(rows, queuedAt) >= 1 {
		views = append(views, backlogView(rows))
	}
	if highest(rows, abandonedQueriesAt) > 0 {
		views = append(views, abandonedView(rows))
	}
	return views
}

func workersView(rows []row) view {
	top := highest(rows, busyAt)
	legend := areaKeys(rows, message.New("chart.workers.busy"))
	if highest(rows, abandonedAt) > 0 {
		legend = append(legend, swatchKey(message.New("chart.workers.abandoned"), muted))
	}
	if slices.ContainsFunc(rows, limitsWorkers) {
		legend = append(legend, key{label: message.New("chart.workers.limit"), line: limitLine})
	}
	for _, r := range rows {
		top = max(top, r.workerLimit())
	}
	return view{
		name: "workers", title: message.New("chart.workers.title"), unit: message.New("chart.workers.unit"),
		caption: message.New("chart.workers.caption"), heading: message.New("chart.workers.title"),
		rows: rows, legend: legend, scale: countScale(top),
		notes: func(m record.Metrics) []message.Message { return peakNote("workers_busy_peak", m.WorkersBusyPeak) },
		paint: func(p panel, r row) {
			p.area(r, busyAt)
			p.steps(r.points, abandonedAt, muted, noLine)
			if limitsWorkers(r) {
				p.level(r.workerLimit(), limitLine)
			}
			p.caveatIfUnseen(r)
		},
	}
}

func backlogView(rows []row) view {
	return view{
		name: "backlog", title: message.New("chart.backlog.title"), unit: message.New("chart.backlog.unit"),
		caption: message.New("chart.backlog.caption"), heading: message.New("chart.backlog.title"),
		rows: rows, legend: areaKeys(rows, message.New("chart.backlog.queued")), scale: countScale(highest(rows, queuedAt)),
		notes: func(m record.Metrics) []message.Message { return peakNote("backlog_peak", m.BacklogPeak) },
		paint: func(p panel, r row) {
			p.area(r, queuedAt)
			p.caveatIfUnseen(r)
		},
	}
}

func abandonedView(rows []row) view {
	legend := areaKeys(rows, message.New("chart.abandoned.completed"))
	return view{
		name: "abandoned", title: message.New("chart.abandoned.title"), unit: message.New("chart.database.unit"),
		caption: message.New("chart.abandoned.caption"), heading: message.New("chart.abandoned.heading"),
		rows: rows, legend: append(legend, swatchKey(message.New("chart.workers.abandoned"), muted)),
		scale: linearScale(highest(rows, completedAt), human.Number),
		notes: func(m record.Metrics) []message.Message {
			if !m.AbandonedQueries.Known() {
				return nil
			}
			part, all := human.Number(m.AbandonedQueries), human.Number(m.DBQueries)
			return []message.Message{message.New("chart.abandoned.total", "part", part, "all", all)}
		},
		paint: func(p panel, r row) {
			p.area(r, completedAt)
			p.steps(r.points, abandonedQueriesAt, muted, noLine)
			p.caveatIfUnseen(r)
		},
	}
}

func peakNote(name metric.Path, peak record.Number) []message.Message {
	if !peak.Known() {
		return nil
	}
	return []message.Message{message.New("chart.peak", "figure", figureText(name, peak))}
}

func (p panel) caveatIfUnseen(r row) {
	if !r.trial.Metrics.WorkersBusy.Known() {
		p.caveat(message.New("chart.workers.unseen"))
	}
}

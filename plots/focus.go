package plots

import (
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/record"
)

// family is a group of metrics that one view shows over time.
type family int

const (
	ofItsOwn family = iota
	ofDatabase
	ofLatency
	ofOutcomes
	ofAnomalies
	ofHits
	ofCacheWrites
	ofKeyLoads
	ofPoolWait
	ofWorkers
	ofBacklog
	ofAbandoned
)

func familyOf(path metric.Path) family {
	switch name := path.Metric(); name {
	case "p50_ms", "p75_ms", "p99_ms", "p999_ms", "waited":
		return ofLatency
	case "requests", "ok", "shed", "failed", "dropped", "success_ratio", "worst_second_success",
		"last_second_success", "last_second_shed", "outage_s", "recovery", "recovery_s":
		return ofOutcomes
	case "stale", "wrong", "stale_episodes", "wrong_episodes", "stale_entries":
		return ofAnomalies
	case "hit_ratio":
		return ofHits
	case "cache_writes", "cache_write_errors", "lost_cache_writes":
		return ofCacheWrites
	case "key_loads_peak":
		return ofKeyLoads
	case "redis_pool_wait_ms":
		return ofPoolWait
	case "workers_busy", "workers_busy_peak", "workers_abandoned":
		return ofWorkers
	case "backlog_peak":
		return ofBacklog
	case "abandoned_queries":
		return ofAbandoned
	default:
		if strings.HasPrefix(name, "db_") {
			return ofDatabase
		}
		return ofItsOwn
	}
}

// focus is the summary's, without anything that is not a metric.
func (s subject) focus() (paths []metric.Path) {
	for _, path := range s.summary.Focus {
		if slices.Contains(record.MetricNames(), metric.Path(path).Metric()) {
			paths = append(paths, metric.Path(path))
		}
	}
	return paths
}

// focusViews picks what the summary shows over time: the first two views that the focus has.
// Database demand and latency fill the places that are left, where they bear on the focus.
func (s subject) focusViews(rows []row) []view {
	const most = 2
	var views []view
	add := func(v view) {
		same := func(other view) bool { return other.heading.String() == v.heading.String() }
		if len(views) < most && !slices.ContainsFunc(views, same) {
			views = append(views, v)
		}
	}
	var brief []view
	for _, path := range s.focus() {
		// Where success decided a run that chose no focus, demand and latency show why.
		if len(s.run.Focus) == 0 && familyOf(path) == ofOutcomes {
			continue
		}
		v, exists := s.viewOf(path, rows)
		if exists && v.partial && mostlyIdle(v.rows) {
			brief = append(brief, v)
		} else if exists {
			add(v)
		}
	}
	// A stream that runs only briefly leaves its panel nearly empty, so it gets one only for want of another.
	if len(views) == 0 && len(brief) > 0 {
		add(brief[0])
	}

	if len(views) == 0 {
		return []view{databaseView(s.run, rows), latencyView(rows, false)}
	}
	if len(views) == most {
		return views
	}
	only := views[0]
	switch {
	case only.name == "db_qps":
		return []view{only, latencyView(rows, false)}
	case only.name == "latency" && !only.partial && (len(s.run.Focus) == 0 || busy(rows)):
		return []view{databaseView(s.run, rows), only}
	case only.name == "outcomes" && busy(rows):
		return []view{only, databaseView(s.run, rows)}
	}
	return views
}

// mostlyIdle says whether the rows' requests all came within a third of the run.
func mostlyIdle(rows []row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool {
		first, end := r.activePoints()
		return 3*(end-first) > len(r.points)
	})
}

// busy says whether the database did any work.
func busy(rows []row) bool { return highest(rows, completedAt) > 0 || highest(rows, demandAt) > 0 }

// viewOf shows a metric over time, for the requests of its scope. Some metrics exist only for a whole trial.
func (s subject) viewOf(path metric.Path, rows []row) (v view, exists bool) {
	played := slices.ContainsFunc(rows, func(r row) bool { return r.points != nil })
	measured := slices.ContainsFunc(rows, func(r row) bool {
		return r.points != nil && r.trial.Figure(string(path)).Known()
	})
	group := familyOf(path)
	if !played || !measured && group != ofOutcomes && group != ofDatabase {
		return view{}, false
	}
	scope, name, _ := path.Split()
	rows = within(s.run, rows, scope, name)
	switch group {
	case ofDatabase:
		v = databaseView(s.run, rows)
	case ofLatency:
		v = latencyView(rows, slices.ContainsFunc(s.focus(), func(p metric.Path) bool { return p.Metric() == "p999_ms" }))
	case ofOutcomes:
		v = outcomesView(rows)
	case ofAnomalies:
		v = anomaliesView(rows)
	case ofHits:
		v = hitRatioCloseUp(s.run, rows)
	case ofCacheWrites:
		v = cacheWritesView(rows)
	case ofKeyLoads:
		v = keyLoadsView(rows)
	case ofPoolWait:
		v = poolView(rows)
	case ofWorkers:
		v = workersView(rows)
	case ofBacklog:
		v = backlogView(rows)
	case ofAbandoned:
		v = abandonedView(rows)
	case ofItsOwn:
		v, exists = metricView(rows, metric.Path(path.Metric()))
		if !exists {
			return view{}, false
		}
	}
	v.heading, v.partial = scoped(v.heading, scope, name), scope != "" && scope != "windows"
	return v, true
}

// scoped says whose requests a view has. A window is marked on the time axis instead.
func scoped(heading message.Message, scope, stream string) message.Message {
	switch scope {
	case "reads":
		return message.New("chart.of_reads", "heading", heading)
	case "writes":
		return message.New("chart.of_writes", "heading", heading)
	case "traffic", "keyspaces":
		return message.New("chart.of_stream", "heading", heading, "stream", stream)
	}
	return heading
}

// metricView draws any metric that each step has. One that adds up is drawn as a running total,
// in which a single event shows as plainly as a flood.
func metricView(rows []row, path metric.Path) (v view, exists bool) {
	var top float64
	lines := map[string][]stair{}
	for _, r := range rows {
		var total record.Number
		for _, p := range r.points {
			height := record.Scopes{Metrics: p.Metrics}.Figure(string(path))
			if height.Finite() {
				total += height
				if path.AddsUp() {
					height = total
				}
				exists, top = true, max(top, float64(height))
			}
			lines[r.Name] = append(lines[r.Name], stair{p.Start, p.Width, height})
		}
	}

	label := message.New("chart.each_step")
	if path.AddsUp() {
		label = message.New("chart.running_total")
	}
	unit, heading := record.Number(1), path.Name()
	switch path.Kind().Unit {
	case metric.Bytes:
		var name string
		unit, name = byteUnit(top)
		heading = message.New("chart.in_unit", "heading", heading, "unit", name)
	case metric.Millis:
		heading = message.New("chart.in_millis", "heading", heading)
	case metric.Seconds:
		heading = message.New("chart.in_seconds", "heading", heading)
	default:
	}
	for _, line := range lines {
		for i := range line {
			line[i].height /= unit
		}
	}
	upright := linearScale(top/float64(unit), human.Number)
	if path.Kind().Unit == metric.Count {
		upright = countScale(top)
	}
	return view{
		name: string(path), heading: heading, rows: rows, legend: areaKeys(rows, label),
		scale: upright,
		paint: func(p panel, r row) {
			p.stairs(lines[r.Name], p.Min.Y, tint(r.color, areaStrength), solid(r.color, 1))
		},
	}, exists
}

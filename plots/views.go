package plots

import (
	"image/color"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// How much of a strategy's colour an area has.
const areaStrength, faintStrength = 0.55, 0.25

var noLine draw.LineStyle

func perSecond(count record.Number, p record.Point) record.Number {
	return count / record.Number(p.Width.Seconds())
}

func databaseView(run *record.Run, rows []row) view {
	demand := func(p record.Point) record.Number { return perSecond(p.DBDemand, p) }
	peak := func(p record.Point) record.Number { return p.DBPeakQPS }
	completed := func(p record.Point) record.Number { return perSecond(p.DBQueries, p) }
	top := max(highest(rows, peak), highest(rows, completed))
	legend := []key{
		{label: "demand: loads that asked for a connection", swatch: strategyColors(len(rows), areaStrength)},
		{label: "completed queries", line: solid(ink, 1)},
	}
	written := func(p record.Point) record.Number { return perSecond(p.DBWrites, p) }
	writes, writeLine := highest(rows, written), dashed(ink, 1, 1, 1.5)
	if top = max(top, writes); writes > 0 {
		legend[0].label, legend[1].label = "demand for reads", "completed reads"
		legend = append(legend, key{label: "writes", line: writeLine})
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return r.SeesDemand() }) {
		legend = legend[1:]
	} else if bucketsPerPoint(run) > 1 {
		// A long run has several buckets to a step, and its peaks must not be averaged away.
		legend = slices.Insert(legend, 1, key{label: "its busiest 100 ms", swatch: strategyColors(len(rows), faintStrength)})
	}
	if capacity := highest(rows, func(p record.Point) record.Number { return p.DBCapacityQPS }); capacity > 0 {
		top = max(top, capacity)
		label := "capacity: queries at once ÷ query time"
		if slices.ContainsFunc(rows, func(r row) bool {
			return slices.ContainsFunc(r.trial.Faults, func(f record.Fault) bool { return f.Target == "database" })
		}) {
			label += ", with no fault"
		}
		legend = append(legend, key{label: label, line: limitLine})
	}
	return view{
		name: "db_qps", title: "Database load", unit: "Queries per second",
		caption: "A saturated database completes queries at a flat rate, so the storm shows only in demand. " +
			"Queries that start together end together, so one step of completions can pass the capacity line.",
		legend: legend, scale: linearScale(top, human.Number),
		notes: func(m record.Metrics) []string {
			notes := []string{"peak " + human.Number(m.DBPeakQPS) + "/s", human.Number(m.DBDemand) + " asked in all"}
			if writes > 0 {
				notes = []string{"reads " + notes[0], human.Number(m.DBDemand) + " reads, " + human.Number(m.DBWrites) + " writes"}
			} else if m.DBPeakLoad.Known() {
				notes = slices.Insert(notes, 1, human.Number(m.DBPeakLoad)+"× capacity")
			}
			if !m.DBDemand.Known() {
				return []string{"demand unknown", "peak " + human.Number(m.DBQueriesPeakQPS) + "/s completed", human.Number(m.DBQueries) + " completed in all"}
			}
			return notes
		},
		paint: func(p panel, r row) {
			if !r.SeesDemand() {
				p.steps(r.points, completed, gridGrey, noLine)
				p.caveat("Demand cannot be seen from outside, and may be far above these completions.")
			}
			p.steps(r.points, peak, tint(r.color, faintStrength), noLine)
			p.steps(r.points, demand, tint(r.color, areaStrength), solid(r.color, 1))
			p.steps(r.points, completed, nil, solid(ink, 1))
			if writes > 0 {
				p.steps(r.points, written, nil, writeLine)
			}
			if r.Capacity > 0 {
				p.steps(r.points, func(p record.Point) record.Number { return p.DBCapacityQPS }, nil, limitLine)
			}
		},
	}
}

func latencyView(rows []row) view {
	timeout := func(r row) float64 { return float64(r.Timeout) / float64(time.Millisecond) }
	var top float64
	for _, r := range rows {
		top = max(top, timeout(r))
	}
	bottom := top
	for _, r := range rows {
		for _, p := range r.points {
			if p.P50Millis.Known() {
				bottom = min(bottom, float64(p.P50Millis))
			}
		}
	}
	return view{
		name: "latency", title: "Latency", unit: "Milliseconds from the scheduled start (log scale)",
		caption: "A request that was shed or failed counts as the whole timeout, so refusing requests cannot look fast.",
		legend: []key{
			{label: "p99.9", swatch: strategyColors(len(rows), faintStrength)},
			{label: "p99", swatch: strategyColors(len(rows), areaStrength)}, {label: "p50", line: solid(ink, 1)},
			{label: "timeout, at which shed and failed requests are counted", line: limitLine},
		},
		scale: logScale(bottom, top),
		notes: func(m record.Metrics) []string {
			return []string{"p50 " + human.Number(m.P50Millis) + " ms", "p99 " + human.Number(m.P99Millis) + " ms", "p99.9 " + human.Number(m.P999Millis) + " ms"}
		},
		paint: func(p panel, r row) {
			p.steps(r.points, func(p record.Point) record.Number { return p.P999Millis }, tint(r.color, faintStrength), noLine)
			p.steps(r.points, func(p record.Point) record.Number { return p.P99Millis }, tint(r.color, areaStrength), solid(r.color, 1))
			p.steps(r.points, func(p record.Point) record.Number { return p.P50Millis }, nil, solid(ink, 1))
			p.level(timeout(r), limitLine)
		},
	}
}

// These differ in lightness from each other and from any strategy's tint.
var outcomeColors = map[record.Outcome]color.Color{
	record.Stale: rgb(0xf0e442), record.Wrong: alarm, record.Shed: rgb(0x858585), record.Failed: ink, record.Dropped: rgb(0x5b1a8c),
}

func outcomesView(rows []row) view {
	const strength = 0.4
	// upTo stacks the outcomes, best at the bottom.
	upTo := func(last record.Outcome) func(record.Point) record.Number {
		return func(p record.Point) (sum record.Number) {
			for _, o := range record.Outcomes()[:last+1] {
				sum += stacked(p.Count(o))
			}
			return perSecond(sum, p)
		}
	}
	legend := []key{{label: "ok", swatch: strategyColors(len(rows), strength)}}
	for _, o := range record.Outcomes()[1:] {
		if highest(rows, func(p record.Point) record.Number { return p.Count(o) }) > 0 {
			legend = append(legend, key{label: o.String(), swatch: []color.Color{outcomeColors[o]}})
		}
	}
	return view{
		name: "outcomes", title: "Outcomes", unit: "Requests per second, by their scheduled start",
		caption: "Every strategy gets the same arrivals. Shed requests were refused on purpose; failed ones met an error or the timeout.",
		legend:  legend, scale: linearScale(highest(rows, upTo(record.Dropped)), human.Number),
		notes: func(m record.Metrics) []string {
			notes := []string{human.Percent(m.SuccessRatio) + " success"}
			for _, o := range record.Outcomes()[1:] {
				if m.Count(o) > 0 {
					notes = append(notes, human.Number(m.Count(o))+" "+o.String())
				}
			}
			if m.Unchecked > 0 {
				notes = append(notes, human.Number(m.Unchecked)+" unchecked")
			}
			return notes
		},
		paint: func(p panel, r row) {
			for _, o := range slices.Backward(record.Outcomes()[1:]) {
				if r.trial.Metrics.Count(o) > 0 {
					p.steps(r.points, whereAny(func(p record.Point) record.Number { return p.Count(o) }, upTo(o)), outcomeColors[o], noLine)
				}
			}
			p.steps(r.points, upTo(record.OK), tint(r.color, strength), noLine)
		},
	}
}

func hitRatioView() view {
	return view{
		name: "hit_ratio", title: "Hit ratio", unit: "Share of reads whose first lookup found an entry in a cache",
		caption: "A cached null is a hit. A read that a filter answers is not, though it costs the database nothing.",
		scale:   scale{max: 1.05, ticks: plot.ConstantTicks{{Value: 0, Label: "0%"}, {Value: 0.5, Label: "50%"}, {Value: 1, Label: "100%"}}},
		notes: func(m record.Metrics) []string {
			if !m.HitRatio.Known() {
				return []string{"unknown"}
			}
			return []string{human.Percent(m.HitRatio) + " in all"}
		},
		paint: func(p panel, r row) {
			if slices.Contains(r.Unknowable, "hit_ratio") {
				p.caveat("Hits cannot be seen from outside.")
			}
			p.steps(r.points, func(p record.Point) record.Number { return p.HitRatio }, tint(r.color, areaStrength), solid(r.color, 1))
		},
	}
}

func memoryView(rows []row) view {
	unit, name := record.Number(1<<10), "KiB"
	if highest(rows, func(p record.Point) record.Number { return p.RedisPeakBytes }) > 4<<20 {
		unit, name = 1<<20, "MiB"
	}
	memory := func(p record.Point) record.Number { return p.RedisPeakBytes / unit }
	return view{
		name: "redis_memory", title: "Redis memory", unit: name + " on the masters, without start-up, connection and replication buffers",
		caption: "A gap is a time when a master could not be asked.",
		scale:   linearScale(highest(rows, memory), human.Number),
		notes: func(m record.Metrics) []string {
			return []string{"peak " + human.Bytes(m.RedisPeakBytes), "peak keys " + human.Number(m.RedisPeakKeys)}
		},
		paint: func(p panel, r row) { p.steps(r.points, memory, tint(r.color, areaStrength), solid(r.color, 1)) },
	}
}

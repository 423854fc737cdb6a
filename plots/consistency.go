package plots

import (
	"image/color"
	"math"
	"slices"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// These views give the price of writes and locks. One with nothing to show is left out.

// whereAny leaves a gap at zero, so that a band's edge does not show where there is none of it.
func whereAny(count, top func(record.Point) record.Number) func(record.Point) record.Number {
	return func(p record.Point) record.Number {
		if count(p) > 0 {
			return top(p)
		}
		return record.Number(math.NaN())
	}
}

func anomaliesViews(rows []row) []view {
	stale := func(p record.Point) record.Number { return perSecond(p.Stale, p) }
	wrong := func(p record.Point) record.Number { return perSecond(p.Wrong, p) }
	both := func(p record.Point) record.Number { return stacked(stale(p)) + stacked(wrong(p)) }
	if highest(rows, both) == 0 {
		return nil
	}
	// The outline keeps a single answer visible beside thousands.
	staleEdge := rgb(0x8a7d00)
	views := []view{{
		name: "anomalies", title: "Stale and wrong answers", unit: "Answers per second",
		caption: "A stale answer is older than a write that was acknowledged before its read began. A wrong one is \"not found\" for a row that exists, or another row.",
		legend:  []key{{label: "stale", swatch: []color.Color{outcomeColors[record.Stale]}}, {label: "wrong", swatch: []color.Color{alarm}}},
		scale:   linearScale(highest(rows, both), human.Number),
		notes: func(m record.Metrics) []string {
			notes := []string{human.Number(m.Stale) + " stale, " + human.Number(m.Wrong) + " wrong"}
			if m.StaleEntries > 0 {
				notes = append(notes, human.Number(m.StaleEntries)+" old entries at the end")
			}
			if m.LostWrites > 0 {
				notes = append(notes, human.Number(m.LostWrites)+" writes lost")
			}
			return notes
		},
		paint: func(p panel, r row) {
			p.steps(r.points, whereAny(wrong, both), alarm, solid(alarm, 1.5))
			p.steps(r.points, whereAny(stale, stale), outcomeColors[record.Stale], solid(staleEdge, 1.5))
		},
	}}

	staleness := func(p record.Point) record.Number { return p.MaxStalenessMillis }
	if highest(rows, stale) == 0 {
		return views
	}
	return append(views, view{
		name: "staleness", title: "Staleness", unit: "Milliseconds for which the stalest answer had been out of date",
		caption: "A line that keeps rising is an old copy that nothing has removed. A gap is time with no stale answer.",
		legend:  []key{{label: "the stalest answer", swatch: strategyColors(len(rows), areaStrength)}},
		scale:   linearScale(highest(rows, staleness), human.Number),
		notes: func(m record.Metrics) []string {
			if m.Stale == 0 {
				return []string{"never stale"}
			}
			return []string{"up to " + human.Number(m.MaxStalenessMillis) + " ms"}
		},
		paint: func(p panel, r row) {
			p.steps(r.points, whereAny(stale, staleness), tint(r.color, areaStrength), solid(r.color, 1.5))
		},
	})
}

func writeLatencyViews(rows []row) []view {
	if highest(rows, func(p record.Point) record.Number { return p.Writes.Requests }) == 0 {
		return nil
	}
	// It is the latency view, of rows that have only their writes.
	ofWrites := func(r row) row {
		r.trial.Metrics, r.points = r.trial.Writes, slices.Clone(r.points)
		for i, p := range r.points {
			r.points[i].Metrics = p.Writes
		}
		return r
	}
	var writers []row
	for _, r := range rows {
		writers = append(writers, ofWrites(r))
	}
	v := latencyView(writers)
	v.name, v.title, v.of = "write_latency", "Latency of writes", ofWrites
	return []view{v}
}

func keyLoadsViews(rows []row) []view {
	loads := func(p record.Point) record.Number { return p.KeyLoadsPeak }
	if highest(rows, loads) < 2 {
		return nil
	}
	return []view{{
		name: "key_loads", title: "Loads in flight for one key", unit: "Loads of the busiest key, waiting for a connection or running",
		caption: "A lock that works keeps this at one. A query whose caller has given up counts until it ends.",
		legend:  []key{{label: "the most at once", swatch: strategyColors(len(rows), areaStrength)}, {label: "one", line: limitLine}},
		scale:   linearScale(max(highest(rows, loads), 3), human.Number),
		notes:   func(m record.Metrics) []string { return []string{"up to " + human.Number(m.KeyLoadsPeak) + " at once"} },
		paint: func(p panel, r row) {
			p.steps(r.points, loads, tint(r.color, areaStrength), solid(r.color, 1))
			p.level(1, limitLine)
		},
	}}
}

// stacked gives a count that is not known no room in a stack.
func stacked(count record.Number) record.Number {
	if count.Known() {
		return count
	}
	return 0
}

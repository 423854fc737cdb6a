package plots

import (
	"image/color"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// cacheWritesViews is empty for a run with no cache writer.
func cacheWritesViews(rows []row) []view {
	const strength = 0.4
	all := func(p record.Point) record.Number { return perSecond(p.CacheWrites+p.CacheWriteErrors, p) }
	acknowledged := func(p record.Point) record.Number { return perSecond(p.CacheWrites, p) }
	kept := func(p record.Point) record.Number { return perSecond(p.CacheWrites-p.LostCacheWrites, p) }
	if highest(rows, all) == 0 {
		return nil
	}
	unchecked := rgb(0xb5b5b5)
	legend := []key{
		{label: "acknowledged, and there at the end", swatch: strategyColors(len(rows), strength)},
		{label: "acknowledged, and lost", swatch: []color.Color{alarm}}, {label: "failed", swatch: []color.Color{ink}},
	}
	for _, r := range rows {
		if m := r.trial.Metrics; m.CacheWrites > 0 && !m.LostCacheWrites.Known() {
			legend = append(legend, key{label: "acknowledged; no master to ask", swatch: []color.Color{unchecked}})
			break
		}
	}
	return []view{{
		name: "cache_writes", title: "Numbered cache writes", unit: "Writes per second, by their scheduled start",
		caption: "A write that failed was reported to its caller. A lost one was acknowledged, and the latest master lacked it when the trial ended.",
		legend:  legend, scale: linearScale(highest(rows, all), human.Number),
		notes: func(m record.Metrics) []string {
			lost := human.Number(m.LostCacheWrites) + " lost"
			if !m.LostCacheWrites.Known() {
				lost = "losses unknown"
			}
			return []string{lost, human.Number(m.CacheWriteErrors) + " failed", "p99 " + human.Number(m.CacheWriteP99Millis) + " ms"}
		},
		paint: func(p panel, r row) {
			p.steps(r.points, whereAny(func(p record.Point) record.Number { return p.CacheWriteErrors }, all), ink, noLine)
			if !r.trial.Metrics.LostCacheWrites.Known() {
				p.steps(r.points, acknowledged, unchecked, noLine)
			}
			p.steps(r.points, whereAny(func(p record.Point) record.Number { return p.LostCacheWrites }, acknowledged), alarm, noLine)
			p.steps(r.points, kept, tint(r.color, strength), noLine)
		},
	}}
}

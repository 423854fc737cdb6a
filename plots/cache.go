package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

func hitRatioAt(p record.Point) record.Number { return p.HitRatio }

func hitRatioView(rows []row) view {
	ticks := plot.ConstantTicks{{Value: 0, Label: "0%"}, {Value: 0.5, Label: "50%"}, {Value: 1, Label: "100%"}}
	perKey := slices.ContainsFunc(rows, func(r row) bool { return len(r.Keyspaces) > 0 })
	v := view{
		name: "hit_ratio", title: message.New("chart.hit_ratio.title"), unit: message.New("chart.hit_ratio.unit"),
		caption: message.New("chart.hit_ratio.caption"), heading: message.New("chart.hit_ratio.title"),
		rows: rows, legend: areaKeys(rows, message.New("chart.hit_ratio.key")), scale: scale{max: 1.05, ticks: ticks},
		notes: func(m record.Metrics) []message.Message {
			if !m.HitRatio.Known() {
				return []message.Message{message.New("chart.unknown")}
			}
			return []message.Message{message.New("chart.hit_ratio.overall", "share", human.Percent(m.HitRatio))}
		},
		paint: func(p panel, r row) {
			if slices.Contains(r.Unknowable, "hit_ratio") {
				p.caveat(message.New("chart.hit_ratio.unseen"))
			}
			p.area(r, hitRatioAt)
			if m := r.trial.Metrics; m.BacklogPeak >= 1 && m.Failed+m.Shed > 0 && !perKey {
				p.caveat(message.New("chart.hit_ratio.queued"))
			}
		},
	}
	if perKey {
		v.unit, v.caption = message.New("chart.hit_ratio.key_unit"), message.New("chart.hit_ratio.key_caption")
	}
	return v
}

// hitRatioCloseUp is for a slide, whose lanes are too low to show a few points of difference on the whole scale.
// It has only the range that the ranked strategies use, so it draws lines and no areas, each beside the first lane's.
func hitRatioCloseUp(run *record.Run, rows []row) view {
	const points, tenths = 24, 10 // fewer points are steadier
	rows = inSteps(run, rows, max(1, int(run.Duration/record.BucketWidth)/points))
	ranked := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Control })
	misses := func(p record.Point) record.Number { return 1 - p.HitRatio }
	low := math.Floor(tenths*(1-highest(ranked, misses))) / tenths
	high := math.Ceil(tenths*highest(ranked, hitRatioAt)) / tenths
	v := hitRatioView(rows)
	if high <= low || high-low > 0.5 {
		return v
	}
	v.scale = scale{min: low, max: high + 0.01, ticks: plot.ConstantTicks{
		{Value: low, Label: human.Percent(low)}, {Value: high, Label: human.Percent(high)},
	}}
	reference := solid(tint(muted, 0.7), 0.8)
	v.legend = []key{swatchKey(message.New("chart.hit_ratio.close_up"), strategyColors(rows, 1)...)}
	if len(rows) > 1 {
		v.legend = append(v.legend, key{label: message.New("chart.hit_ratio.first_lane"), line: reference})
	}
	inRange := func(p record.Point) record.Number {
		if float64(p.HitRatio) < low || float64(p.HitRatio) > v.scale.max {
			return unknown
		}
		return p.HitRatio
	}
	v.paint = func(p panel, r row) {
		if slices.Contains(r.Unknowable, "hit_ratio") {
			p.caveat(message.New("chart.hit_ratio.unseen"))
		}
		p.steps(rows[0].points, inRange, nil, reference)
		p.steps(r.points, inRange, nil, solid(r.color, 2))
	}
	return v
}

// areaKeys is the legend of a view that draws one area.
func areaKeys(rows []row, label message.Message) []key {
	return []key{swatchKey(label, strategyColors(rows, areaStrength)...)}
}

// byteUnit is the unit in which to draw sizes up to top.
func byteUnit(top float64) (bytes record.Number, name string) {
	if top > 4<<20 {
		return 1 << 20, "MiB"
	}
	return 1 << 10, "KiB"
}

func memoryView(rows []row) view {
	unit, name := byteUnit(highest(rows, func(p record.Point) record.Number { return p.RedisPeakBytes }))
	memory := func(p record.Point) record.Number { return p.RedisPeakBytes / unit }
	return view{
		name: "redis_memory", title: message.New("chart.memory.title"),
		unit: message.New("chart.memory.unit", "unit", name), caption: message.New("chart.memory.caption"),
		rows: rows, legend: areaKeys(rows, message.New("chart.memory.key")),
		scale: linearScale(highest(rows, memory), human.Number),
		notes: func(m record.Metrics) []message.Message {
			return []message.Message{
				message.New("chart.peak", "figure", human.Bytes(m.RedisPeakBytes)),
				message.New("chart.memory.keys", "n", human.Number(m.RedisPeakKeys)),
			}
		},
		paint: func(p panel, r row) { p.area(r, memory) },
	}
}

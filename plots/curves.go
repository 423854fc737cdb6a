package plots

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// curve is one metric against the varied setting.
type curve struct {
	title, metric string
	value         func(record.Metrics) record.Number
	label         func(record.Number) string
	level         float64 // of a dashed line, or 0
}

func (s searched) curveList() []curve {
	has := func(figure func(record.Metrics) record.Number) bool {
		return slices.ContainsFunc(s.summary.Points, func(r record.Reading) bool { return figure(r.Metrics) > 0 })
	}
	demand := curve{"Peak demand ÷ capacity", "db_peak_load", func(m record.Metrics) record.Number { return m.DBPeakLoad }, withUnit("×"), 1}
	if !has(demand.value) {
		demand = curve{"Peak demand, per second", "db_peak_qps", func(m record.Metrics) record.Number { return m.DBPeakQPS }, human.Number[record.Number], 0}
	}
	curves := []curve{
		{"Success", "success_ratio", func(m record.Metrics) record.Number { return m.SuccessRatio }, human.Percent[record.Number], 0},
		demand,
		{"p99 latency, ms", "p99_ms", func(m record.Metrics) record.Number { return m.P99Millis }, human.Number[record.Number], 0},
	}
	for _, col := range []column{wrongColumn, lostWritesColumn, staleColumn, lostColumn} {
		if has(col.value) && len(curves) < 5 {
			curves = append(curves, curve{col.title, col.metric, col.value, human.Number[record.Number], 0})
		}
	}
	return curves
}

// played lists the values of the first axis, with those that a limit chose.
func (s searched) played() []record.Value {
	values := slices.Clone(s.Axes[0].Values)
	if s.Kind == record.KindSweep {
		return values
	}
	for _, r := range s.summary.Points {
		values = append(values, r.Values[0])
	}
	slices.SortStableFunc(values, func(a, b record.Value) int { return cmp.Compare(a.Number, b.Number) })
	return slices.CompactFunc(values, func(a, b record.Value) bool { return a.Number == b.Number })
}

func (s searched) curves() Chart {
	const rowHeight, gutter, titleStrip vg.Length = 92, 36, 16
	title, subtitle := "Against "+s.Axes[0].Path, "One trial at each point."
	legend := []key{{label: "database capacity", line: limitLine}}
	if s.Repeats > 1 {
		subtitle = fmt.Sprintf("Medians of %d trials at each point.", s.Repeats)
		legend = append(legend, key{label: "range of the trials; with six or more, 95% interval of the median", line: solid(ink, 1)})
	}
	if slices.ContainsFunc(s.summary.Points, func(r record.Reading) bool { return !r.Valid }) {
		subtitle += " A red cross is a point that the lab could not judge."
	}
	curves, along := s.curveList(), newRuler(s.played())
	return Chart{
		Name: "curves", Title: title,
		Caption: "Dots were measured, and a cliff can lie anywhere between two. In the p99, a request that was shed or failed counts as the whole timeout.",
		height:  2*margin + headerSpace + footerSpace + titleStrip + axisCaption + rowHeight*vg.Length(len(s.Strategies)),
		draw: func(c draw.Canvas) {
			body := frame(c, s.provenance(), title, subtitle, legend)
			each := (body.Size().X - nameColumn + gutter/2) / vg.Length(len(curves))
			for i, strategy := range s.Strategies {
				top := body.Max.Y - titleStrip - rowHeight*vg.Length(i)
				writeName(body, top-6, i, strategy, s.notes(strategy)...)
				for j, curve := range curves {
					left := body.Min.X + nameColumn + gutter/2 + each*vg.Length(j)
					area := draw.Canvas{Canvas: c, Rectangle: rect(left, top-rowHeight+20, left+each-gutter, top-4)}
					if i == 0 {
						write(c, bold(10, ink), left, body.Max.Y-8, each-8, curve.title)
					}
					s.drawCurve(area, curve, along, i)
				}
			}
			write(c, centered(regular(9.5, ink)), body.Center().X+nameColumn/2, body.Min.Y, width, along.caption(s.Axes[0]))
		},
	}
}

func (c curve) bounds(r record.Reading) (low, high record.Number) {
	if spread, ok := r.Spread[c.metric]; ok {
		return spread.Bounds()
	}
	return c.value(r.Metrics), c.value(r.Metrics)
}

func (s searched) drawCurve(c draw.Canvas, curve curve, along ruler, position int) {
	top := curve.level
	for _, r := range s.summary.Points {
		if _, high := curve.bounds(r); r.Valid && high.Finite() {
			top = max(top, float64(high))
		}
	}
	upright := linearScale(top, curve.label)
	y := func(n record.Number) vg.Length { return c.Min.Y + vg.Length(float64(n)/upright.max)*c.Size().Y }
	for _, tick := range []plot.Tick(upright.ticks) {
		at := y(record.Number(tick.Value))
		c.StrokeLine2(solid(gridGrey, 0.5), c.Min.X, at, c.Max.X, at)
		write(c, rightAligned(regular(8, muted)), c.Min.X-3, at, 30, tick.Label)
	}
	if along.draw(c); curve.level > 0 {
		c.StrokeLine2(limitLine, c.Min.X, y(record.Number(curve.level)), c.Max.X, y(record.Number(curve.level)))
	}

	readings := s.readings(s.Strategies[position])
	var before *vg.Point
	for _, value := range along.values {
		x, found := along.x(c, value), false
		for _, r := range readings {
			if r.Values[0].Text != value.Text {
				continue
			}
			if !r.Valid {
				c.DrawGlyphNoClip(draw.GlyphStyle{Color: alarm, Radius: 4, Shape: draw.CrossGlyph{}}, vg.Point{X: x, Y: c.Center().Y})
			}
			if !r.Valid || !curve.value(r.Metrics).Finite() {
				continue
			}
			// A limit has several readings of one value, and words have no order: neither is joined up.
			at := vg.Point{X: x, Y: y(curve.value(r.Metrics))}
			if before != nil && along.numeric() && s.Kind == record.KindSweep {
				c.StrokeLine2(solid(Color(position), 1.2), before.X, before.Y, at.X, at.Y)
			}
			low, high := curve.bounds(r)
			c.StrokeLine2(solid(ink, 1), x, y(low), x, y(high))
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: Color(position), Radius: 2.4, Shape: draw.CircleGlyph{}}, at)
			before, found = &at, true
		}
		if !found {
			before = nil
		}
	}
}

package plots

import (
	"fmt"
	"image/color"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// row is the trial that is drawn for one strategy.
type row struct {
	record.Strategy
	color  color.NRGBA
	trial  record.TrialResult
	points []record.Point // none if no trial has finished
	lanes  []lane
}

// maxPoints is about one for each two pixels.
const maxPoints = 600

func bucketsPerPoint(run *record.Run) int {
	return (int(run.Duration/record.BucketWidth) + maxPoints - 1) / maxPoints
}

func rowsOf(run *record.Run, summary *record.Summary) []row {
	rows := make([]row, len(summary.Strategies))
	for i, standing := range summary.Strategies {
		rows[i] = row{Strategy: standing.Strategy, color: Color(i)}
		if trial, ok := standing.Typical(); ok {
			rows[i].trial, rows[i].points = trial, run.Series(standing.Strategy, trial.Trial, bucketsPerPoint(run), false)
			for node, name := range trial.Trial.Nodes {
				rows[i].lanes = append(rows[i].lanes, lane{name, run.NodeSeries(trial.Trial, node, bucketsPerPoint(run))})
			}
		}
	}
	return rows
}

// highest is the largest value of a figure on any row.
func highest(rows []row, figure func(record.Point) record.Number) (top float64) {
	for _, r := range rows {
		for _, p := range r.points {
			if n := figure(p); n.Finite() {
				top = max(top, float64(n))
			}
		}
	}
	return top
}

// view is one quantity over time.
type view struct {
	name, title, unit, caption string
	legend                     []key
	scale                      scale
	lanes                      bool          // one for each Redis node, in place of the scale
	of                         func(row) row // if set, the part of a row to draw
	notes                      func(record.Metrics) []string
	paint                      func(panel, row)
}

const (
	labelStrip  vg.Length = 14 // above each panel
	windowStrip vg.Length = 18 // above the first
	axisCaption vg.Length = 8
	laneHeight  vg.Length = 17
	laneNote    vg.Length = 52 // right of each lane
)

func (v view) chart(run *record.Run, summary *record.Summary, rows []row) Chart {
	tops := []vg.Length{0} // how far down each row begins, and the last ends
	for i, r := range rows {
		height := max(84, 270/vg.Length(len(rows)))
		if v.lanes {
			height = max(height, 2*labelStrip+laneHeight*vg.Length(len(r.lanes)))
		}
		tops = append(tops, tops[i]+height)
	}
	var windows vg.Length
	if len(run.Windows) > 0 {
		windows = windowStrip
	}
	which := "One trial per strategy."
	if run.Repeats > 1 {
		which = fmt.Sprintf("The middle one of %d trials per strategy.", run.Repeats)
	}
	subtitle := fmt.Sprintf("%s, in steps of %v. %s", v.unit, time.Duration(bucketsPerPoint(run))*record.BucketWidth, which)

	return Chart{
		Name: v.name, Title: v.title, Caption: v.caption,
		height: 2*margin + headerSpace + footerSpace + windows + axisCaption + tops[len(rows)],
		draw: func(c draw.Canvas) {
			body := frame(c, provenanceOf(run, summary), v.title, subtitle, v.legend)
			var p panel
			for i, r := range rows {
				top := body.Max.Y - windows
				p = v.drawRow(draw.Canvas{Canvas: c, Rectangle: rect(body.Min.X, top-tops[i+1], body.Max.X, top-tops[i]-labelStrip)}, run, r, i)
				if i == 0 {
					p.nameWindows(run.Windows, body.Max.Y-windowStrip/2)
				}
			}
			style := regular(9.5, ink)
			style.XAlign = text.XCenter
			write(c, style, p.Center().X, body.Min.Y, width, "Time (s)")
		},
	}
}

func (v view) drawRow(c draw.Canvas, run *record.Run, r row, position int) panel {
	if v.of != nil {
		r = v.of(r)
	}
	area, grid := draw.Crop(c, nameColumn, 0, 0, 0), v.scale.ticks
	if v.lanes {
		area, v.scale = draw.Crop(area, 0, -laneNote, 0, 0), laneScale(r.lanes)
	}
	axes := plot.New()
	axes.BackgroundColor = nil
	axes.X.Max, axes.X.Min, axes.X.Tick.Marker = run.Duration.Seconds(), 0, linearTicks(run.Duration.Seconds(), 12, human.Number)
	axes.Y.Min, axes.Y.Max, axes.Y.Tick.Marker = v.scale.min, v.scale.max, v.scale.ticks
	if v.scale.log {
		axes.Y.Scale = plot.LogScale{}
	}
	for _, axis := range []*plot.Axis{&axes.X, &axes.Y} {
		axis.Padding, axis.Tick.Length = 0, 3
		axis.LineStyle, axis.Tick.LineStyle = solid(muted, 0.5), solid(muted, 0.5)
		axis.Tick.Label.Font, axis.Tick.Label.Color = regular(8.5, muted).Font, muted
	}
	p := panel{Canvas: axes.DataCanvas(area), scale: v.scale}
	p.x, p.y = axes.Transforms(&p.Canvas)

	p.shadeFaults(r.trial.Faults, run.Duration)
	for _, tick := range grid {
		p.level(tick.Value, solid(gridGrey, 0.5))
	}
	var notes []string
	if r.points != nil {
		v.paint(p, r)
		p.markWindows(run.Windows)
		p.markTrial(r, run.Duration)
		notes = v.notes(r.trial.Metrics)
	}
	if r.Control {
		notes = append([]string{controlNote}, notes...)
	}
	axes.Draw(area)
	writeName(c, p.Max.Y-4, position, r.Name, notes...)
	if r.points == nil {
		write(c, bold(10, alarm), c.Min.X, p.Max.Y-20, nameColumn, "NOT RUN")
	} else if !r.trial.Valid {
		fillRect(c, p.Rectangle, color.NRGBA{0xff, 0xff, 0xff, 0xa0})
		write(c, bold(10, alarm), p.Min.X+8, p.Center().Y, p.Size().X-16, "INVALID: "+r.trial.Flaws[0].Cause)
	}
	return p
}

// panel is the data area of one row.
type panel struct {
	draw.Canvas
	scale scale
	x, y  func(float64) vg.Length
}

func (p panel) at(t time.Duration) vg.Length { return min(p.x(t.Seconds()), p.Max.X) }

func (p panel) level(value float64, style draw.LineStyle) {
	p.StrokeLine2(style, p.Min.X, p.y(value), p.Max.X, p.y(value))
}

// caveat keeps an empty stretch from being read as zero.
func (p panel) caveat(words string) {
	style := regular(9, muted)
	style.XAlign = text.XRight
	write(p.Canvas, style, p.Max.X-6, p.Max.Y-8, p.Size().X, words)
}

// steps draws a figure as it was measured, level across each point. It leaves
// a gap where the figure is not known. A nil fill or a zero line is left out.
func (p panel) steps(points []record.Point, figure func(record.Point) record.Number, fill color.Color, line draw.LineStyle) {
	stairs := make([]stair, len(points))
	for i, point := range points {
		stairs[i] = stair{point.Start, point.Width, figure(point)}
	}
	p.stairs(stairs, p.Min.Y, fill, line)
}

type stair struct {
	start, width time.Duration
	height       record.Number
}

func (p panel) stairs(stairs []stair, floor vg.Length, fill color.Color, line draw.LineStyle) {
	var stretch []vg.Point
	end := func() {
		if len(stretch) > 0 && fill != nil {
			p.FillPolygon(fill, append([]vg.Point{{X: stretch[len(stretch)-1].X, Y: floor}, {X: stretch[0].X, Y: floor}}, stretch...))
		}
		if len(stretch) > 0 && line.Width > 0 {
			p.StrokeLines(line, stretch)
		}
		stretch = nil
	}
	for i, s := range stairs {
		if !s.height.Finite() || i > 0 && s.start != stairs[i-1].start+stairs[i-1].width {
			end()
		}
		if !s.height.Finite() {
			continue
		}
		y := p.y(min(max(float64(s.height), p.scale.min), p.scale.max))
		stretch = append(stretch, vg.Point{X: p.at(s.start), Y: y}, vg.Point{X: p.at(s.start + s.width), Y: y})
	}
	end()
}

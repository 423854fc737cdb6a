package plots

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// Worse is darker, so that the map reads in grey too. No strategy has any of these.
var (
	calm       = rgb(0xedf3ed)
	quickest   = rgb(0xffeeb0)
	slowest    = rgb(0xf2b05e)
	stillDown  = rgb(0xb5482f)
	neverAgain = rgb(0x4a0d16)
	unjudged   = rgb(0xc9c9c9)
)

const cellHeight vg.Length = 29

func (s searched) heatMaps() Chart {
	const title = "Recovery"
	across, rows := s.Axes[0], [][]record.Value{nil}
	subtitle := "With each point's success over the run. One trial at each."
	if s.Repeats > 1 {
		subtitle = fmt.Sprintf("With each point's success over the run. Medians of %d trials at each; where they differ, how many recovered.", s.Repeats)
	}
	var sideLabels vg.Length
	if len(s.Axes) == 2 {
		rows, sideLabels = nil, 46
		for _, y := range slices.Backward(s.Axes[1].Values) {
			rows = append(rows, []record.Value{y})
		}
	}
	legend := []key{
		{label: "unharmed", swatch: []color.Color{calm}}, {label: "recovered: sooner, later", swatch: []color.Color{quickest, slowest}},
		{label: "still recovering at the end", swatch: []color.Color{stillDown}}, {label: "never recovered", swatch: []color.Color{neverAgain}},
	}
	var longest record.Number
	for _, r := range s.summary.Points {
		if r.Valid && r.Metrics.Recovery == record.Recovered {
			longest = max(longest, r.Metrics.RecoverySeconds)
		}
	}
	mapHeight := cellHeight*vg.Length(len(rows)) + 22
	if sideLabels > 0 {
		mapHeight += labelStrip
	}
	return Chart{
		Name: "recovery", Title: title,
		Caption: "Never means not within the run. The time counts from the last fault's undo, else its start, else the first dip. Shed requests count against recovery as failed ones do.",
		height:  2*margin + headerSpace + footerSpace + axisCaption + mapHeight*vg.Length(len(s.Strategies)),
		draw: func(c draw.Canvas) {
			body := frame(c, s.provenance(), title, subtitle, legend)
			left := body.Min.X + nameColumn + sideLabels
			cellWidth := (body.Max.X - left) / vg.Length(len(across.Values))
			for i, strategy := range s.Strategies {
				top := body.Max.Y - mapHeight*vg.Length(i)
				if sideLabels > 0 {
					top -= labelStrip
					write(c, regular(9, ink), left-sideLabels, top+7, width/2, s.Axes[1].Label())
				}
				writeName(body, top-7, i, strategy, s.notes(strategy)...)
				for j, x := range across.Values {
					x0, y := left+cellWidth*vg.Length(j), top
					for _, row := range rows {
						if j == 0 && row != nil {
							write(c, rightAligned(regular(9, ink)), left-5, y-cellHeight/2, sideLabels-5, row[0].Text)
						}
						reading, played := s.summary.At(strategy, append([]record.Value{x}, row...)...)
						drawCell(draw.Canvas{Canvas: c, Rectangle: rect(x0+0.7, y-cellHeight+0.7, x0+cellWidth-0.7, y-0.7)}, reading, played, longest)
						y -= cellHeight
					}
					write(c, centered(regular(9, ink)), x0+cellWidth/2, y-8, cellWidth-3, x.Text)
				}
			}
			write(c, centered(regular(9.5, ink)), (left+body.Max.X)/2, body.Min.Y+2, width, across.Label())
		},
	}
}

func drawCell(c draw.Canvas, r record.Reading, played bool, longest record.Number) {
	fill, words := color.Color(unjudged), color.Color(ink)
	headline, detail := "too late to tell", human.Percent(r.Metrics.SuccessRatio)
	switch m := r.Metrics; {
	case !played:
		fill, headline, detail = color.White, "", "not played"
	case !r.Valid:
		words, headline, detail = alarm, "INVALID", "check: "+r.Flaws[0].Check
	case m.Recovery == record.Unharmed:
		fill, headline = calm, "unharmed"
	case m.Recovery == record.Recovered:
		fill, headline = blend(quickest, slowest, float64(m.RecoverySeconds/max(longest, 1))), "in "+human.Number(m.RecoverySeconds)+" s"
	case m.Recovery == record.Recovering:
		fill, words, headline = stillDown, color.White, "recovering"
	case m.Recovery == record.Collapsed:
		fill, words, headline = neverAgain, color.White, "never"
	}
	if survivors := r.Survivors(); r.Valid && survivors > 0 && survivors < len(r.Recoveries) {
		detail += fmt.Sprintf("; %d of %d recovered", survivors, len(r.Recoveries))
	}
	fillRect(c, c.Rectangle, fill)
	write(c, centered(bold(9.5, words)), c.Center().X, c.Center().Y+5.5, c.Size().X-3, headline)
	write(c, centered(regular(8, words)), c.Center().X, c.Center().Y-6, c.Size().X-3, detail)
}

func blend(from, to color.NRGBA, share float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a))) }
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}

package plots

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/record"
)

// edges draws each strategy's probes along the range, and the interval that they leave.
func (s searched) edges() Chart {
	const rowHeight vg.Length = 58
	title := "How far each strategy recovers"
	if s.Goal == record.GoalSLO {
		title = "How far each strategy meets the SLO"
	}
	const subtitle = "Each mark is a probe: a dot met the goal, a cross missed it, and a ring could not be judged. Probes of one value are stacked."
	legend := []key{
		{label: "every probe met the goal", swatch: strategyColors(len(s.Strategies), faintStrength)},
		{label: "the edge lies here", swatch: []color.Color{unjudged}},
	}
	along := newRuler(s.played())
	return Chart{
		Name: "edges", Title: title,
		Caption: "The search takes the setting to have one edge in the range. The interval spans every value at which probes disagreed.",
		height:  2*margin + headerSpace + footerSpace + 3*axisCaption + rowHeight*vg.Length(len(s.Strategies)),
		draw: func(c draw.Canvas) {
			body := frame(c, s.provenance(), title, subtitle, legend)
			area := draw.Crop(body, nameColumn, 0, 3*axisCaption, 0)
			for i, edge := range s.summary.Edges {
				top := body.Max.Y - rowHeight*vg.Length(i)
				writeName(body, top-8, i, edge.Strategy)
				write(c, regular(9.5, ink), area.Min.X, top-8, area.Size().X, strings.TrimPrefix(edge.Clause, edge.Strategy+" "))
				s.drawEdge(draw.Canvas{Canvas: c, Rectangle: rect(area.Min.X, top-rowHeight+10, area.Max.X, top-18)}, edge, along, i)
			}
			along.draw(area)
			write(c, centered(regular(9.5, ink)), area.Center().X, body.Min.Y, width, along.caption(s.Axes[0]))
		},
	}
}

func (s searched) drawEdge(c draw.Canvas, edge record.Edge, along ruler, position int) {
	band := func(from, to record.Value, fill color.Color) {
		a, b := along.x(c, from), along.x(c, to)
		fillRect(c, rect(min(a, b), c.Min.Y, max(a, b), c.Max.Y), fill)
	}
	readings, ends := s.readings(edge.Strategy), s.Axes[0].Values
	if edge.Holds != nil {
		band(edge.From, *edge.Holds, tint(Color(position), faintStrength))
	} else if edge.Finding == record.EdgeBeyond {
		band(ends[0], ends[1], tint(Color(position), faintStrength))
	}
	if edge.Fails != nil {
		band(*edge.Holds, *edge.Fails, unjudged)
	}
	c.StrokeLine2(solid(gridGrey, 0.5), c.Min.X, c.Min.Y, c.Max.X, c.Min.Y)
	stacked := map[record.Number]vg.Length{}
	for _, r := range readings {
		mark := draw.GlyphStyle{Color: ink, Radius: 3.5, Shape: draw.CrossGlyph{}}
		if !r.Valid {
			mark.Color, mark.Shape = alarm, draw.RingGlyph{}
		} else if s.Meets(r) {
			mark.Color, mark.Shape = Color(position), draw.CircleGlyph{}
		}
		c.DrawGlyphNoClip(mark, vg.Point{X: along.x(c, r.Values[0]), Y: c.Min.Y + 9 + stacked[r.Values[0].Number]})
		stacked[r.Values[0].Number] += 11
	}
}

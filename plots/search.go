package plots

import (
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/record"
)

// SearchCharts returns every chart of a sweep or a limit, and none if it has no point yet.
func SearchCharts(search *record.Search, summary *record.SearchSummary) []Chart {
	s := searched{search, summary}
	switch {
	case len(summary.Points) == 0:
		return nil
	case search.Kind == record.KindLimit:
		return []Chart{s.edges(), s.curves()}
	case len(search.Axes) == 1:
		return []Chart{s.curves(), s.heatMaps()}
	}
	return []Chart{s.heatMaps()}
}

type searched struct {
	*record.Search
	summary *record.SearchSummary
}

func (s searched) provenance() provenance {
	p := provenance{scenario: s.Scenario, seed: s.Seed, overrides: s.Overrides, environment: s.summary.Environments[0]}
	if s.Scale != "" {
		p.scale = "Run at " + s.Scale + " scale: the varied settings are at full size. "
	}
	if len(s.summary.Environments) > 1 {
		p.scale += "The points come from different machines or versions, which the report lists. "
	}
	if !s.summary.Complete {
		p.stamp = "INCOMPLETE"
	}
	return p
}

func (s searched) readings(strategy string) []record.Reading {
	return slices.DeleteFunc(slices.Clone(s.summary.Points), func(r record.Reading) bool { return r.Strategy != strategy })
}

// notes warns of a setting that changes nothing for a strategy.
func (s searched) notes(strategy string) (notes []string) {
	for _, axis := range s.Axes {
		if slices.Contains(axis.Unreached, strategy) {
			notes = append(notes, "not changed by", axis.Path)
		}
	}
	return notes
}

func centered(style text.Style) text.Style {
	style.XAlign = text.XCenter
	return style
}

func rightAligned(style text.Style) text.Style {
	style.XAlign = text.XRight
	return style
}

// ruler places the values of a setting along a horizontal axis.
type ruler struct {
	values []record.Value // in order
	log    bool
}

func newRuler(values []record.Value) ruler {
	low, high := values[0].Number, values[len(values)-1].Number
	return ruler{values, low > 0 && high >= 20*low}
}

func (r ruler) numeric() bool { return r.values[0].Number.Known() }

func (r ruler) caption(axis record.Axis) string {
	if r.log {
		return axis.Label() + ", log scale"
	}
	return axis.Label()
}

// x spaces words evenly, and quantities by their size.
func (r ruler) x(c draw.Canvas, v record.Value) vg.Length {
	const inset = 12
	low, high, n := float64(r.values[0].Number), float64(r.values[len(r.values)-1].Number), float64(v.Number)
	share := (n - low) / (high - low)
	if !r.numeric() {
		share = (float64(slices.IndexFunc(r.values, func(w record.Value) bool { return w.Text == v.Text })) + 0.5) / float64(len(r.values))
	} else if r.log {
		share = logShare(low, high, n)
	}
	return c.Min.X + inset + vg.Length(share)*(c.Size().X-2*inset)
}

// draw labels both ends, and as many values between them as have room.
func (r ruler) draw(c draw.Canvas) {
	style := centered(regular(8, muted))
	c.StrokeLine2(solid(muted, 0.5), c.Min.X, c.Min.Y, c.Max.X, c.Min.Y)
	last := r.values[len(r.values)-1]
	free, lastBegins := c.Min.X-width, r.x(c, last)-style.Width(last.Text)/2
	for i, v := range r.values {
		x, half, room := r.x(c, v), style.Width(v.Text)/2, c.Size().X/vg.Length(len(r.values))-4
		c.StrokeLine2(solid(muted, 0.5), x, c.Min.Y, x, c.Min.Y-3)
		if !r.numeric() {
			write(c, style, x, c.Min.Y-9, room, v.Text)
		} else if i == len(r.values)-1 || x-half > free && x+half+3 < lastBegins {
			write(c, style, x, c.Min.Y-9, width, v.Text)
			free = x + half + 3
		}
	}
}

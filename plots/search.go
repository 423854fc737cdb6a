package plots

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// SearchCharts returns every chart of a sweep or a limit, and none if it has no point yet.
func SearchCharts(search *record.Search, summary *record.SearchSummary) []Chart {
	s := searched{search, summary.Magnified(), summary.ScaleNote()}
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
	summary   *record.SearchSummary
	scaleNote message.Message
}

func (s searched) provenance() provenance {
	p := provenance{scenario: s.Scenario, seed: s.Seed, overrides: s.Overrides, environment: s.summary.Environments[0]}
	if !s.scaleNote.IsZero() {
		p.notes = append(p.notes, s.scaleNote)
	} else if s.Scale != "" {
		p.notes = append(p.notes, message.New("chart.search.scaled", "scale", s.Scale))
	}
	if slices.ContainsFunc(s.summary.Points, func(r record.Reading) bool { return r.CapSeconds > 0 }) {
		p.notes = append(p.notes, message.New("until.search"))
		p.longNotes++
	}
	if len(s.summary.Environments) > 1 {
		p.notes = append(p.notes, message.New("chart.search.machines"))
	}
	if !s.summary.Complete {
		p.stamp = message.New("chart.incomplete")
	}
	return p
}

// rows has each strategy's colour, and its label if a probe knows it.
func (s searched) rows() []row {
	rows := make([]row, len(s.Strategies))
	for i, name := range s.Strategies {
		rows[i] = row{Strategy: record.Strategy{Name: name}, color: Color(i)}
		for _, probe := range s.Probes {
			for _, standing := range probe.Standings {
				if standing.Name == name {
					rows[i].Label = standing.Strategy.Label
				}
			}
		}
	}
	return rows
}

func axisLabel(axis record.Axis) message.Message {
	if axis.Unit == "requests/s" {
		return message.New("chart.search.rate_axis", "path", axis.Path)
	}
	return message.Literal(axis.Label())
}

func (s searched) readings(strategy string) []record.Reading {
	return slices.DeleteFunc(slices.Clone(s.summary.Points), func(r record.Reading) bool { return r.Strategy != strategy })
}

// notes warns of a setting that changes nothing for a strategy.
func (s searched) notes(strategy string) (notes []message.Message) {
	for _, axis := range s.Axes {
		if slices.Contains(axis.Unreached, strategy) {
			notes = append(notes, message.New("chart.search.unreached"), message.Literal(axis.Path))
		}
	}
	return notes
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

func (r ruler) caption(axis record.Axis) message.Message {
	if r.log {
		return message.New("chart.search.log_axis", "axis", axisLabel(axis))
	}
	return axisLabel(axis)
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
			writeAsIs(c, style, x, c.Min.Y-9, room, v.Text)
		} else if i == len(r.values)-1 || x-half > free && x+half+3 < lastBegins {
			writeAsIs(c, style, x, c.Min.Y-9, width, v.Text)
			free = x + half + 3
		}
	}
}

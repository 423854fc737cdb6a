package plots

import (
	"fmt"
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/record"
)

// key is an entry of a legend: a line, or a swatch of one or more colours.
type key struct {
	label  string
	line   draw.LineStyle
	swatch []color.Color
}

// strategyColors is the swatch for whatever is drawn in each strategy's own colour.
func strategyColors(strategies int, strength float64) []color.Color {
	var colors []color.Color
	for i := range min(strategies, 4) {
		colors = append(colors, tint(Color(i), strength))
	}
	return colors
}

// provenance is where a chart's figures come from.
type provenance struct {
	scenario, scale string
	seed            int64
	overrides       []string
	environment     record.Environment
	stamp           string // a warning, if they cannot all be trusted
}

func provenanceOf(run *record.Run, summary *record.Summary) provenance {
	p := provenance{scenario: run.Scenario, seed: run.Seed, overrides: run.Overrides, environment: run.Environment}
	if run.Scale != nil {
		p.scale = "Run at " + run.Scale.Text + " scale: rates and counts are the lab's, and the report gives them at full size. "
	}
	if !summary.Valid {
		p.stamp = "INCONCLUSIVE"
	}
	return p
}

// printable keeps line breaks out of a label, and out of SVG what XML forbids.
func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return ' '
}

// frame draws what lets a chart stand alone on a slide, and returns the room that is left.
func frame(c draw.Canvas, from provenance, title, subtitle string, legend []key) draw.Canvas {
	room := c.Size().X
	write(c, bold(15, ink), c.Min.X, c.Max.Y-8, room-100, fmt.Sprintf("%s: %s", from.scenario, title))
	write(c, regular(9.5, muted), c.Min.X, c.Max.Y-26, room, subtitle)

	x, y := c.Min.X, c.Max.Y-43
	for _, k := range legend {
		const sample = 20
		for i, fill := range k.swatch {
			step := sample / vg.Length(len(k.swatch))
			fillRect(c, rect(x+step*vg.Length(i), y-4, x+step*vg.Length(i+1), y+4), fill)
		}
		if k.line.Width > 0 {
			c.StrokeLine2(k.line, x, y, x+sample, y)
		}
		style := regular(9.5, ink)
		write(c, style, x+sample+5, y, room, k.label)
		x += sample + 22 + widthOf(style, say(c, k.label))
	}

	env := from.environment
	source := fmt.Sprintf("cachelab, seed %d, Redis %s, PostgreSQL %s, %s runtime, %d cores. Query cost is time holding a connection, not CPU: ratios transfer, rates do not.",
		from.seed, env.Redis, env.PostgreSQL, env.Runtime, env.Cores)
	write(c, regular(8, muted), c.Min.X, c.Min.Y+2, room, source)
	changed := from.scale
	if len(from.overrides) > 0 {
		changed += fmt.Sprintf(`Changed: "%.200s"`, strings.Map(printable, strings.Join(from.overrides, ", ")))
	}
	if changed != "" {
		write(c, regular(8, ink), c.Min.X, c.Min.Y+13, room, changed)
	}
	if from.stamp != "" {
		style := bold(12, alarm)
		style.XAlign = text.XRight
		write(c, style, c.Max.X, c.Max.Y-8, room, from.stamp)
	}
	return draw.Crop(c, 0, 0, footerSpace, -headerSpace)
}

// writeName draws a strategy's colour and name, and notes under it.
func writeName(c draw.Canvas, top vg.Length, position int, name string, notes ...string) {
	fillRect(c, rect(c.Min.X, top-4.5, c.Min.X+9, top+4.5), Color(position))
	writeAsIs(c, bold(11, ink), c.Min.X+13, top, nameColumn-18, name)
	for i, note := range notes {
		write(c, regular(9, muted), c.Min.X, top-14-11.5*vg.Length(i), nameColumn-5, note)
	}
}

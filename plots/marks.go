package plots

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/record"
)

// label names a moment, in the strip above a panel.
type label struct {
	x     vg.Length
	text  string
	glyph draw.GlyphDrawer // also drawn on the moment's own line, which ties the two together
}

var eventGlyphs = map[string]draw.GlyphDrawer{
	record.Detected: draw.PyramidGlyph{}, record.Promoted: draw.BoxGlyph{}, record.ClientRecovered: draw.CircleGlyph{},
}

// markTrial shades the faults and marks the steps of a failover, at the times they really happened.
func (p panel) markTrial(r row, end time.Duration) {
	var labels []label
	cause := func(at time.Duration, name string) {
		p.StrokeLine2(solid(alarm, 0.9), p.at(at), p.Min.Y, p.at(at), p.Max.Y+2)
		labels = append(labels, label{x: p.at(at), text: name})
	}
	if r.Expiry > 0 {
		cause(r.Expiry, "TTL runs out")
	}
	trial := r.trial
	for _, f := range trial.Faults {
		x := p.at(f.At)
		until := x + 3
		if f.Lasting {
			until = p.at(cmp.Or(f.Undone, end))
		}
		fillRect(p.Canvas, rect(x, p.Min.Y, until, p.Max.Y), color.NRGBA{0x40, 0x40, 0x40, 0x1c})
		cause(f.At, f.Label())
	}
	for _, e := range trial.Events {
		if e.At > end {
			continue
		}
		x := p.at(e.At)
		p.StrokeLine2(dashed(ink, 0.7, 1.5, 1.5), x, p.Min.Y, x, p.Max.Y)
		p.DrawGlyphNoClip(glyph(eventGlyphs[e.Kind]), vg.Point{X: x, Y: p.Max.Y - 2})
		name := e.Label()
		if len(trial.Faults) > 0 {
			name += fmt.Sprintf(" %+.1f s", (e.At - trial.Faults[0].At).Seconds())
		}
		labels = append(labels, label{x, name, eventGlyphs[e.Kind]})
	}
	p.writeLabels(labels)
}

func glyph(shape draw.GlyphDrawer) draw.GlyphStyle {
	return draw.GlyphStyle{Color: ink, Radius: 2.7, Shape: shape}
}

// writeLabels sets each label at its moment, or as near as its neighbours allow.
func (p panel) writeLabels(labels []label) {
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.x, b.x) })
	const indent, gap vg.Length = 6, 12
	style := regular(8.5, ink)
	var total vg.Length
	for _, l := range labels {
		total += style.Width(l.text)
	}
	if room := p.Size().X - (indent+gap)*vg.Length(len(labels)); total > room {
		style.Font.Size *= max(room/total, 0.3)
	}
	extent := func(l label) vg.Length { return indent + style.Width(l.text) + gap }
	for i := 1; i < len(labels); i++ {
		labels[i].x = max(labels[i].x, labels[i-1].x+extent(labels[i-1]))
	}
	right := p.Max.X + gap
	for _, l := range slices.Backward(labels) {
		right = min(l.x, right-extent(l))
		at := vg.Point{X: right, Y: p.Max.Y + 8}
		if style.Color = alarm; l.glyph != nil {
			p.DrawGlyphNoClip(glyph(l.glyph), at)
			style.Color, at.X = ink, at.X+indent
		}
		p.FillText(style, at, l.text)
	}
}

func (p panel) markWindows(windows []record.Window) {
	for _, w := range windows {
		for _, x := range []vg.Length{p.at(w.Start), p.at(w.Stop)} {
			p.StrokeLine2(solid(tint(muted, 0.45), 0.5), x, p.Min.Y, x, p.Max.Y)
		}
	}
}

// nameWindows draws a bracket and a name over each window.
func (p panel) nameWindows(windows []record.Window, y vg.Length) {
	style := bold(9.5, ink)
	style.XAlign = text.XCenter
	for _, w := range windows {
		from, to := p.at(w.Start)+1, p.at(w.Stop)-1
		p.StrokeLines(solid(muted, 0.7), []vg.Point{{X: from, Y: y - 11}, {X: from, Y: y - 7}, {X: to, Y: y - 7}, {X: to, Y: y - 11}})
		write(p.Canvas, style, (from+to)/2, y, max(to-from, 30), strings.ReplaceAll(w.Name, "_", " "))
	}
}

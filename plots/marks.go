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
	color color.Color
	glyph draw.GlyphDrawer // also drawn on the moment's own line, which ties the two together
	again int              // how many more of the same came at that moment
}

var eventGlyphs = map[string]draw.GlyphDrawer{
	record.Detected: draw.PyramidGlyph{}, record.Promoted: draw.BoxGlyph{}, record.ClientRecovered: draw.CircleGlyph{},
}

// shadeFaults goes under the data, so that it changes no strategy's colour.
func (p panel) shadeFaults(faults []record.Fault, end time.Duration) {
	for _, f := range faults {
		until := p.at(f.At) + 3
		if f.Lasting {
			until = p.at(cmp.Or(f.Undone, end))
		}
		fillRect(p.Canvas, rect(p.at(f.At), p.Min.Y, until, p.Max.Y), tint(alarm, 0.08))
	}
}

// markTrial marks the faults, the actions and the steps of a failover, at the times they really happened.
func (p panel) markTrial(r row, end time.Duration) {
	var labels []label
	cause := func(at time.Duration, name string) {
		p.StrokeLine2(solid(alarm, 0.9), p.at(at), p.Min.Y, p.at(at), p.Max.Y+2)
		if i := slices.IndexFunc(labels, func(l label) bool { return l.text == name && max(p.at(at)-l.x, l.x-p.at(at)) < 2 }); i >= 0 {
			labels[i].again++
			return
		}
		labels = append(labels, label{x: p.at(at), text: name, color: alarm})
	}
	if r.Expiry > 0 {
		cause(r.Expiry, "TTL runs out")
	}
	trial := r.trial
	for _, a := range trial.Actions {
		p.StrokeLine2(solid(operator, 0.9), p.at(a.At), p.Min.Y, p.at(a.At), p.Max.Y+2)
		labels = append(labels, label{x: p.at(a.At), text: a.Label, color: operator})
	}
	for _, f := range trial.Faults {
		if f.Undone > 0 {
			p.StrokeLine2(dashed(alarm, 0.7, 3, 2), p.at(f.Undone), p.Min.Y, p.at(f.Undone), p.Max.Y)
		}
		if f.Strike == 0 {
			cause(f.At, f.Label())
		} else {
			p.StrokeLine2(solid(alarm, 0.5), p.at(f.At), p.Min.Y, p.at(f.At), p.Max.Y)
		}
	}
	// Labels make room for each other, so several causes are numbered to tie each to its line.
	if len(labels) > 1 {
		slices.SortStableFunc(labels, byPosition)
		x := p.Min.X - 9
		for i := range labels {
			labels[i].glyph, x = numberGlyph{i + 1, labels[i].color}, max(labels[i].x, x+9)
			p.DrawGlyphNoClip(glyph(labels[i].glyph), vg.Point{X: x, Y: p.Max.Y - 3})
		}
	}
	for i, e := range trial.Events {
		if e.At > end {
			continue
		}
		x := p.at(e.At)
		p.StrokeLine2(dashed(ink, 0.7, 1.5, 1.5), x, p.Min.Y, x, p.Max.Y)
		p.DrawGlyphNoClip(glyph(eventGlyphs[e.Kind]), vg.Point{X: x, Y: p.Max.Y - 2})
		// The steps of a second failover go by their shapes, as there is no room for more names.
		if slices.ContainsFunc(trial.Events[:i], func(earlier record.Event) bool { return earlier.Kind == e.Kind }) {
			continue
		}
		name := fmt.Sprintf("%s at %.1f s", e.Label(), e.At.Seconds())
		if len(trial.Faults) == 1 {
			name = fmt.Sprintf("%s %+.1f s", e.Label(), (e.At - trial.Faults[0].At).Seconds())
		}
		labels = append(labels, label{x: x, text: name, color: ink, glyph: eventGlyphs[e.Kind]})
	}
	p.writeLabels(labels)
}

func glyph(shape draw.GlyphDrawer) draw.GlyphStyle {
	return draw.GlyphStyle{Color: ink, Radius: 2.7, Shape: shape}
}

// numberGlyph is a number in a disc.
type numberGlyph struct {
	number int
	color  color.Color
}

func (n numberGlyph) DrawGlyph(c *draw.Canvas, _ draw.GlyphStyle, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: n.color, Radius: 4.5, Shape: draw.CircleGlyph{}}, at)
	style := bold(7, color.White)
	style.XAlign = text.XCenter
	c.FillText(style, vg.Point{X: at.X, Y: at.Y + 0.7}, fmt.Sprint(n.number))
}

func byPosition(a, b label) int { return cmp.Compare(a.x, b.x) }

// writeLabels sets each label at its moment, or as near as its neighbours allow.
func (p panel) writeLabels(labels []label) {
	slices.SortStableFunc(labels, byPosition)
	const indent, gap vg.Length = 7, 12
	style := regular(8.5, ink)
	var total vg.Length
	for i := range labels {
		if labels[i].text = say(p.Canvas, labels[i].text); labels[i].again > 0 {
			labels[i].text += fmt.Sprint(" ×", labels[i].again+1)
		}
		total += widthOf(style, labels[i].text)
	}
	if room := p.Size().X - (indent+gap)*vg.Length(len(labels)); total > room {
		style.Font.Size *= max(room/total, 0.3)
	}
	extent := func(l label) vg.Length { return indent + widthOf(style, l.text) + gap }
	for i := 1; i < len(labels); i++ {
		labels[i].x = max(labels[i].x, labels[i-1].x+extent(labels[i-1]))
	}
	right := p.Max.X + gap
	for _, l := range slices.Backward(labels) {
		right = min(l.x, right-extent(l))
		at := vg.Point{X: right, Y: p.Max.Y + 8}
		if style.Color = l.color; l.glyph != nil {
			p.DrawGlyphNoClip(glyph(l.glyph), at)
			at.X += indent
		}
		letter(p.Canvas, style, at, l.text)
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
		writeAsIs(p.Canvas, style, (from+to)/2, y, max(to-from, 30), strings.ReplaceAll(w.Name, "_", " "))
	}
}

package plots

import (
	"cmp"
	"image/color"
	"slices"
	"time"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// marks are what is drawn over a view: faults, actions, the steps of a failover, and windows.
type marks struct {
	subject
	shown   []row
	windows []record.Window
	// captioned says that the scenario labels some faults, which makes the others mere scenery.
	captioned bool
}

var (
	faultLine  = solid(alarm, 0.9)
	minorLine  = solid(tint(alarm, 0.5), 0.5) // a fault that is not named, or that strikes again
	undoneLine = dashed(alarm, 0.7, 3, 2)
	actionLine = solid(operator, 0.9)
	eventLine  = dashed(ink, 0.7, 1.5, 1.5)
	windowLine = solid(tint(muted, 0.45), 0.5)
	faultShade = tint(alarm, 0.08)
)

var eventGlyphs = map[string]draw.GlyphDrawer{
	record.Detected: draw.PyramidGlyph{}, record.Promoted: draw.BoxGlyph{}, record.ClientRecovered: draw.CircleGlyph{},
}

// marksOn leaves out the windows that have no label, which only expect lines use, unless they are asked for.
func (s subject) marksOn(rows []row, wantedWindows ...string) marks {
	m := marks{subject: s, shown: rows}
	for _, w := range s.run.Windows {
		if w.Label != "" || slices.Contains(wantedWindows, w.Name) {
			m.windows = append(m.windows, w)
		}
	}
	m.captioned = m.anyFault(func(f record.Fault) bool { return f.Caption != "" })
	return m
}

func (m marks) anyFault(is func(record.Fault) bool) bool {
	return slices.ContainsFunc(m.shown, func(r row) bool { return slices.ContainsFunc(r.trial.Faults, is) })
}

func (m marks) named(f record.Fault) bool { return f.Caption != "" || !m.captioned }

func (m marks) minor(f record.Fault) bool { return !m.named(f) || f.Strike > 0 }

// shaded is false for a fault that lasts throughout, whose shade would set nothing apart.
func (m marks) shaded(f record.Fault) bool {
	return m.named(f) && f.Lasting && (f.At >= record.BucketWidth || m.ends(f))
}

func (m marks) ends(f record.Fault) bool {
	return m.named(f) && f.Undone > 0 && f.Undone < m.run.Duration
}

// cause is a moment that has a name: a fault, an operator's action, or the end of a TTL.
type cause struct {
	at   time.Duration
	name message.Message
	line draw.LineStyle
}

func (c cause) color() color.Color { return c.line.Color }

// causes lists a row's in order of time, as they really happened.
func (m marks) causes(r row) (all []cause) {
	if r.Expiry > 0 && r.points != nil {
		all = append(all, cause{r.Expiry, message.New("chart.expiry"), faultLine})
	}
	for _, a := range r.trial.Actions {
		all = append(all, cause{a.At, m.text(a.Label), actionLine})
	}
	for _, f := range r.trial.Faults {
		if !m.minor(f) {
			all = append(all, cause{f.At, f.Called(), faultLine})
		}
	}
	slices.SortStableFunc(all, func(a, b cause) int { return cmp.Compare(a.at, b.at) })
	return all
}

func (m marks) events(r row) []record.Event {
	return slices.DeleteFunc(slices.Clone(r.trial.Events), func(e record.Event) bool { return e.At > m.run.Duration })
}

// shade goes under the data, so that it changes no strategy's colour.
func (m marks) shade(p panel, r row) {
	for _, f := range r.trial.Faults {
		if m.shaded(f) {
			fillRect(p.Canvas, rect(p.at(f.At), p.Min.Y, p.at(cmp.Or(f.Undone, p.duration)), p.Max.Y), faultShade)
		}
	}
	p.shadeUnplayed(r)
}

// draw puts a line at each moment.
func (m marks) draw(p panel, r row) {
	for _, w := range m.windows {
		p.moment(w.Start, windowLine)
		p.moment(w.Stop, windowLine)
	}
	for _, f := range r.trial.Faults {
		if m.ends(f) {
			p.moment(f.Undone, undoneLine)
		}
		if m.minor(f) {
			p.moment(f.At, minorLine)
		}
	}
	for _, c := range m.causes(r) {
		p.moment(c.at, c.line)
	}
	if r.stopped() > 0 {
		p.moment(r.stopped(), stoppedLine)
	}
	for _, e := range m.events(r) {
		p.moment(e.At, eventLine)
		at := vg.Point{X: p.at(e.At), Y: p.Max.Y - 2}
		halo := draw.GlyphStyle{Color: paper, Radius: 3.7, Shape: eventGlyphs[e.Kind]} // for a dark background
		p.DrawGlyphNoClip(halo, at)
		p.DrawGlyphNoClip(glyph(eventGlyphs[e.Kind]), at)
	}
}

// keys explains every kind of mark that is drawn.
func (m marks) keys() (keys []key) {
	var causes []cause
	for _, r := range m.shown {
		causes = append(causes, m.causes(r)...)
	}
	if slices.ContainsFunc(causes, func(c cause) bool { return c.color() == alarm }) {
		keys = append(keys, key{label: message.New("chart.key.fault"), line: faultLine, upright: true})
	}
	if slices.ContainsFunc(causes, func(c cause) bool { return c.color() == operator }) {
		keys = append(keys, key{label: message.New("chart.key.action"), line: actionLine, upright: true})
	}
	keys = append(keys, m.unnamedKeys()...)
	if len(m.windows) > 0 {
		keys = append(keys, windowKey(message.New("chart.key.window")))
	}
	return keys
}

func windowKey(label message.Message) key { return key{label: label, line: windowLine, upright: true} }

// unnamedKeys explains all but the causes and the windows.
func (m marks) unnamedKeys() (keys []key) {
	if m.anyFault(m.shaded) {
		keys = append(keys, swatchKey(message.New("chart.key.lasting"), faultShade))
	}
	if m.anyFault(m.ends) {
		keys = append(keys, key{label: message.New("chart.key.undone"), line: undoneLine, upright: true})
	}
	if m.anyFault(func(f record.Fault) bool { return !m.named(f) }) {
		keys = append(keys, key{label: message.New("chart.key.other_fault"), line: minorLine, upright: true})
	} else if m.anyFault(m.minor) {
		keys = append(keys, key{label: message.New("chart.key.again"), line: minorLine, upright: true})
	}
	for _, kind := range []string{record.Detected, record.Promoted, record.ClientRecovered} {
		happened := func(r row) bool {
			return slices.ContainsFunc(m.events(r), func(e record.Event) bool { return e.Kind == kind })
		}
		if slices.ContainsFunc(m.shown, happened) {
			keys = append(keys, key{label: record.Event{Kind: kind}.Called(), glyph: glyph(eventGlyphs[kind])})
		}
	}
	return append(keys, stoppedKeys(m.shown)...)
}

func glyph(shape draw.GlyphDrawer) draw.GlyphStyle {
	return draw.GlyphStyle{Color: ink, Radius: 2.7, Shape: shape}
}

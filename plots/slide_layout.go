package plots

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

const (
	slideNames  vg.Length = 136 // the width of the first column
	slideGutter vg.Length = 28  // left of a panel, for its ticks
	columnGap   vg.Length = 10
	tallestLane vg.Length = 220
	windowType  vg.Length = 7.5
)

// span is a column's left and right.
type span struct{ left, right vg.Length }

func (s span) width() vg.Length { return s.right - s.left }

// columns shares the width: the figures take what they need, and the views the rest.
func (s slide) columns(body draw.Canvas) (views, figures []span) {
	var figureWidth vg.Length = 72
	if len(s.views) == 1 {
		figureWidth = 96
	}
	x := body.Min.X + slideNames
	each := (body.Max.X - x - figureWidth*vg.Length(len(s.figures))) / vg.Length(len(s.views))
	for range s.views {
		views = append(views, span{x + slideGutter, x + each - columnGap})
		x += each
	}
	for range s.figures {
		figures = append(figures, span{x + 2, x + figureWidth - 6})
		x += figureWidth
	}
	return views, figures
}

func (s slide) draw(body draw.Canvas) {
	views, figures := s.columns(body)
	top := s.drawHeadings(body, views, figures)
	height := min(tallestLane, (top-body.Min.Y-timeStrip/2)/vg.Length(max(len(s.lanes), 1)))
	for i, r := range s.lanes {
		bottom := top - height*vg.Length(i+1)
		strip := part(body, rect(body.Min.X, bottom, body.Max.X, bottom+height))
		if r.place == leader {
			fillRect(body, rect(body.Min.X-5, bottom+0.5, body.Max.X+5, bottom+height-0.5), tint(good, 0.1))
		}
		if r.place != unplaced {
			fillRect(body, rect(body.Min.X-7, bottom+0.5, body.Min.X-4, bottom+height-0.5), good)
		}
		s.drawName(strip, r)
		across := func(column span) draw.Canvas {
			return part(body, rect(column.left, bottom+4, column.right, bottom+height-4))
		}
		for n, v := range s.views {
			s.drawPanel(across(views[n]), v, i)
		}
		s.warnOf(across(span{views[0].left, views[len(views)-1].right}), r)
		for n, path := range s.figures {
			s.drawFigure(across(figures[n]), r, path)
		}
	}
}

// drawHeadings names each column, and returns where the lanes begin.
func (s slide) drawHeadings(body draw.Canvas, views, figures []span) vg.Length {
	top := body.Max.Y - 2
	bottom := top
	for i, v := range s.views {
		keys := slices.Clone(v.legend)
		for n, k := range keys {
			if !k.brief.IsZero() {
				keys[n].label = k.brief
			}
		}
		left, room := views[i].left-slideGutter/2, views[i].width()+slideGutter/2+columnGap/2
		y := wrap(bold(9.5, ink), capitalized(say(body, v.heading)), room, 2).draw(body, left, top)
		y = newLegend(voiceOf(body), regular(8, ink), keys, room).draw(body, left, y-1)
		column := newPanel(part(body, rect(views[i].left, y, views[i].right, top)), v.scale, s.run.Duration)
		_, brackets := column.windowNames(s.brackets(), windowType)
		bottom = min(bottom, y-brackets)
	}
	for i, path := range s.figures {
		words := capitalized(say(body, s.run.MetricCalled(string(path))))
		heading := wrap(bold(9, ink), words, figures[i].width(), 3)
		if heading.cut {
			heading = wrap(bold(7.5, ink), words, figures[i].width(), 5)
		}
		bottom = min(bottom, heading.draw(body, figures[i].left, top))
	}
	return bottom - 2
}

// capitalized makes a heading of a metric's name. A name such as p99 keeps its case.
func capitalized(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	second, _ := utf8.DecodeRuneInString(words[size:])
	if words == "" || unicode.IsDigit(second) {
		return words
	}
	return string(unicode.ToUpper(first)) + words[size:]
}

func (s slide) drawName(c draw.Canvas, r row) {
	const room, small = slideNames - 2, 9.5
	lines := min(max(int((c.Size().Y-small)/11.5), 1), 3)
	plate := r.nameplate(c, 10, room, lines)
	height := plate.label.height()
	if plate.name != "" || !r.role.IsZero() {
		height += small
	}
	x := c.Min.X + swatchIndent
	y := r.drawLabel(c, plate, c.Min.X, c.Center().Y+height/2+1) - small/2

	role, style := say(c, r.role), bold(8, muted)
	switch {
	case r.place == leader:
		style = bold(9, good)
	case r.place == contender:
		style = regular(8, good)
	case r.Control:
		role = say(c, message.New("chart.control_brief"))
	}
	if role != "" {
		writeAsIs(c, style, x, y, room/2, role)
		x += min(widthOf(style, role), room/2) + 4
	}
	writeAsIs(c, regular(7.5, muted), x, y, c.Min.X+room-x, plate.name)
}

func (s slide) drawPanel(c draw.Canvas, v view, position int) {
	const tickSize = 7
	r, p := v.rows[position], newPanel(c, v.scale, s.run.Duration)
	fillRect(c, c.Rectangle, paper)
	s.marks.shade(p, r)
	ticks := p.ticks(tickSize)
	p.drawGrid(ticks)
	if r.points != nil {
		v.paint(p, r)
		s.marks.draw(p, r)
		if v.partial {
			p.explainGap(r)
		}
	}
	p.drawAxes(ticks, tickSize, slideGutter)
	s.pinCauses(p, position)
	if position == 0 {
		p.nameWindows(s.brackets(), p.Max.Y+1, windowType)
	}
	if position == len(s.lanes)-1 {
		p.drawTimes(func(seconds string) string { return say(c, message.New("chart.seconds", "n", seconds)) })
	}
}

// explainGap keeps a stream that ran for only a part of the trial from being read as an outage.
func (p panel) explainGap(r row) {
	from, to := p.Min.X, p.at(cmp.Or(r.stopped(), p.duration))
	first, end := r.activePoints()
	if first < end {
		last := r.points[end-1]
		begins, ends := p.at(r.points[first].Start), p.at(last.Start+last.Width)
		if begins-from > to-ends {
			to = begins
		} else {
			from = ends
		}
	}
	if to-from > p.Size().X/3 {
		style := centered(regular(7.5, muted))
		words := say(p.Canvas, message.New("chart.summary.idle"))
		x, y, half := (from+to)/2, p.Center().Y, min(widthOf(style, words), to-from)/2
		fillRect(p.Canvas, rect(x-half, y-5, x+half, y+4), paper)
		writeAsIs(p.Canvas, style, x, y, to-from, words)
	}
}

// pinCauses numbers a lane's causes, unless the lane above has the same.
func (s slide) pinCauses(p panel, position int) {
	same := func(a, b cause) bool { return nearly(a.at) == nearly(b.at) && a.name.String() == b.name.String() }
	causes := slices.CompactFunc(s.marks.causes(s.lanes[position]), same)
	if len(s.causes) < 2 {
		return
	}
	if position > 0 && slices.EqualFunc(causes, slices.CompactFunc(s.marks.causes(s.lanes[position-1]), same), same) {
		return
	}
	var labels []label
	for _, c := range causes {
		number := numberOf(s.causes, c)
		if number <= mostCauses {
			labels = append(labels, label{x: p.at(c.at), glyph: numberGlyph{number, c.color()}})
		}
	}
	p.pin(labels)
}

// drawFigure writes a number over its bar.
func (s slide) drawFigure(c draw.Canvas, r row, path metric.Path) {
	text, remark := r.reading(path)
	y, room := c.Center().Y+2.5, c.Size().X
	write(c, regular(7.5, alarm), c.Min.X, y-11.5, room+4, remark)
	value := r.figure(path)
	style := bold(11.5, ink)
	if !value.Known() {
		style = regular(9.5, ink)
	}
	write(c, style, c.Min.X, y+5.5, room, text)
	if !value.Finite() {
		return
	}
	top := longestBar(s.lanes, path)
	x := func(n vg.Length) vg.Length { return c.Min.X + min(max(n/vg.Length(top), 0), 1)*room }
	fillRect(c, rect(c.Min.X, y-7.5, c.Max.X, y-2.5), tint(muted, 0.18))
	if value > 0 {
		fillRect(c, rect(c.Min.X, y-7.5, max(x(vg.Length(value)), c.Min.X+0.75), y-2.5), r.color)
	}
	low, high := r.bounds(path)
	if low < high && high.Finite() {
		drawWhisker(c, x(vg.Length(low)), x(vg.Length(high)), y-5)
	}
}

func drawWhisker(c draw.Canvas, from, to, y vg.Length) {
	line := solid(ink, 1)
	c.StrokeLine2(line, from, y, to, y)
	c.StrokeLine2(line, from, y-2.5, from, y+2.5)
	c.StrokeLine2(line, to, y-2.5, to, y+2.5)
}

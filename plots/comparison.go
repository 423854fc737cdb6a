package plots

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/record"
)

// harms get a column, or a curve, only where there is some.
var harms = []metric.Path{"wrong", "lost_writes", "stale", "lost_cache_writes", "cache_write_errors"}

const peakDemand metric.Path = "db_sustained_qps"

const (
	barRow       vg.Length = 44
	columnHeader vg.Length = 46
)

// comparedMetrics picks the columns of the comparison.
func (s subject) comparedMetrics() []metric.Path {
	const roomy = 5
	paths := slices.DeleteFunc(slices.Clone(harms), func(path metric.Path) bool { return !anyAbove(s.rows, path, 0) })
	total := metric.Path("db_demand")
	if slices.ContainsFunc(s.rows, func(r row) bool { return !r.SeesDemand() }) {
		total = "db_queries"
	}
	paths = append(paths, "success_ratio", peakDemand, total, "p99_ms")
	if s.run.SLO.KeyLoads > 0 {
		paths = append(paths, "key_loads_peak")
	}
	if len(paths) > roomy {
		paths = slices.DeleteFunc(paths, func(path metric.Path) bool { return path == "db_demand" })
	}
	decider, numeric := s.decider()
	if numeric && !slices.Contains(paths, decider) {
		paths = append(paths, decider)
	}
	return paths
}

// comparison has a column for each metric. Its bars start at zero and carry their values, so it needs no axis.
func (s subject) comparison() Chart {
	f := frame{
		title: message.New("chart.comparison.title"), subtitle: message.New("chart.one_trial"),
		caption: message.New("chart.comparison.caption"), from: s.provenance(),
		body: columnHeader + barRow*vg.Length(len(s.rows)),
	}
	if slices.ContainsFunc(s.rows, func(r row) bool { return r.Capacity > 0 }) {
		f.legend = append(f.legend, key{label: message.New("chart.capacity"), line: limitLine, upright: true})
	}
	if s.run.Repeats > 1 {
		f.subtitle = message.New("chart.comparison.medians", "trials", s.run.Repeats)
		f.legend = append(f.legend, key{label: message.New("chart.spread"), line: solid(ink, 1)})
	}
	paths := s.comparedMetrics()
	return newChart("comparison", f, func(body draw.Canvas) {
		for i, r := range s.rows {
			top := barCenter(body, i) + barRow/2
			body.StrokeLine2(solid(gridGrey, 0.5), body.Min.X, top, body.Max.X, top)
			r.role = message.Commas(r.role, standingNote(r.standing))
			r.writeName(body, top-1)
		}
		each := (body.Size().X - nameColumn) / vg.Length(len(paths))
		for i, path := range paths {
			left := body.Min.X + nameColumn + each*vg.Length(i)
			s.drawColumn(part(body, rect(left, body.Min.Y, left+each-8, body.Max.Y)), path)
		}
	})
}

func barCenter(body draw.Canvas, position int) vg.Length {
	return body.Max.Y - columnHeader - barRow*(vg.Length(position)+0.5)
}

func standingNote(s record.Standing) message.Message {
	switch {
	case s.ValidTrials == 0:
		return message.New("chart.no_valid_trial")
	case s.Control || s.MeetsSLO == nil:
		return message.Message{}
	case *s.MeetsSLO:
		return message.New("chart.meets_slo")
	}
	return message.New("chart.misses_slo")
}

func (s subject) hint(path metric.Path) message.Message {
	switch {
	case path == "p99_ms":
		return message.New("chart.hint.timeout")
	case path == "lost_writes" || path == "lost_cache_writes":
		return message.New("chart.hint.acknowledged")
	case path == peakDemand && slices.ContainsFunc(s.rows, row.WeighsQueries):
		return message.New("chart.hint.weighed")
	case familyOf(path) == ofDatabase && anyAbove(s.rows, "writes.requests", 0):
		return message.New("chart.hint.reads")
	case path.Kind().Better == metric.Higher:
		return message.New("chart.hint.higher")
	}
	return message.New("chart.hint.lower")
}

func (s subject) drawColumn(c draw.Canvas, path metric.Path) {
	const valueRoom = 48
	heading := capitalized(say(c, s.run.MetricCalled(string(path))))
	y := wrap(bold(9.5, ink), heading, c.Size().X, 2).draw(c, c.Min.X, c.Max.Y)
	wrap(regular(8, muted), say(c, s.hint(path)), c.Size().X, 2).draw(c, c.Min.X, y-1)

	top := longestBar(s.rows, path)
	for _, r := range s.rows {
		if path == peakDemand {
			top = max(top, record.Number(r.capacity()))
		}
	}
	x := func(n record.Number) vg.Length { return c.Min.X + vg.Length(n/top)*max(c.Size().X-valueRoom+2, 4) }
	for i, r := range s.rows {
		value, y := r.figure(path), barCenter(c, i)
		text, _ := r.reading(path)
		if !value.Finite() {
			write(c, regular(9.5, muted), c.Min.X, y, valueRoom, text)
			continue
		}
		if path == peakDemand && r.Capacity > 0 {
			// Two ticks, which leave the bar and its value clear.
			capacity := x(record.Number(r.capacity()))
			c.StrokeLine2(limitLine, capacity, y+barRow/2, capacity, y+7)
			c.StrokeLine2(limitLine, capacity, y-barRow/2, capacity, y-7)
		}
		end := max(x(value), c.Min.X+0.75)
		fillRect(c, rect(c.Min.X, y-7, end, y+7), r.color)
		low, high := r.bounds(path)
		if low < high && high.Finite() {
			drawWhisker(c, x(low), x(high), y)
			end = x(high)
		}
		write(c, regular(9.5, ink), end+4, y, valueRoom, text)
	}
}

package plots

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// column is one metric of the comparison. Its bars start at zero and carry their values, so it needs no axis.
type column struct {
	title, hint, metric string
	value               func(record.Metrics) record.Number
	format              func(record.Number) string
	capacity            bool // draw the database's
}

func withUnit(unit string) func(record.Number) string {
	return func(n record.Number) string { return human.Number(n) + unit }
}

var (
	wrongColumn      = column{"Wrong answers", "any is worse than none", "wrong", func(m record.Metrics) record.Number { return m.Wrong }, withUnit(""), false}
	lostWritesColumn = column{"Lost writes", "they were acknowledged", "lost_writes", func(m record.Metrics) record.Number { return m.LostWrites }, withUnit(""), false}
	staleColumn      = column{"Stale answers", "lower is better", "stale", func(m record.Metrics) record.Number { return m.Stale }, withUnit(""), false}
	lostColumn       = column{"Lost cache writes", "they were acknowledged", "lost_cache_writes", func(m record.Metrics) record.Number { return m.LostCacheWrites }, withUnit(""), false}
	keyLoadsColumn   = column{"Loads of one key", "in flight at once", "key_loads_peak", func(m record.Metrics) record.Number { return m.KeyLoadsPeak }, withUnit(""), false}
	queriesColumn    = column{"Reads completed", "by the database", "db_queries", func(m record.Metrics) record.Number { return m.DBQueries }, withUnit(""), false}
	resyncColumn     = column{"Full resyncs", "lower is better", "full_resyncs", func(m record.Metrics) record.Number { return m.FullResyncs }, withUnit(""), false}
)

var usualColumns = []column{
	{"Success", "higher is better", "success_ratio", func(m record.Metrics) record.Number { return m.SuccessRatio }, human.Percent[record.Number], false},
	{"Peak database demand", "lower is better", "db_peak_qps", func(m record.Metrics) record.Number { return m.DBPeakQPS }, withUnit("/s"), true},
	{"Database demand in all", "lower is better", "db_demand", func(m record.Metrics) record.Number { return m.DBDemand }, withUnit(""), false},
	{"p99 latency", "unanswered counts as the timeout", "p99_ms", func(m record.Metrics) record.Number { return m.P99Millis }, withUnit(" ms"), false},
}

const (
	barRow       vg.Length = 34
	columnHeader vg.Length = 32
)

const ranking = "Strategies are ranked by fewest wrong answers, then lost writes, the SLO, success, stale answers (unless the SLO allows them), lost cache writes, peak database demand, p99, full resyncs and demand in all. " +
	"A tie is 0.1 points of success or 5% or the square root of the failures, 20% or 3 stale answers, 20% or 10 lost cache writes, 20% or 30/s of demand, 20% or 5 ms of p99, 3% or 50 loads in all, or any overlap between repeats."

func comparison(run *record.Run, summary *record.Summary) Chart {
	subtitle, legend := "One trial per strategy, so the noise is unknown.", []key{{label: "database capacity", line: limitLine}}
	if run.Repeats > 1 {
		subtitle = fmt.Sprintf("Medians of %d trials per strategy.", run.Repeats)
		legend = append(legend, key{label: "range of the valid trials; with six or more, 95% interval of the median", line: solid(ink, 1)})
	}
	columns := append(slices.DeleteFunc([]column{wrongColumn, lostWritesColumn, staleColumn, lostColumn}, func(col column) bool {
		return !slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return col.value(s.Metrics) > 0 })
	}), usualColumns...)
	caption := ranking
	if slices.ContainsFunc(run.Strategies, func(s record.Strategy) bool { return !s.SeesDemand() }) {
		columns[slices.IndexFunc(columns, func(col column) bool { return col.metric == "db_demand" })] = queriesColumn
		caption += " A service's demand is unknown, so reads completed are ranked after peak demand, with a tie at 20% or 5."
	}
	if run.SLO.KeyLoads > 0 {
		columns = append(columns, keyLoadsColumn)
	}
	if len(columns) > 5 { // room for the values
		columns = slices.DeleteFunc(columns, func(col column) bool { return col.metric == "db_demand" })
	}
	if summary.Verdict.DecidedBy == resyncColumn.metric {
		columns = append(columns, resyncColumn)
	}
	for i, col := range columns {
		if strings.HasPrefix(col.metric, "db_") && col.metric != queriesColumn.metric && summary.Strategies[0].Writes.Requests > 0 {
			columns[i].hint = "for reads; " + col.hint
		}
	}
	const title = "Strategies compared"
	return Chart{
		Name: "comparison", Title: title, Caption: caption,
		height: 2*margin + headerSpace + footerSpace + columnHeader + barRow*vg.Length(len(summary.Strategies)),
		draw: func(c draw.Canvas) {
			body := frame(c, provenanceOf(run, summary), title, subtitle, legend)
			for i, s := range summary.Strategies {
				y := barCenter(body, i)
				body.StrokeLine2(solid(gridGrey, 0.5), body.Min.X, y+barRow/2, body.Max.X, y+barRow/2)
				writeName(body, y+6, i, s.Name, standingNote(summary, s))
			}
			each := (body.Size().X - nameColumn) / vg.Length(len(columns))
			for i, col := range columns {
				left := body.Min.X + nameColumn + each*vg.Length(i)
				col.draw(draw.Canvas{Canvas: c, Rectangle: rect(left, body.Min.Y, left+each-8, body.Max.Y)}, summary.Strategies)
			}
		},
	}
}

func barCenter(body draw.Canvas, position int) vg.Length {
	return body.Max.Y - columnHeader - barRow*(vg.Length(position)+0.5)
}

const controlNote = "control, not ranked"

func standingNote(summary *record.Summary, s record.Standing) string {
	note := ""
	ranked := slices.DeleteFunc(slices.Clone(summary.Strategies), func(s record.Standing) bool { return s.Control })
	switch winners := summary.Verdict.Winners; {
	case s.ValidTrials == 0:
		return "no valid trial"
	case s.Control:
		return controlNote
	case !slices.Contains(winners, s.Name) || len(winners) == len(ranked):
	case len(winners) == 1:
		note = "winner"
	default:
		note = "joint winner"
	}
	if s.MeetsSLO == nil {
		return note
	} else if note != "" {
		note += ", "
	}
	if *s.MeetsSLO {
		return note + "meets the SLO"
	}
	return note + "misses the SLO"
}

func (col column) draw(c draw.Canvas, standings []record.Standing) {
	write(c, bold(10, ink), c.Min.X, c.Max.Y-10, c.Size().X, col.title)
	write(c, regular(8.5, muted), c.Min.X, c.Max.Y-22, c.Size().X, col.hint)

	top := record.Number(1)
	for _, s := range standings {
		if _, high := s.Bounds(col.metric); high > top {
			top = high
		}
		if col.capacity {
			top = max(top, record.Number(s.Strategy.Capacity))
		}
	}
	x := func(n record.Number) vg.Length { return c.Min.X + vg.Length(n/top)*(c.Size().X-46) }
	for i, s := range standings {
		value, y := col.value(s.Metrics), barCenter(c, i)
		if !value.Known() {
			write(c, regular(9.5, muted), c.Min.X, y, 48, "unknown")
			continue
		}
		if capacity := x(record.Number(s.Strategy.Capacity)); col.capacity && s.Strategy.Capacity > 0 {
			// Two ticks, which leave the bar and its value clear.
			c.StrokeLine2(limitLine, capacity, y+barRow/2, capacity, y+7)
			c.StrokeLine2(limitLine, capacity, y-barRow/2, capacity, y-7)
		}
		fillRect(c, rect(c.Min.X, y-7, max(x(value), c.Min.X+0.75), y+7), Color(i))
		low, high := s.Bounds(col.metric)
		if low < high {
			c.StrokeLine2(solid(ink, 1), x(low), y, x(high), y)
			c.StrokeLine2(solid(ink, 1), x(low), y-3, x(low), y+3)
			c.StrokeLine2(solid(ink, 1), x(high), y-3, x(high), y+3)
		}
		write(c, regular(9.5, ink), x(high)+4, y, 48, col.format(value))
	}
}

package record

import (
	"slices"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

// account says what happened to one strategy, in a few sentences. It leaves out no harm.
func (r *Run) account(c *contender) []Message {
	course := []Message{c.ending(c.subject()), c.overload(), c.outOfWorkers(), c.saturation(), c.timeToFail()}
	return slices.Concat(course, c.harms(), r.sloMisses(c), r.badTrials(c))
}

func (c *contender) subject() Message {
	switch {
	case c.Own:
		return message.New("verdict.own", "who", byLabel(c))
	case c.Control:
		return message.New("verdict.control", "who", byLabel(c))
	}
	return byLabel(c)
}

func it() Message { return message.New("verdict.it") }

// ending says how many requests were answered, and whether the system recovered.
func (c *contender) ending(who Message) Message {
	m := c.Metrics
	success, last := human.Percent(m.SuccessRatio), human.Percent(m.LastSecondSuccess)
	switch {
	case m.SuccessRatio == 0 && !(m.Wrong > 0):
		return message.New("verdict.ending.nothing", "who", who)
	case m.Wrong > m.Failed+m.Shed:
		return message.New("verdict.ending.wrong", "who", who, "success", success)
	case m.Recovery == Unharmed:
		return message.New("verdict.ending.unharmed", "who", who, "success", success)
	case m.Recovery == Recovered:
		return message.New("verdict.ending.recovered", "who", who, "success", success, "outage", c.figure("outage_s"))
	case m.Shedding():
		return message.New("verdict.ending.shedding", "who", who, "success", success, "share", human.Percent(m.LastSecondShed))
	case m.down():
		return message.New("verdict.ending.down", "who", who, "success", success, "last", last)
	case m.Recovery == Recovering && m.LastSecondSuccess >= healthySuccess:
		return message.New("verdict.ending.just_back", "who", who, "success", success, "last", last)
	case m.Recovery == Recovering:
		return message.New("verdict.ending.recovering", "who", who, "success", success, "last", last)
	}
	return message.New("verdict.ending.failing", "who", who, "success", success, "last", last)
}

func (c *contender) overload() Message {
	const plainlyOver = 1.15
	if !(c.Metrics.DBSustainedLoad > plainlyOver) {
		return Message{}
	}
	return message.New("verdict.overload", "times", human.Number(c.Metrics.DBSustainedLoad))
}

// noticeable is the share of requests from which rejections and failures are worth a sentence.
const noticeable = 0.001

func (c *contender) timeToFail() Message {
	m := c.Metrics
	if !m.FailedP50Millis.Known() || ratio(m.Failed, m.Requests) < 10*noticeable || m.Shed > m.Failed {
		return Message{}
	}
	return message.New("verdict.time_to_fail", "time", c.figure("failed_p50_ms"))
}

func (c *contender) harms() (harms []Message) {
	m := c.Metrics
	for _, h := range countedHarms {
		if c.worst(h.metric) > 0 {
			harms = append(harms, c.harm(h, it()))
		}
	}
	if !c.onlyLostEntries() {
		harms = append(harms, c.losses(it()))
	}
	if c.shedShare() >= noticeable && !m.Shedding() {
		harms = append(harms, message.New("verdict.harm.shed", "share", human.Percent(c.shedShare())))
	}
	if m.Stale > 0 {
		harms = append(harms, c.staleness(it()))
	}
	if m.Stale > 0 && m.StillStale() && c.CapSeconds > 0 {
		harms = append(harms, message.New("until.still_counting", "time", inSeconds(c.PlayedSeconds)))
	}
	if ratio(m.ExpiredHits, m.Requests) >= noticeable {
		harms = append(harms, message.New("verdict.harm.expired", "share", human.Percent(ratio(m.ExpiredHits, m.Requests))))
	}
	if m.Unchecked > 0 {
		harms = append(harms, message.New("verdict.harm.unchecked", "count", c.count(m.Unchecked)))
	}
	return harms
}

// harmed is true of a strategy that did harm which its success does not show.
func (c *contender) harmed() bool {
	return c.Metrics.Stale > 0 || slices.ContainsFunc(countedHarms, func(h countedHarm) bool { return c.worst(h.metric) > 0 })
}

// countedHarm is one that is named whoever did it.
type countedHarm struct {
	metric   string
	sentence func(who, count Message) Message
}

var countedHarms = []countedHarm{
	{"wrong", func(who, n Message) Message { return message.New("verdict.harm.wrong", "who", who, "count", n) }},
	{"lost_writes", func(who, n Message) Message { return message.New("verdict.harm.lost_writes", "who", who, "count", n) }},
	{"lost_cache_writes", func(who, n Message) Message {
		return message.New("verdict.harm.lost_cache_writes", "who", who, "count", n)
	}},
	{"cache_write_errors", func(who, n Message) Message {
		return message.New("verdict.harm.refused_writes", "who", who, "count", n)
	}},
}

// harmCount gives the median or, where that would hide the harm, the worst trial's.
func (c *contender) harmCount(name string) Message {
	path := metric.Path(name)
	if median := c.Metrics.number(name); median >= 1 {
		return c.written(path, median)
	}
	return message.New("verdict.up_to", "figure", c.written(path, c.worst(name)))
}

func (c *contender) staleness(who Message) Message {
	count, age := c.count(c.Metrics.Stale), c.figure("max_staleness_ms")
	if c.Metrics.StillStale() && c.Metrics.StaleEntries.Known() {
		return message.New("verdict.harm.still_stale", "who", who, "count", count, "age", age)
	}
	return message.New("verdict.harm.stale", "who", who, "count", count, "age", age)
}

// badTrials names what the medians hide.
func (r *Run) badTrials(c *contender) (hidden []Message) {
	hidden = append(hidden, c.collapses(it()))
	outages := c.trialsWith(func(m Metrics) bool { return m.OutageSeconds > 0 })
	if outages > 0 && c.Metrics.Recovery == Unharmed {
		hidden = append(hidden, message.New("verdict.some.outage", "bad", outages, "trials", c.ValidTrials))
	}
	missed := c.trialsWith(func(m Metrics) bool { return !r.SLO.metBy(m) })
	if missed > 0 && r.SLO.metBy(c.Metrics) {
		hidden = append(hidden, message.New("verdict.some.missed", "bad", missed, "trials", c.ValidTrials))
	}
	if c.worst("stale") > 0 && c.Metrics.Stale == 0 {
		stale := c.trialsWith(func(m Metrics) bool { return m.Stale > 0 })
		hidden = append(hidden, message.New("verdict.some.stale", "most", c.count(c.worst("stale")), "bad", stale, "trials", c.ValidTrials))
	}
	return hidden
}

// collapses speaks up for a toss-up.
func (c *contender) collapses(who Message) Message {
	down := c.trialsWith(Metrics.down)
	if down == 0 || down == c.ValidTrials {
		return Message{}
	}
	return message.New("verdict.some.down", "who", who, "bad", down, "trials", c.ValidTrials)
}

func (s *Standing) trialsWith(has func(Metrics) bool) (count int) {
	for _, trial := range s.Trials {
		if trial.Valid && has(trial.Metrics) {
			count++
		}
	}
	return count
}

// sloMisses adds nothing for a success that the ending has already shown to be far too low.
func (r *Run) sloMisses(c *contender) []Message {
	missed := r.SLO.missedBy(c.Metrics)
	if len(missed) == 0 || c.Metrics.down() && !c.Own {
		return nil
	}
	return []Message{r.sloMiss(it(), c, missed[0])}
}

func (r *Run) sloMiss(who Message, c *contender, t term) Message {
	if t.path == "max_staleness_ms" && !(c.Metrics.MaxStalenessMillis > t.bound) {
		return message.New("verdict.slo.unchecked", "who", who)
	}
	name, figure, bound := r.MetricCalled(string(t.path)), c.figure(t.path), t.path.Format(float64(t.bound))
	if t.path == "success_ratio" {
		bound = message.Literal((100 * t.bound).String() + "%")
		return message.New("verdict.slo.too_low", "who", who, "metric", name, "figure", figure, "bound", bound)
	}
	return message.New("verdict.slo.too_high", "who", who, "metric", name, "figure", figure, "bound", bound)
}

package record

import (
	"slices"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

// This file words what is said of trials that may end early. horizon.go measures them.

// Length is how long a trial with until: recovered played, or the median of several. It is zero in any other run.
type Length struct {
	PlayedSeconds Number `json:"played_s,omitempty"`
	// CapSeconds is the run's duration, which the ratios and percentiles cover.
	CapSeconds Number `json:"cap_s,omitempty"`
}

// Capped is true of a trial that could have ended early, and did not.
func (l Length) Capped() bool { return l.CapSeconds > 0 && l.PlayedSeconds >= l.CapSeconds }

func (r *Run) lengthOf(trials ...*Trial) Length {
	var seconds []float64
	for _, t := range trials {
		seconds = append(seconds, (time.Duration(len(r.played(t))) * BucketWidth).Seconds())
	}
	if r.Until == "" || len(trials) == 0 {
		return Length{}
	}
	return Length{median(seconds), Number(r.Duration.Seconds())}
}

func median(figures []float64) Number {
	middle, err := stats.Median(figures)
	if err != nil {
		return unknown
	}
	return Number(middle)
}

func inSeconds(n Number) Message { return message.New("unit.seconds", "n", n) }

func relapseAt(end time.Duration) flaw {
	return flaw{"until", message.New("until.relapse", "time", moment(end)), message.New("until.relapse.remedy")}
}

// lengths says how long the trials played, and what time their figures cover.
func (r *Run) lengths(all []*contender) (said []Message) {
	if r.Until == "" {
		return nil
	}
	var early []Number
	var unrecovered, unsettled []*contender
	for _, c := range all {
		for _, trial := range c.Trials {
			switch {
			case !trial.Capped():
				early = append(early, trial.PlayedSeconds)
			case trial.Metrics.Recovery.survived():
				unsettled = append(unsettled, c)
			default:
				unrecovered = append(unrecovered, c)
			}
		}
	}
	limit := moment(r.Duration)
	if len(unrecovered) > 0 {
		said = append(said, message.New("until.capped", "who", cappedOf(unrecovered), "cap", limit))
	}
	if len(unsettled) > 0 {
		said = append(said, message.New("until.unsettled", "who", cappedOf(unsettled), "cap", limit))
	}
	if len(early) == 0 {
		return said
	}
	when := inSeconds(slices.Max(early))
	if slices.Min(early) < slices.Max(early) {
		when = message.New("report.range", "low", inSeconds(slices.Min(early)), "high", when)
	}
	return append(said, message.New("until.early", "count", len(early), "time", when), horizon(Number(r.Duration.Seconds())))
}

func horizon(seconds Number) Message {
	return message.New("until.horizon", "cap", inSeconds(seconds), "steady", moment(Settling))
}

// cappedOf is given a strategy once for each of its trials that is meant.
func cappedOf(each []*contender) Message {
	var names []Message
	for _, c := range slices.Compact(slices.Clone(each)) {
		name := byLabel(c)
		others := slices.DeleteFunc(slices.Clone(each), func(other *contender) bool { return other == c })
		if some := len(each) - len(others); some < len(c.Trials) {
			name = message.New("until.in_some", "who", name, "some", some, "trials", len(c.Trials))
		}
		names = append(names, name)
	}
	return message.And(names...)
}

// pairing is two strategies' figures in one metric, as a sentence may set them side by side.
type pairing struct {
	name, mine, theirs Message
	// better says that the figures show the first ahead. The rule compares
	// rounds, which may have been cut to equal outages, and so may disagree.
	better bool
}

// pair gives the medians or, of counts from trials that differ in length, those of the time that both played.
func (j *judgement) pair(a, b *contender, path metric.Path) pairing {
	p := pairing{name: j.stepCalled(path), mine: a.figure(path), theirs: b.figure(path)}
	mine, theirs := a.Figure(string(path)), b.Figure(string(path))
	if isRunning(path) {
		if common, length := newDuel(a.entries, b.entries).overCommonTime(); length > 0 {
			mine, theirs = median(common.figures(0, path)), median(common.figures(1, path))
			p.name = message.New("until.in_first", "metric", p.name, "time", moment(length))
			p.mine, p.theirs = a.written(path, mine), b.written(path, theirs)
		}
	}
	p.better = mine < theirs
	if path.Kind().Better == metric.Higher {
		p.better = mine > theirs
	}
	return p
}

// shedShare is of the same requests as the success beside which it is told.
func (c *contender) shedShare() Number {
	m := c.Metrics
	if c.CapSeconds == 0 || m.Shed == 0 {
		return ratio(m.Shed, m.Requests)
	}
	return (1 - m.SuccessRatio) * m.Shed / (m.Shed + m.Failed + orZero(m.Wrong))
}

// orZero counts a figure that is not known as none.
func orZero(n Number) Number {
	if n.Known() {
		return n
	}
	return 0
}

package record

import (
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

const maxHeadlineWords = 20

// naming is how a headline calls a strategy.
type naming func(*contender) Message

// byLabel puts a label of several words in quotes, or it could not be told from the sentence around it.
func byLabel(c *contender) Message {
	if strings.Contains(c.Strategy.Label, " ") {
		return message.New("verdict.quoted", "label", c.Strategy.Called())
	}
	return c.Strategy.Called()
}

func byName(c *contender) Message { return message.Literal(c.Name) }

// fitted gives the first headline that is short enough. A name is one word, so the last always is.
func fitted(headlines ...Message) Message {
	for _, headline := range headlines {
		if len(strings.Fields(headline.String())) <= maxHeadlineWords {
			return headline
		}
	}
	return headlines[len(headlines)-1]
}

func (j *judgement) headline() Message {
	switch {
	case len(j.winners) == 0:
		return fitted(j.noWinner(byLabel), j.noWinner(byName))
	case len(j.winners) == len(j.contenders) && !slices.ContainsFunc(j.jointWinners(), (*contender).acceptable):
		only := func(called naming) Message { return message.New("verdict.too_close.only", "who", called(j.lead)) }
		return fitted(only(byLabel), only(byName))
	case len(j.winners) == len(j.contenders):
		all := message.New("verdict.all", "count", len(j.winners))
		if len(j.winners) > 2 {
			return j.noLoser(all)
		}
		return fitted(j.noLoser(namesOf(j.winners, byLabel)), j.noLoser(all))
	}
	brief := j.shared(message.New("verdict.gain.best", "who", byName(j.lead)), byName)
	return fitted(j.shared(j.gain(byLabel), byLabel), j.shared(j.gain(byName), byName), brief)
}

func (j *judgement) noWinner(called naming) Message {
	all := func(is func(*contender) bool) bool {
		return !slices.ContainsFunc(j.contenders, func(c *contender) bool { return !is(c) })
	}
	asClose := slices.DeleteFunc(j.unbeaten(), func(c *contender) bool { return c == j.lead || c.gravity() > missesOnlyTheSLO })
	switch {
	case all(func(c *contender) bool { return c.Metrics.SuccessRatio == 0 && !(c.Metrics.Wrong > 0) }):
		return message.New("verdict.none.answered")
	case all(func(c *contender) bool { return c.Metrics.down() }):
		return message.New("verdict.none.recovered")
	case all((*contender).onlyLostEntries):
		lost, _ := j.lead.lostEntries()
		return message.New("keyspace.lost.by_all", "keyspace", lost[0])
	case !all(func(c *contender) bool { return !j.run.SLO.metBy(c.Metrics) }):
		return message.New("verdict.none.acceptable")
	case slices.ContainsFunc(j.contenders, j.mayBeAcceptable) && j.missedNarrowly():
		return message.New("verdict.none.narrowly")
	case j.rival == nil && len(j.trailing()) > 0:
		return message.New("verdict.headline.unsure", "gain", message.New("verdict.none.looks_closest", "who", called(j.lead)))
	case j.lead.gravity() > missesOnlyTheSLO, j.rival == nil:
		return message.New("verdict.none.met")
	}
	closest := message.New("verdict.none.closest", "who", called(j.lead))
	if len(asClose) == 0 {
		return message.New("verdict.headline.alone", "gain", closest)
	}
	return message.New("verdict.headline.close", "gain", closest, "who", inShort(asClose, called))
}

// missedNarrowly says whether the lead was within half as much again of all that the SLO allows.
func (j *judgement) missedNarrowly() bool {
	return !slices.ContainsFunc(j.lead.breaches, func(b breach) bool {
		return b.term == nil || j.contrast(j.lead, j.lead, b.path).a > 1.5*b.term.allowed()
	})
}

func (j *judgement) noLoser(who Message) Message {
	struck := len(j.run.causes(j.baseline)) > 0
	calm := struck && !slices.ContainsFunc(j.winners, func(c *contender) bool { return c.Metrics.Recovery != Unharmed || c.harmed() })
	switch {
	case j.certainty == Level && calm:
		return message.New("verdict.level.calm", "who", who)
	case j.certainty == Level:
		return message.New("verdict.level", "who", who)
	case calm:
		return message.New("verdict.too_close.calm", "who", who)
	}
	return message.New("verdict.too_close", "count", j.run.Repeats, "who", who)
}

// shared ends a clause about the lead with how far the others share in it.
func (j *judgement) shared(gain Message, called naming) Message {
	others := j.jointWinners()
	// One that is not acceptable, even by chance, is left to the findings.
	acceptable := slices.DeleteFunc(slices.Clone(others), func(c *contender) bool { return !c.acceptable() })
	who := inShort(acceptable, called)
	_, contrasted := j.topic()
	switch {
	case len(others) == 0 && j.certainty == Clear:
		return message.New("verdict.headline.alone", "gain", gain)
	case len(others) == 0 && j.challenger(j.winners).loser != contrasted:
		return message.New("verdict.headline.close", "gain", gain, "who", called(j.challenger(j.winners).loser))
	case len(others) == 0:
		return message.New("verdict.headline.unsure", "gain", gain)
	case len(acceptable) == 0:
		return message.New("verdict.headline.unsure", "gain", gain)
	case j.certainty == Level:
		return message.New("verdict.headline.level", "gain", gain, "who", who)
	}
	return message.New("verdict.headline.close", "gain", gain, "who", who)
}

func inShort(others []*contender, called naming) Message {
	if len(others) > 1 {
		return message.New("verdict.others", "count", len(others))
	}
	return namesOf(others, called)
}

func (j *judgement) jointWinners() []*contender {
	return slices.DeleteFunc(slices.Clone(j.winners), func(c *contender) bool { return c == j.lead })
}

// topic is the metric that the headline is about, and the loser whom the lead is set against in it.
// A baseline's collapse comes first, then the scenario's focus, then whatever put a loser out.
func (j *judgement) topic() (metric.Path, *contender) {
	if j.rival == nil {
		return "", nil
	}
	for _, path := range []metric.Path{collapse, "success_ratio"} {
		if j.baseline.Metrics.down() && j.ahead(j.lead, j.baseline, path) {
			return path, j.baseline
		}
	}
	losers := slices.DeleteFunc(slices.Clone(j.contenders), func(c *contender) bool { return c.beatenBy == nil })
	for _, focus := range j.run.Focus {
		path := metric.Path(focus)
		behind := slices.DeleteFunc(slices.Clone(losers), func(c *contender) bool { return !j.ahead(j.lead, c, path) })
		switch {
		case path.Kind().Better == metric.Neither, len(behind) == 0:
		case slices.Contains(behind, j.baseline):
			return path, j.baseline
		default:
			return path, slices.MaxFunc(behind, func(a, b *contender) int { return j.compare(a, b, path) })
		}
	}
	other := j.rival
	if slices.Contains(losers, j.baseline) {
		other = j.baseline
	}
	return j.steps[other.beatenAt].path, other
}

// gain is a clause that says what the lead achieved.
func (j *judgement) gain(called naming) Message {
	topic, other := j.topic()
	who, whom := called(j.lead), called(other)
	shown := j.pair(j.lead, other, topic)
	mine, theirs := shown.mine, shown.theirs
	switch m := j.lead.Metrics; {
	case topic == collapse && other != j.baseline && !m.down():
		return message.New("verdict.gain.other_collapsed", "who", who, "other", whom)
	case topic == collapse && j.lead.worst("outage_s") == 0:
		return message.New("verdict.gain.prevented", "who", who)
	case topic == collapse && m.Recovery == Recovered:
		return message.New("verdict.gain.recovered", "who", who, "outage", j.lead.figure("outage_s"), "other", whom)
	case topic == collapse:
		return message.New("verdict.gain.no_collapse", "who", who)
	case topic == writesAtRisk:
		return message.New("verdict.gain.durable", "who", who, "other", whom)
	case !shown.better, !j.contrast(j.lead, other, topic).surelyLower(j.questions):
		return message.New("verdict.gain.best", "who", who)
	case topic == "lost_writes" && m.LostWrites == 0:
		return message.New("verdict.gain.lost_none", "who", who, "other", whom, "count", theirs)
	case topic == "wrong" && m.Wrong == 0 && other.onlyLostEntries():
		lost, _ := other.lostEntries()
		return message.New("keyspace.lost.by_other", "who", who, "other", whom, "keyspace", lost[0])
	case topic == "wrong" && m.Wrong == 0:
		return message.New("verdict.gain.none_wrong", "who", who, "other", whom, "count", theirs)
	case other != j.baseline:
		return message.New("verdict.gain.against", "who", who, "metric", shown.name, "mine", mine, "theirs", theirs, "other", whom)
	case topic.Kind().Better == metric.Higher:
		return message.New("verdict.gain.raised", "who", who, "metric", shown.name, "from", theirs, "to", mine)
	case m.Shedding():
		return message.New("verdict.gain.cut_shedding", "who", who, "metric", shown.name, "from", theirs, "to", mine)
	}
	return message.New("verdict.gain.cut", "who", who, "metric", shown.name, "from", theirs, "to", mine)
}

// figure writes a median with its unit.
func (c *contender) figure(path metric.Path) Message {
	figure := c.written(path, c.Figure(string(path)))
	if path.Metric() == "max_staleness_ms" && c.Metrics.StillStale() {
		return message.New("verdict.at_least", "figure", figure)
	}
	return figure
}

func namesOf(all []*contender, called naming) Message {
	names := make([]Message, len(all))
	for i, c := range all {
		names[i] = called(c)
	}
	return message.And(names...)
}

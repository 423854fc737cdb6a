package record

import (
	"cmp"
	"slices"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

// company names the others that cannot be told from the lead, and says where one of them fell short.
func (j *judgement) company(untold []*contender) (company []Message) {
	var alike []*contender
	trailing := j.trailing()
	if len(trailing) > 0 {
		company = j.behindTheLead(trailing, untold)
	}
	for _, c := range j.unbeaten() {
		switch {
		case c == j.lead, slices.Contains(trailing, c):
		case c.gravity() == doesHarm: // harmsOf names what it did
		case c.gravity() == j.lead.gravity():
			alike = append(alike, c)
		case slices.Contains(untold, c):
			company = append(company, j.whyNot(c, c.subject()))
		}
	}
	if len(alike) == 0 || j.lead.gravity() == doesHarm {
		return company
	}
	who := namesOf(alike, byLabel)
	together := message.New("verdict.company.close", "who", who, "lead", byLabel(j.lead))
	if j.certainty == Level {
		together = message.New("verdict.company.level", "who", who, "lead", byLabel(j.lead))
	}
	return slices.Concat([]Message{together}, j.sharedFocus(), j.pricesOf(alike), company)
}

// behindTheLead gives the figures that a reader needs to choose between strategies that all miss the SLO.
func (j *judgement) behindTheLead(trailing, untold []*contender) (said []Message) {
	for _, c := range trailing {
		if slices.Contains(untold, c) {
			said = append(said, c.ending(c.subject()))
		}
	}
	return append(said, message.New("verdict.company.behind", "who", namesOf(trailing, byLabel), "lead", byLabel(j.lead)))
}

// pricesOf lets a reader choose between a few winners. A long list would bury the finding.
func (j *judgement) pricesOf(alike []*contender) (prices []Message) {
	const few = 2
	if len(alike) > few || len(j.winners) == 0 {
		return nil
	}
	shared := func(price Message) bool {
		return slices.ContainsFunc(j.run.pricesOf(j.lead.Strategy), func(m Message) bool { return m.String() == price.String() })
	}
	for _, c := range alike {
		price := message.Clauses(slices.DeleteFunc(j.run.pricesOf(c.Strategy), shared)...)
		if !price.IsZero() {
			prices = append(prices, message.New("verdict.price.of", "who", byLabel(c), "price", price))
		}
	}
	return prices
}

// sharedFocus gives the figures of a lesson in which nobody was beaten, since no gain will.
func (j *judgement) sharedFocus() (figures []Message) {
	if j.rival != nil {
		return nil
	}
	shown := slices.Concat([]string{"success_ratio"}, j.run.Focus)
	gaveStale := func(c *contender) bool { return c.Metrics.Stale > 0 }
	if len(j.run.Focus) == 0 && slices.ContainsFunc(j.contenders, gaveStale) {
		shown = append(shown, "stale")
	}
	for _, focus := range shown {
		path := metric.Path(focus)
		if path.Metric() == recoveryMetric {
			continue
		}
		byFigure := func(a, b *contender) int { return cmp.Compare(a.Figure(focus), b.Figure(focus)) }
		low, high := slices.MinFunc(j.contenders, byFigure), slices.MaxFunc(j.contenders, byFigure)
		if !low.Figure(focus).Known() { // an unknown figure sorts first
			continue
		}
		name, least, most := j.run.MetricCalled(focus), low.figure(path), high.figure(path)
		figure := message.New("verdict.range", "metric", name, "low", least, "high", most)
		if least.String() == most.String() {
			figure = message.New("verdict.same", "metric", name, "figure", least)
		}
		figures = append(figures, figure)
	}
	return figures
}

// limits shows where a winner's layers fail: in a control that uses them, and is not acceptable.
func (j *judgement) limits(untold []*contender) (limits []Message) {
	sameType := func(a, b Layer) bool { return a.Type == b.Type }
	for _, c := range untold {
		usesTheirs := slices.ContainsFunc(j.winners, func(w *contender) bool {
			return len(c.Strategy.Layers) > 0 && slices.EqualFunc(c.Strategy.Layers, w.Strategy.Layers, sameType)
		})
		switch {
		case !c.Control, !usesTheirs:
		case c.gravity() == missesOnlyTheSLO: // harmsOf names anything worse
			limits = append(limits, message.New("verdict.limit", "shortfall", j.run.breachOf(c, byLabel(c))))
		case gaugeOf("stale").matters(float64(j.lead.Metrics.Stale), float64(c.Metrics.Stale)):
			limits = append(limits, message.New("verdict.limit", "shortfall", c.staleness(byLabel(c))))
		}
	}
	return limits
}

// harmsOf names the harm done by the strategies that have no account of their own.
func (j *judgement) harmsOf(rest []*contender) (harms []Message) {
	having := func(has func(*contender) bool) []*contender {
		return slices.DeleteFunc(slices.Clone(rest), func(c *contender) bool { return !has(c) })
	}
	for _, h := range countedHarms {
		harms = append(harms, h.by(having(func(c *contender) bool { return c.worst(h.metric) > 0 }))...)
	}
	collapsed := func(c *contender) bool { return c.Metrics.down() && !c.Metrics.Shedding() }
	if down := having(collapsed); len(down) > 0 {
		harms = append(harms, message.New("verdict.harm.down", "who", namesOf(down, (*contender).subject)))
	}
	for _, c := range having(func(c *contender) bool { return !collapsed(c) }) {
		if c.Metrics.SuccessRatio < leastSuccess || c.Metrics.Shedding() {
			harms = append(harms, c.ending(c.subject()))
		}
		harms = append(harms, c.collapses(c.subject()))
	}
	lasting := func(c *contender) bool { return c.Metrics.Stale > 0 && c.Metrics.StaleEntries > 0 }
	leftStale := having(func(c *contender) bool { return lasting(c) && !c.Control && !slices.Contains(j.winners, c) })
	if len(leftStale) > 0 {
		harms = append(harms, message.New("verdict.harm.left_stale", "who", namesOf(leftStale, (*contender).subject)))
	}
	// A reader may pick any of the winners, so what sets one apart is told even if it may be chance.
	for _, c := range having(func(c *contender) bool { return slices.Contains(j.winners, c) }) {
		if lasting(c) || gaugeOf("stale").matters(float64(j.lead.Metrics.Stale), float64(c.Metrics.Stale)) {
			harms = append(harms, c.staleness(c.subject()))
		}
	}
	return harms
}

// by gives a sentence to each of one or two strategies, and one sentence to more.
func (h countedHarm) by(doers []*contender) (sentences []Message) {
	if len(doers) > 2 && (h.metric != "wrong" || !slices.ContainsFunc(doers, (*contender).onlyLostEntries)) {
		worst := slices.MaxFunc(doers, func(a, b *contender) int { return cmp.Compare(a.worst(h.metric), b.worst(h.metric)) })
		most := message.New("verdict.up_to", "figure", worst.written(metric.Path(h.metric), worst.worst(h.metric)))
		return []Message{h.sentence(namesOf(doers, (*contender).subject), most)}
	}
	for _, c := range doers {
		sentences = append(sentences, c.harm(h, c.subject()))
	}
	return sentences
}

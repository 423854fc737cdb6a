package record

import (
	"math"
	"slices"

	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/internal/stats"
)

// duel is two sets of trials, paired so that the luck of their arrivals cancels out.
type duel struct {
	rounds [][2]*entry
}

// newDuel pairs trials that had the same seed, and then the rest in order, which is as valid and less sharp.
func newDuel(a, b []*entry) duel {
	var d duel
	var unmatched []*entry
	b = slices.Clone(b)
	for _, mine := range a {
		i := slices.IndexFunc(b, func(theirs *entry) bool { return theirs.Seed == mine.Seed })
		if i < 0 {
			unmatched = append(unmatched, mine)
			continue
		}
		d.rounds = append(d.rounds, [2]*entry{mine, b[i]})
		b = slices.Delete(b, i, i+1)
	}
	for i := range min(len(unmatched), len(b)) {
		d.rounds = append(d.rounds, [2]*entry{unmatched[i], b[i]})
	}
	return d
}

// contrast is how the two sides of a duel differ in one metric.
type contrast struct {
	// a and b are their mean harms: the metric itself or, where more is better, what it falls short by.
	a, b  float64
	gauge gauge
	// evidence holds each way of telling them apart. The first is the metric's own.
	evidence []stats.Gap
	// twofold is the gap that the first would show if one side did twice the harm.
	twofold float64
}

// on compares the sides in a metric. If no round has it on both sides, nothing differs.
func (d duel) on(path metric.Path) contrast {
	if isRunning(path) {
		return d.onRunning(path)
	}
	return d.asMeasured(path)
}

func (d duel) asMeasured(path metric.Path) contrast {
	d.rounds = slices.DeleteFunc(slices.Clone(d.rounds), func(pair [2]*entry) bool {
		return math.IsNaN(pair[0].harm(path)) || math.IsNaN(pair[1].harm(path))
	})
	c := contrast{gauge: gaugeOf(path)}
	if len(d.rounds) == 0 {
		return c
	}
	if path.Kind().Unit == metric.Share && isOverHorizon(path) {
		c.gauge.floor *= d.most((*entry).playedShare) // or a generous cap would make any outage too small to matter
	}
	for _, pair := range d.rounds {
		c.a += pair[0].harm(path) / float64(len(d.rounds))
		c.b += pair[1].harm(path) / float64(len(d.rounds))
	}
	score := d.scorer(path)
	c.twofold = score(2*min(c.a, c.b)) - score(min(c.a, c.b))
	own := d.gap(func(e *entry) (float64, float64) {
		low, high := e.band(path)
		return score(e.harm(path)), (score(high) - score(low)) / 2
	})
	c.evidence = append([]stats.Gap{own}, d.otherEvidence(path)...)
	return c
}

// gap takes a trial's score, and any deviation that it has beyond the usual 1.
func (d duel) gap(of func(*entry) (score, doubt float64)) stats.Gap {
	rounds := make([]stats.Round, len(d.rounds))
	for i, pair := range d.rounds {
		a, doubtOfA := of(pair[0])
		b, doubtOfB := of(pair[1])
		rounds[i] = stats.Round{A: a, B: b, Doubt: doubtOfA*doubtOfA + doubtOfB*doubtOfB}
	}
	return stats.Between(rounds)
}

// most is the highest of something over the trials of both sides.
func (d duel) most(of func(*entry) float64) float64 {
	most := math.Inf(-1)
	for _, pair := range d.rounds {
		most = max(most, of(pair[0]), of(pair[1]))
	}
	return most
}

// reversed swaps the sides.
func (c contrast) reversed() contrast {
	c.a, c.b, c.evidence = c.b, c.a, slices.Clone(c.evidence)
	for i, gap := range c.evidence {
		c.evidence[i] = gap.Reversed()
	}
	return c
}

// ahead says whether a is better than b by enough to matter, and beyond chance.
func (c contrast) ahead(questions int) bool {
	return c.gauge.matters(c.a, c.b) && c.surelyLower(questions)
}

func (c contrast) surelyLower(questions int) bool {
	return c.a < c.b && slices.ContainsFunc(c.evidence, func(g stats.Gap) bool {
		return g.Lower() && g.Clear(questions*len(c.evidence))
	})
}

// mayBeAhead says that a looks better by enough to matter, and that more trials may well confirm it.
func (c contrast) mayBeAhead() bool {
	return c.gauge.matters(c.a, c.b) && slices.ContainsFunc(c.evidence, func(g stats.Gap) bool { return g.Lower() && g.Leans() })
}

// alike says that the sides differ by too little to matter, and that chance is not hiding a twofold difference.
func (c contrast) alike() bool {
	switch {
	case c.gauge.matters(min(c.a, c.b), max(c.a, c.b)):
		return false
	case min(c.a, c.b) <= smallInFloors*c.gauge.floor: // twice so little is still little
		return true
	case c.gauge.stalls:
		return c.evidence[0].Within(3 * c.twofold) // a stall parts two figures, and never joins them
	}
	return c.evidence[0].Within(c.twofold)
}

package record

import (
	"slices"

	"github.com/cachelab/cachelab/internal/metric"
)

// How sure a verdict is.
const (
	Clear    = "clear"
	TooClose = "too_close" // more trials could tell
	Level    = "level"     // there is no difference that matters
	TooSmall = "too_small" // the scale is too small to trust, and more trials would not help
)

func (k *ranking) certainty(winners []*contender) string {
	switch {
	case len(winners) == 0 && slices.ContainsFunc(k.contenders, k.mayBeAcceptable):
		return TooClose
	case len(winners) == 0 && len(k.trailing()) > 0:
		return TooClose
	case len(winners) == 0:
		return Clear
	case k.challenger(winners).loser != nil:
		return TooClose
	case len(winners) == 1:
		return Clear
	}
	for i, a := range winners {
		for _, b := range winners[:i] {
			if !k.alike(a, b) {
				return TooClose
			}
		}
	}
	return Level
}

// mayBeAcceptable is true of one that only misses the SLO, and by no more than chance.
func (k *ranking) mayBeAcceptable(c *contender) bool {
	return !slices.ContainsFunc(c.breaches, func(b breach) bool {
		return b.term == nil || b.term.surelyMissed(entriesOf(*c.Standing, nil, 1), len(k.contenders))
	})
}

// trailing lists, in a run that nobody wins, those who look further from the SLO than the lead but are not yet beaten.
// A team must still ship one of them, so which comes closest is a question that more trials should settle.
func (k *ranking) trailing() []*contender {
	lead := k.likeliest(k.unbeaten())
	if lead.gravity() != missesOnlyTheSLO {
		return nil
	}
	return slices.DeleteFunc(k.unbeaten(), func(c *contender) bool {
		behind := func(b breach) bool { return b.term != nil && k.mayBeAhead(lead, c, b.path) }
		return !slices.ContainsFunc(c.breaches, behind)
	})
}

// challenge is a loser, and the metric in which it looks better. The zero value is none.
type challenge struct {
	loser *contender
	path  metric.Path
}

// challenger finds a loser that looks better than every winner on a step before the one that it lost.
// A sure gap in a later step still decides, but more trials could reverse the result.
func (k *ranking) challenger(winners []*contender) challenge {
	for _, loser := range k.contenders {
		if loser.beatenBy == nil {
			continue
		}
		for _, s := range k.steps[:loser.beatenAt] {
			safe := func(winner *contender) bool { return !k.mayBeAhead(loser, winner, s.path) }
			if s.term == nil && !slices.ContainsFunc(winners, safe) {
				return challenge{loser, s.path}
			}
		}
	}
	return challenge{}
}

// mayBeAhead passes over a gap that is slight both in ratio and in size.
// It heeds a flood of stale answers, which is too much to pass over even if it was one episode.
func (k *ranking) mayBeAhead(a, b *contender, path metric.Path) bool {
	const floodShare, floodRatio = 0.05, 3
	c := k.contrast(a, b, path)
	flood := path == "stale" && c.b-c.a > floodShare*float64(b.Metrics.Requests) && c.b > floodRatio*c.a
	slight := c.b < 1.5*c.a && c.b-c.a < smallInFloors*c.gauge.floor
	return flood || c.mayBeAhead() && !slight
}

func (k *ranking) alike(a, b *contender) bool {
	differ := func(s step) bool { return !k.contrast(a, b, s.path).alike() }
	return a.gravity() == b.gravity() && !slices.ContainsFunc(k.steps, differ)
}

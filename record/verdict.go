package record

import (
	"cmp"
	"math"
	"slices"
)

// Verdict names the best strategy.
type Verdict struct {
	// Winners has one name, several if there is no clear difference between
	// them, and none if the run is inconclusive or has one strategy.
	Winners []string `json:"winners"`
	// DecidedBy is the metric, or "slo", that put out the last loser.
	DecidedBy string `json:"decided_by"`
	Sentence  string `json:"sentence"`
}

// criterion keeps the strategies that are level with the best on one metric.
type criterion struct {
	metric string
	sign   Number // +1 if lower is better
	// A difference within either tolerance is a tie.
	relative, absolute Number
}

const bySLO = "slo"

// Low database load comes late in the ranking, because refusing every request achieves it.
var (
	byWrong   = criterion{"wrong", +1, 0, 0}
	bySuccess = criterion{"success_ratio", -1, 0, 0.001}
	byDemand  = criterion{"db_peak_qps", +1, 0.2, 30} // three loads in one bucket
	byLatency = criterion{"p99_ms", +1, 0.2, 5}
)

// Ranking says in words how a verdict is reached.
const Ranking = "Strategies are ranked by fewest wrong answers, then the SLO, success, peak database demand and p99. " +
	"A tie is 0.1 points of success, 20% or 30/s of demand, 20% or 5 ms of p99, or any overlap between repeats."

func (r *Run) verdict(s *Summary) Verdict {
	if !s.Valid {
		return Verdict{Winners: []string{}, Sentence: inconclusive(s)}
	}
	if len(s.Strategies) == 1 {
		return Verdict{Winners: []string{}, Sentence: r.alone(s.Strategies[0])}
	}

	v := Verdict{}
	field := s.Strategies
	var runnerUp Standing
	narrow := func(reason string, survivors []Standing) {
		if len(survivors) == 0 || len(survivors) == len(field) {
			return
		}
		losers := slices.DeleteFunc(slices.Clone(field), func(s Standing) bool {
			return slices.ContainsFunc(survivors, func(other Standing) bool { return other.Name == s.Name })
		})
		v.DecidedBy, runnerUp, field = reason, criterionFor(reason).best(losers), survivors
	}
	narrow(byWrong.metric, byWrong.level(field))
	narrow(bySLO, r.SLO.level(field))
	for _, c := range []criterion{bySuccess, byDemand, byLatency} {
		narrow(c.metric, c.level(field))
	}

	for _, winner := range field {
		v.Winners = append(v.Winners, winner.Name)
	}
	v.Sentence = r.sentence(s.Strategies, field, runnerUp, v.DecidedBy)
	return v
}

func criterionFor(reason string) criterion {
	for _, c := range []criterion{byWrong, byDemand, byLatency} {
		if c.metric == reason {
			return c
		}
	}
	return bySuccess
}

func (c criterion) score(s Standing) Number { return c.sign * s.Metrics.number(c.metric) }

func (c criterion) best(field []Standing) Standing {
	return slices.MinFunc(field, func(a, b Standing) int { return cmp.Compare(c.score(a), c.score(b)) })
}

func (c criterion) level(field []Standing) []Standing {
	best := c.best(field)
	return slices.DeleteFunc(slices.Clone(field), func(s Standing) bool { return c.differ(best, s) })
}

// differ says whether two strategies are clearly apart.
func (c criterion) differ(a, b Standing) bool {
	x, y := a.Metrics.number(c.metric), b.Metrics.number(c.metric)
	if gap := Number(math.Abs(float64(x - y))); gap <= c.absolute || gap <= c.relative*min(x, y) {
		return false
	}
	aLow, aHigh := a.Bounds(c.metric)
	bLow, bHigh := b.Bounds(c.metric)
	return aHigh < bLow || bHigh < aLow
}

// level keeps those that meet the SLO, and those whose repeats overlap one of
// them where they miss it: chance alone may have put them on the wrong side.
func (slo SLO) level(field []Standing) []Standing {
	misses := func(s Standing) bool { return !slo.metBy(s.Metrics) }
	meeting := slices.DeleteFunc(slices.Clone(field), misses)
	return slices.DeleteFunc(slices.Clone(field), func(s Standing) bool {
		return misses(s) && !slices.ContainsFunc(meeting, func(other Standing) bool {
			apart := func(metric string) bool { return criterion{metric: metric}.differ(s, other) }
			onSuccess := s.Metrics.SuccessRatio < Number(slo.Success) && apart(bySuccess.metric)
			onLatency := slo.P99 > 0 && s.Metrics.P99 > milliseconds(slo.P99) && apart(byLatency.metric)
			return !onSuccess && !onLatency
		})
	})
}

// Bounds gives a metric's interval, or its range, or its one value twice.
func (s Standing) Bounds(metric string) (low, high Number) {
	if spread, ok := s.Spread[metric]; ok {
		return spread.Bounds()
	}
	return s.Metrics.number(metric), s.Metrics.number(metric)
}

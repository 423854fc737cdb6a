package record

import (
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/message"
)

// What a limit can find.
const (
	EdgeFound      = "found"      // between Holds and Fails
	EdgeBeyond     = "beyond"     // the goal is met at both ends of the range
	EdgeNowhere    = "nowhere"    // it is met at neither
	EdgeOfLab      = "lab"        // it is met up to Holds, and the lab could not judge what comes next
	EdgeUnclear    = "unclear"    // the ends of the range cannot be judged, or cannot be told apart
	EdgeUnreached  = "unreached"  // the setting changes nothing for this strategy
	EdgeUnfinished = "unfinished" // the search was interrupted
)

// Edge is where a strategy stops meeting the goal of a limit.
type Edge struct {
	Strategy string `json:"strategy"`
	Finding  string `json:"finding"`
	// Holds is the last value up to which every probe met the goal, and Fails the first from which none did.
	// If the trials at those two differ by no more than noise, they are the nearest values that can be told apart.
	Holds  *Value `json:"holds"`
	Fails  *Value `json:"fails"`
	Clause string `json:"clause"`

	// From is the end of the range at which it holds.
	From Value `json:"-"`
	// Next is what an unfinished search should play, best first.
	Next []Gap `json:"-"`

	said Message // the Clause
}

// Gap asks for a probe between two values or, if they are the same, at that value.
type Gap struct{ From, To Value }

// maxProbes ends the narrowing of one strategy's edge. Its ends are checked all the same.
const maxProbes = 24

// Edge follows from the probes alone, so a search that resumes goes on where it stopped.
func (s *Search) Edge(strategy string) Edge {
	e, axis := Edge{Strategy: strategy}, s.Axes[0]
	rungs, probes := s.ladder(strategy)
	for _, end := range axis.Values {
		if !slices.ContainsFunc(rungs, func(r rung) bool { return r.Number == end.Number }) {
			e.Next = append(e.Next, Gap{end, end})
		}
	}
	switch {
	case slices.Contains(axis.Unreached, strategy):
		e.Next = nil
		e.conclude(EdgeUnreached, message.New("search.unreached", "strategy", strategy))
		return e
	case len(e.Next) > 0:
	case !rungs[0].holds() && !rungs[len(rungs)-1].holds():
		s.withNoGoodEnd(&e, rungs[0], rungs[len(rungs)-1])
	default:
		s.fromGoodEnd(&e, rungs)
	}
	if probes >= maxProbes {
		e.Next = slices.DeleteFunc(e.Next, func(g Gap) bool { return g.From.Number != g.To.Number })
	}
	if len(e.Next) > 0 {
		e.Holds, e.Fails = nil, nil
		e.conclude(EdgeUnfinished, message.New("search.unfinished", "strategy", strategy))
	}
	return e
}

func (e *Edge) conclude(finding string, sentences ...Message) {
	e.Finding, e.said = finding, message.Sentences(sentences...)
	e.Clause = e.said.String()
}

func (e *Edge) check(rungs ...rung) {
	for _, r := range rungs {
		if !r.checked() {
			e.Next = append(e.Next, Gap{r.Value, r.Value})
		}
	}
}

// goalVerbs are what a strategy does, or does not do, at a value.
func (s *Search) goalVerbs() (meets, misses Message) {
	if s.Goal == GoalSLO {
		return message.New("search.slo.meets"), message.New("search.slo.misses")
	}
	return message.New("search.recovery.meets"), message.New("search.recovery.misses")
}

// span writes one value, or an interval, with its unit.
func (s *Search) span(rungs ...rung) Message {
	slices.SortFunc(rungs, byValue)
	var texts []string
	for _, r := range rungs {
		texts = append(texts, r.Text)
	}
	values := strings.Join(texts, "–")
	if s.Axes[0].Unit == "requests/s" {
		return message.New("search.requests_a_second", "n", values)
	}
	return message.Literal(strings.TrimSpace(values + " " + s.Axes[0].Unit))
}

func (s *Search) withNoGoodEnd(e *Edge, low, high rung) {
	meets, misses := s.goalVerbs()
	e.check(low, high)
	if low.fails() && high.fails() {
		e.conclude(EdgeNowhere, message.New("search.nowhere",
			"strategy", e.Strategy, "misses", misses, "low", low.Text, "high", s.span(high)))
		return
	}
	describe := func(end rung) Message {
		switch {
		case end.unjudged():
			return message.New("search.end.unjudged", "strategy", e.Strategy, "value", s.span(end), "cause", end.flaws[0])
		case end.fails():
			return message.New("search.end.misses", "strategy", e.Strategy, "misses", misses, "value", s.span(end))
		}
		return message.New("search.end.sometimes", "strategy", e.Strategy, "meets", meets, "value", s.span(end))
	}
	e.conclude(EdgeUnclear, describe(low), describe(high))
}

func (s *Search) fromGoodEnd(e *Edge, rungs []rung) {
	meets, _ := s.goalVerbs()
	low, high := rungs[0], rungs[len(rungs)-1]
	if !low.holds() {
		slices.Reverse(rungs)
	}
	doubtful := slices.IndexFunc(rungs, func(r rung) bool { return !r.holds() })
	if doubtful < 0 {
		e.check(low, high)
		e.conclude(EdgeBeyond, message.New("search.beyond",
			"strategy", e.Strategy, "meets", meets, "low", low.Text, "high", s.span(high)))
		return
	}
	// Near a cliff, chance decides. The interval takes in every value that went both ways.
	lost := len(rungs)
	for lost > doubtful && rungs[lost-1].met == 0 {
		lost--
	}
	good := rungs[doubtful-1]
	e.From, e.Holds = rungs[0].Value, &good.Value
	s.narrow(e, good, rungs[doubtful])
	if lost == len(rungs) {
		e.check(good)
		sometimes := message.New("search.sometimes_beyond", "meets", meets, "value", s.span(rungs[lost-1]))
		e.conclude(EdgeBeyond, s.reach(e, good), sometimes)
		return
	}
	bad := rungs[lost]
	if lost > doubtful {
		s.narrow(e, rungs[lost-1], bad)
	}
	e.check(good)
	// If the lab could judge a value further on, what spoiled this one may have passed.
	failing := slices.DeleteFunc(slices.Clone(rungs[lost:]), rung.unjudged)
	if len(failing) > 0 {
		e.check(bad)
	}
	if bad.unjudged() {
		s.concludeAtLab(e, good, bad, failing)
	} else {
		s.concludeBetween(e, rungs[:doubtful], failing)
	}
}

// reach says how far a strategy meets the goal: to one value, or to somewhere in an interval.
func (s *Search) reach(e *Edge, rungs ...rung) Message {
	meets, _ := s.goalVerbs()
	if e.From.Number == s.Axes[0].Values[0].Number {
		return message.New("search.up_to", "strategy", e.Strategy, "meets", meets, "span", s.span(rungs...))
	}
	return message.New("search.down_to", "strategy", e.Strategy, "meets", meets, "span", s.span(rungs...))
}

func (s *Search) concludeAtLab(e *Edge, good, unjudged rung, failing []rung) {
	said := []Message{s.reach(e, good), message.New("search.lab", "value", unjudged.Text, "cause", unjudged.flaws[0])}
	if len(failing) > 0 {
		_, misses := s.goalVerbs()
		e.Fails = &failing[0].Value
		said = append(said, message.New("search.lab.misses", "misses", misses, "value", failing[0].Text))
	}
	e.conclude(EdgeOfLab, said...)
}

// concludeBetween is given the values on each side of the edge, in order from the good end of the range.
func (s *Search) concludeBetween(e *Edge, holding, failing []rung) {
	last, first := holding[len(holding)-1], failing[0]
	ends, told := s.nearestApart(holding, failing)
	if !told {
		e.Holds = nil
		e.conclude(EdgeUnclear, message.New("search.all_noise", "strategy", e.Strategy))
		return
	}
	good, bad := ends.good, ends.bad
	e.Holds, e.Fails = &good.Value, &bad.Value
	said := []Message{s.reach(e, good, bad)}
	if good.Number != last.Number || bad.Number != first.Number {
		said = append(said, message.New("search.noise", "holds", last.Text, "fails", first.Text))
	} else if good.probes() < 2 || bad.probes() < 2 {
		said = append(said, message.New("search.unchecked"))
	}
	said = append(said, message.New("search.rely_on", "value", s.span(good)))
	if bad.undecided {
		said = append(said, message.New("search.too_soon", "value", bad.Text))
	} else if bad.shedding == bad.missed {
		said = append(said, message.New("search.sheds", "value", bad.Text))
	}
	e.conclude(EdgeFound, said...)
}

// size is what a gap's width is a share of: its upper end or, for a hit ratio, the misses at its lower end.
func (a Axis) size(one, other Value) Number {
	low, high := min(one.Number, other.Number), max(one.Number, other.Number)
	switch {
	case !strings.HasSuffix(a.Path, ".hit_ratio"):
		return high
	case strings.HasSuffix(a.Values[0].Text, "%") || strings.HasSuffix(a.Values[1].Text, "%"):
		return 100 - low
	}
	return 1 - low
}

// narrow asks for a probe between two neighbours, unless they are close enough,
// or the setting has no value between them.
func (s *Search) narrow(e *Edge, a, b rung) {
	const dust = 1 + 1e-9
	axis, precision := s.Axes[0], Number(s.Precision)
	low, high := min(a.Number, b.Number), max(a.Number, b.Number)
	gap, whole := high-low, axis.Values[1].Number-axis.Values[0].Number
	// An edge at zero would never be near enough, as a share of itself.
	atZero := low <= 0 && gap <= whole*precision*precision
	if gap > precision*axis.size(a.Value, b.Value)*dust && gap > axis.Step*dust && !atZero {
		e.Next = append(e.Next, Gap{a.Value, b.Value})
	}
}

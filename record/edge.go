package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// What a limit can find.
const (
	EdgeFound      = "found"      // between Holds and Fails
	EdgeBeyond     = "beyond"     // the goal is met at both ends of the range
	EdgeNowhere    = "nowhere"    // it is met at neither
	EdgeOfLab      = "lab"        // it is met up to Holds, and the lab could not judge what comes next
	EdgeUnclear    = "unclear"    // the ends of the range disagree with themselves, or could not be judged
	EdgeUnreached  = "unreached"  // the setting changes nothing for this strategy
	EdgeUnfinished = "unfinished" // the search was interrupted
)

// Edge is where a strategy stops meeting the goal of a limit.
type Edge struct {
	Strategy string `json:"strategy"`
	Finding  string `json:"finding"`
	// Holds is the last value up to which every probe met the goal, and Fails the first from which none did.
	Holds  *Value `json:"holds"`
	Fails  *Value `json:"fails"`
	Clause string `json:"clause"`

	// From is the end of the range at which it holds.
	From Value `json:"-"`
	// Next is what an unfinished search should play, best first.
	Next []Gap `json:"-"`
}

// Gap asks for a probe between two values or, if they are the same, at that value.
type Gap struct{ From, To Value }

// maxProbes ends the narrowing of one strategy's edge. Its ends are checked all the same.
const maxProbes = 24

// rung is what the probes at one value found.
type rung struct {
	Value
	met, missed int
	flaws       []Flaw // of the probes that could not be judged
	undecided   bool   // a probe that missed was still recovering when its run ended
}

func (r rung) probes() int    { return r.met + r.missed }
func (r rung) holds() bool    { return r.met > 0 && r.missed == 0 }
func (r rung) fails() bool    { return r.missed > 0 && r.met == 0 }
func (r rung) unjudged() bool { return r.probes() == 0 }

// checked gives up on a value that the lab has twice been unable to judge.
func (r rung) checked() bool { return r.probes() >= 2 || len(r.flaws) >= 2 }

// Meets says whether a reading meets the goal of a limit.
func (s *Search) Meets(r Reading) bool {
	if s.Goal == GoalSLO {
		return r.MeetsSLO != nil && *r.MeetsSLO
	}
	return r.Metrics.Recovery.survived()
}

// ladder gathers a strategy's probes by value, lowest first.
func (s *Search) ladder(strategy string) (rungs []rung, probes int) {
	for _, probe := range s.Probes {
		standing, played := probe.Standing(strategy)
		if !played {
			continue
		}
		probes++
		i, found := slices.BinarySearchFunc(rungs, probe.Values[0].Number, func(r rung, n Number) int { return cmp.Compare(r.Number, n) })
		if !found {
			rungs = slices.Insert(rungs, i, rung{Value: probe.Values[0]})
		}
		switch reading := probe.reading(standing); {
		case !reading.Valid:
			rungs[i].flaws = append(rungs[i].flaws, reading.Flaws[0])
		case s.Meets(reading):
			rungs[i].met++
		default:
			rungs[i].missed++
			rungs[i].undecided = rungs[i].undecided || s.Goal == GoalRecovery && reading.Metrics.Recovery != Collapsed
		}
	}
	return rungs, probes
}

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
		return e.conclude(EdgeUnreached, "is not changed by this setting")
	case len(e.Next) > 0:
	case !rungs[0].holds() && !rungs[len(rungs)-1].holds():
		e = s.withNoGoodEnd(e, rungs[0], rungs[len(rungs)-1])
	default:
		e = s.fromGoodEnd(e, rungs)
	}
	if probes >= maxProbes {
		e.Next = slices.DeleteFunc(e.Next, func(g Gap) bool { return g.From.Number != g.To.Number })
	}
	if len(e.Next) > 0 {
		e.Holds, e.Fails = nil, nil
		return e.conclude(EdgeUnfinished, "has not been searched to the end")
	}
	return e
}

func (e Edge) conclude(finding, format string, args ...any) Edge {
	e.Finding, e.Clause = finding, e.Strategy+" "+fmt.Sprintf(format, args...)
	return e
}

func (e *Edge) check(rungs ...rung) {
	for _, r := range rungs {
		if !r.checked() {
			e.Next = append(e.Next, Gap{r.Value, r.Value})
		}
	}
}

func (s *Search) verbs() (meets, misses string) {
	if s.Goal == GoalSLO {
		return "meets the SLO", "misses the SLO"
	}
	return "recovers", "does not recover within the run"
}

// span writes values in the order of their size, and their unit once.
func (s *Search) span(separator string, rungs ...rung) string {
	slices.SortFunc(rungs, func(a, b rung) int { return cmp.Compare(a.Number, b.Number) })
	var texts []string
	for _, r := range rungs {
		texts = append(texts, r.Text)
	}
	return strings.TrimSpace(strings.Join(texts, separator) + " " + s.Axes[0].Unit)
}

func (s *Search) withNoGoodEnd(e Edge, low, high rung) Edge {
	meets, misses := s.verbs()
	if e.check(low, high); low.fails() && high.fails() {
		return e.conclude(EdgeNowhere, "%s at either end of the range, %s", misses, s.span(" or ", low, high))
	}
	var parts []string
	for _, end := range []rung{low, high} {
		switch {
		case end.unjudged():
			parts = append(parts, fmt.Sprintf("could not be judged at %s, since %s", s.span("", end), end.flaws[0].Cause))
		case end.fails():
			parts = append(parts, misses+" at "+s.span("", end))
		default:
			parts = append(parts, meets+" only sometimes at "+s.span("", end))
		}
	}
	return e.conclude(EdgeUnclear, "%s", strings.Join(parts, ", and "))
}

func (s *Search) fromGoodEnd(e Edge, rungs []rung) Edge {
	meets, misses := s.verbs()
	towards := "up to"
	if !rungs[0].holds() {
		slices.Reverse(rungs)
		towards = "down to"
	}
	doubtful := slices.IndexFunc(rungs, func(r rung) bool { return !r.holds() })
	if doubtful < 0 {
		e.check(rungs[0], rungs[len(rungs)-1])
		return e.conclude(EdgeBeyond, "%s at both %s, so any edge is outside that range", meets, s.span(" and ", rungs[0], rungs[len(rungs)-1]))
	}
	// Near a cliff, chance decides. The interval takes in every value that went both ways.
	lost := len(rungs)
	for lost > doubtful && rungs[lost-1].met == 0 {
		lost--
	}
	good := rungs[doubtful-1]
	e.From, e.Holds = rungs[0].Value, &good.Value
	s.narrow(&e, good, rungs[doubtful])
	if lost == len(rungs) {
		e.check(good)
		return e.conclude(EdgeBeyond, "%s %s %s, and sometimes even at %s, so the interval ends outside the range", meets, towards, s.span("", good), s.span("", rungs[lost-1]))
	}
	bad := rungs[lost]
	if lost > doubtful {
		s.narrow(&e, rungs[lost-1], bad)
	}
	// If the lab could judge a value further on, what spoiled this one may have passed.
	if e.check(good); slices.ContainsFunc(rungs[lost:], rung.fails) {
		e.check(bad)
	}
	if !bad.unjudged() {
		e = e.conclude(EdgeFound, "%s %s %s", meets, towards, s.span("–", good, bad))
		e.Fails = &bad.Value
		if good.probes() < 2 || bad.probes() < 2 {
			e.Clause += ", though the lab could not judge the check of an end"
		}
		if bad.undecided {
			e.Clause += fmt.Sprintf(", and at %s the run ended too soon to say that it never does", bad.Text)
		}
		return e
	}
	e = e.conclude(EdgeOfLab, "%s %s %s at least, where the edge is the lab's own: at %s, %s", meets, towards, s.span("", good), bad.Text, bad.flaws[0].Cause)
	if i := slices.IndexFunc(rungs[lost:], rung.fails); i >= 0 {
		e.Fails = &rungs[lost+i].Value
		e.Clause += fmt.Sprintf(", and at %s it %s", e.Fails.Text, misses)
	}
	return e
}

// narrow asks for a probe between two neighbours, unless they are close enough, or the setting has no value between them.
func (s *Search) narrow(e *Edge, a, b rung) {
	low, high := min(a.Number, b.Number), max(a.Number, b.Number)
	whole := s.Axes[0].Values[1].Number - s.Axes[0].Values[0].Number
	// An edge at zero would never be near enough, as a share of itself.
	if gap := high - low; gap > Number(s.Precision)*high*(1+1e-9) && gap > s.Axes[0].Step*(1+1e-9) && (low > 0 || gap > whole*Number(s.Precision*s.Precision)) {
		e.Next = append(e.Next, Gap{a.Value, b.Value})
	}
}

package report

import (
	"slices"
	"strings"

	"github.com/cachelab/cachelab/record"
)

// cautions are what a reader must know before trusting the main table.
func cautions(run *record.Run, summary *record.Summary) []string {
	all := []string{unevenFaults(run)}
	for _, s := range summary.Strategies {
		if !s.Strategy.SeesDemand() {
			all = append(all, "A dash is unknown, not zero: of "+s.Name+", the lab sees only its answers and the statements that PostgreSQL completed.")
		}
		if s.Own && !slices.ContainsFunc(summary.Expect, func(e record.Expectation) bool { return strings.Contains(e.Line, s.Name) }) {
			all = append(all, "Nothing is required of "+s.Name+", so it cannot fail this run. Give the scenario an slo, or an expect line.")
		}
		if s.Metrics.Unchecked > 0 && s.Writes.Requests > 0 {
			all = append(all, "With writes in the traffic, a strategy whose answers are unchecked is not ranked.")
		}
		if trial, ok := s.Typical(); ok {
			if all = append(all, trial.Cautions...); trial.Trial.PeakFollowsStall() {
				all = append(all, "The peak demand of "+s.Name+" came as the lab caught up after a brief stall, and may be too high. Add --repeats 3.")
			}
		}
	}
	return slices.DeleteFunc(all, func(caution string) bool { return caution == "" })
}

// unevenFaults warns of a ranking among strategies that have different lists of faults.
func unevenFaults(run *record.Run) string {
	lists := map[string]bool{}
	for _, s := range run.Strategies {
		if !s.Control {
			lists[strings.Join(slices.DeleteFunc(slices.Clone(s.Changes), func(c string) bool { return !strings.HasPrefix(c, "faults=") }), "")] = true
		}
	}
	if len(lists) < 2 {
		return ""
	}
	return "The ranked strategies have different lists of faults. If those are not equally hard, mark the odd ones control: true."
}

// buildStatus leads a report on the user's own, whose reader wants to know first whether the build is red.
func buildStatus(summary *record.Summary) string {
	var missed []string
	for _, e := range summary.Expect {
		if e.Status == record.Missed {
			missed = append(missed, e.Line)
		}
	}
	switch {
	case !summary.Valid || !slices.ContainsFunc(summary.Strategies, func(s record.Standing) bool { return s.Own }):
		return ""
	case len(missed) > 0:
		return "FAILED. These did not hold: " + strings.Join(missed, "; ")
	case slices.ContainsFunc(summary.Expect, func(e record.Expectation) bool { return e.Status == record.Held }):
		return "PASSED. All that was required held."
	}
	return ""
}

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
		if s.Metrics.Unchecked > 0 && s.Writes.Requests > 0 {
			all = append(all, "With writes in the traffic, a strategy whose answers are unchecked is not ranked.")
		}
		if trial, ok := s.Typical(); ok {
			all = append(all, trial.Cautions...)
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

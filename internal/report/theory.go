package report

import "github.com/cachelab/cachelab/record"

func theory(summary *record.Summary) table {
	t := table{
		Title: "Against theory", Words: 3, Header: []string{"strategy", "metric", "theory says", "predicted", "measured"},
		Note: "Each prediction follows from the settings, and is given only where they meet its assumptions.",
	}
	for _, s := range summary.Strategies {
		for _, check := range s.Theory {
			t.add(s.Name, check.Metric, check.Law, figureText(check.Metric, check.Predicted), figureText(check.Metric, check.Measured))
		}
	}
	return t
}

package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

var findings = map[string]string{
	record.ChangeSame: "no change", record.ChangeNoise: "within the noise", record.ChangeUntold: "noise unknown",
	record.ChangeHigher: "HIGHER", record.ChangeLower: "LOWER", record.ChangeUnknown: human.NotKnown,
}

// Comparison prints two runs side by side.
func (t Terminal) Comparison(c *record.Comparison) {
	t.println(bold, "A: "+c.A)
	t.println(bold, "B: "+c.B)
	for _, table := range comparisonTables(c) {
		t.println("", "")
		t.table(table)
	}
	t.println("", "")
	t.println(bold, t.Language.Say(c.Sentence))
}

// comparisonTables leave out a figure that is zero or unknown in both.
func comparisonTables(c *record.Comparison) []table {
	settings := table{Words: 3, Header: []string{"differs in", "A", "B"}}
	for _, d := range c.Differences {
		// A strategy that only one has is named once, below.
		if steps := strings.Split(d.Path, "."); len(steps) < 2 || steps[0] != "strategies" || !slices.Contains(slices.Concat(c.OnlyA, c.OnlyB), steps[1]) {
			settings.add(d.Path, cmp.Or(d.A, "unset"), cmp.Or(d.B, "unset"))
		}
	}
	if len(c.OnlyA)+len(c.OnlyB) > 0 {
		settings.add("strategies that the other lacks", cmp.Or(strings.Join(c.OnlyA, ", "), "none"), cmp.Or(strings.Join(c.OnlyB, ", "), "none"))
	}
	figures := table{Words: 2, Header: []string{"strategy", "metric", "A", "B", "change", "finding"}}
	for _, change := range c.Changes {
		if change.A.High > 0 || change.B.High > 0 {
			figures.add(change.Strategy, change.Metric, sampleText(change.Metric, change.A), sampleText(change.Metric, change.B), changeText(change), findings[change.Finding])
		}
	}
	return withRows(settings, figures)
}

func isRatio(metric string) bool { return strings.HasSuffix(metric, "_ratio") }

func figureText(metric string, n record.Number) string {
	if isRatio(metric) {
		return human.Percent(n)
	}
	return within(n)
}

func sampleText(metric string, s record.Sample) string {
	text, low, high := figureText(metric, s.Median), figureText(metric, s.Low), figureText(metric, s.High)
	if low != high {
		text += " (" + low + " to " + high + ")"
	}
	return text
}

func changeText(c record.Change) string {
	a, b, sign := c.A.Median, c.B.Median, "+"
	if b < a {
		sign = "-"
	}
	switch size := math.Abs(float64(b - a)); {
	case !a.Finite() || !b.Finite():
		return human.NotKnown
	case size == 0:
		return "0"
	case isRatio(c.Metric):
		return sign + human.Number(100*size) + " points"
	case a == 0:
		return sign + human.Number(size)
	default:
		return sign + human.Number(100*size/float64(a)) + "%"
	}
}

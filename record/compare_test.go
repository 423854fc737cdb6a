package record

import (
	"slices"
	"strings"
	"testing"
)

func TestAChangeMustExceedBothTheToleranceAndTheNoise(t *testing.T) {
	for _, tc := range []struct {
		a, b          []second
		finding, says string
	}{
		{demands(1000), demands(1040), ChangeSame, "more than 5%"},
		{demands(1000), demands(3000), ChangeUntold, "--repeats 3"},
		{demands(900, 1000), demands(3000, 3100, 3200), ChangeUntold, "--repeats 3"},
		{demands(900, 1000, 2900), demands(2800, 3000, 3100), ChangeNoise, "No figure changed"},
		{demands(900, 1000, 1100), demands(2800, 3000, 3100), ChangeHigher, "one time in ten"},
		{demands(2800, 3000, 3100, 3200), demands(900, 1000, 1100, 1200), ChangeLower, "more than the noise: 3."},
		{demands(1000, 1000, 1000), demands(1190, 1190, 1190), ChangeHigher, "more than the noise"},
		{demands(1000, 1000, 1000), demands(1010, 1010, 1010), ChangeSame, "No figure"},
	} {
		c := Compare(runOf(tc.a).Summarize(), runOf(tc.b, tc.b).Summarize(), "a", "b", nil)
		change := c.Changes[slices.IndexFunc(c.Changes, func(c Change) bool { return c.Metric == "db_peak_qps" })]
		if change.Finding != tc.finding || !strings.Contains(c.Sentence, tc.says) || !slices.Equal(c.OnlyB, []string{"b"}) {
			t.Errorf("want %s, got %+v: %s", tc.finding, change, c.Sentence)
		}
	}
}

func TestRunsAtTwoScalesAreComparedAtFullSize(t *testing.T) {
	small := runOf(demands(100))
	small.Scale, small.Strategies[0].Capacity = &Scale{Factor: 0.1}, 50
	if c := Compare(small.Summarize(), runOf(demands(1000)).Summarize(), "a", "b", nil); !strings.HasPrefix(c.Sentence, "No figure changed") {
		t.Errorf("%s: %+v", c.Sentence, c.Changes)
	}
}

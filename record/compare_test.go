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
		{demands(1000), demands(1100), Same, "tolerance for a tie"},
		{demands(1000), demands(3000), Untold, "--repeats 3"},
		{demands(900, 1000), demands(3000, 3100, 3200), Untold, "--repeats 3"},
		{demands(900, 1000, 2900), demands(2800, 3000, 3100), Noise, "No figure changed by more than the noise"},
		{demands(900, 1000, 1100), demands(2800, 3000, 3100), Higher, "one time in ten"},
		{demands(2800, 3000, 3100, 3200), demands(900, 1000, 1100, 1200), Lower, "more than the noise: 3."},
		{demands(1000, 1000, 1000), demands(1010, 1010, 1010), Same, "No figure"},
	} {
		c := Compare(runOf(tc.a).Summarize(), runOf(tc.b, tc.b).Summarize(), "a", "b", nil)
		change := c.Changes[slices.IndexFunc(c.Changes, func(c Change) bool { return c.Metric == "db_peak_qps" })]
		if change.Finding != tc.finding || !strings.Contains(c.Sentence, tc.says) || !slices.Equal(c.OnlyB, []string{"b"}) {
			t.Errorf("want %s, got %+v: %s", tc.finding, change, c.Sentence)
		}
	}
}

package harness_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/cachelab/cachelab/internal/labtest"
)

func TestSmallerScalesAgreeWithTheFullSize(t *testing.T) {
	labtest.In(t, labtest.Long)
	text := string(must(os.ReadFile("../examples/scales.yaml"))(t))
	full := holds(t, text)
	if !slices.Equal(full.Verdict.Winners, []string{"guarded"}) {
		t.Fatal("at full size:", full.Verdict.Sentence)
	}
	for _, scale := range []string{"1/4", "1/16"} {
		small := holds(t, text+"scale: "+scale)
		if !slices.Equal(small.Verdict.Winners, full.Verdict.Winners) {
			t.Errorf("at %s: %s", scale, small.Verdict.Sentence)
		}
		for i, strategy := range small.Strategies {
			got, want := strategy.Metrics.SuccessRatio, full.Strategies[i].Metrics.SuccessRatio
			if math.Abs(float64(got-want)) > 0.05 {
				t.Errorf("at %s, %s answered %v, and %v at full size", scale, strategy.Name, got, want)
			}
		}
	}
}

package fleet

import (
	"slices"
	"testing"
)

func TestKeyLoadsFollowsTheBusiestKey(t *testing.T) {
	var levels []int64
	k := keyLoads{report: func(most int64) { levels = append(levels, most) }}
	a1, a2, b1, b2, b3 := k.begin(1), k.begin(1), k.begin(2), k.begin(2), k.begin(2)
	for _, end := range []func(){b1, b2, b3, a1, a2} {
		end()
	}
	if !slices.Equal(levels, []int64{1, 2, 3, 2, 1, 0}) || len(k.byID) > 0 {
		t.Errorf("levels %v, keys %v", levels, k.byID)
	}
}

package human

import (
	"math"
	"testing"
)

func TestFigures(t *testing.T) {
	for _, tc := range [][2]string{
		{Percent(0.99999), "99.99%"}, {Percent(1.0), "100%"}, {Percent(0.00001), "<0.1%"}, {Percent(0.2774), "27.7%"},
		{Number(12345.6), "12,346"}, {Number(1.26), "1.3"}, {Number(math.Inf(1)), "never"}, {Number(math.NaN()), "–"},
	} {
		if tc[0] != tc[1] {
			t.Errorf("got %s, want %s", tc[0], tc[1])
		}
	}
}

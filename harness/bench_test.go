package harness

import "testing"

func TestHighestRateClosesInFromAnyGuess(t *testing.T) {
	for _, limit := range []float64{0, 700, 12_345, 99_999, 400_000, 5e6} {
		for _, guess := range []float64{lowestRate, 40_000, topRate} {
			probes := 0
			got, _ := highestRate(guess, func(rate float64) (bool, error) { probes++; return rate <= limit, nil })
			if want := min(limit, topRate); got > want || got < 0.9*want || probes > 24 {
				t.Errorf("with a limit of %v, from %v: %v after %d probes", limit, guess, got, probes)
			}
		}
	}
}

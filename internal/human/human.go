// Package human writes figures for people, the same in tables, sentences and
// charts. NaN is a figure that is not known, and +Inf a time that never came.
package human

import (
	"math"

	"github.com/dustin/go-humanize"
)

// NotKnown stands in for a figure that is not known.
const NotKnown = "–"

// Number has thousands separators, and decimals only where it is small.
func Number[N ~float64](n N) string {
	switch size := math.Abs(float64(n)); {
	case math.IsNaN(size):
		return NotKnown
	case math.IsInf(size, 1):
		return "never"
	case size < 1:
		return decimals(n, 2)
	case size < 10:
		return decimals(n, 1)
	}
	return decimals(n, 0)
}

// Percent gives a ratio. It never rounds up to 100% or down to 0%.
func Percent[N ~float64](n N) string {
	switch {
	case math.IsNaN(float64(n)):
		return NotKnown
	case n > 0 && n < 0.001:
		return "<0.1%"
	case n > 0.99 && n < 1:
		return decimals(math.Floor(float64(n)*1e4+1e-9)/100, 2) + "%"
	}
	return decimals(100*n, 1) + "%"
}

// Bytes gives a size.
func Bytes[N ~float64](n N) string {
	if math.IsNaN(float64(n)) {
		return NotKnown
	}
	return humanize.IBytes(uint64(max(n, 0)))
}

func decimals[N ~float64](n N, places int) string {
	scale := math.Pow10(places)
	return humanize.Commaf(math.Round(float64(n)*scale) / scale)
}

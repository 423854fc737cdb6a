package record

import (
	"math"

	"github.com/dustin/go-humanize"
)

// These give figures for people, the same in tables, sentences and charts.

const notKnown = "–"

// Rounded gives a figure with thousands separators, and with decimals only where it is small.
func (n Number) Rounded() string {
	switch size := math.Abs(float64(n)); {
	case !n.Known():
		return notKnown
	case !n.Finite():
		return "never"
	case size < 1:
		return n.decimals(2)
	case size < 10:
		return n.decimals(1)
	}
	return n.decimals(0)
}

// Percent gives a ratio. It never rounds up to 100% or down to 0%.
func (n Number) Percent() string {
	switch {
	case !n.Known():
		return notKnown
	case n > 0 && n < 0.001:
		return "<0.1%"
	case n > 0.99 && n < 1:
		return (Number(math.Floor(float64(n)*1e4+1e-9)) / 100).decimals(2) + "%"
	}
	return (100 * n).decimals(1) + "%"
}

// Bytes gives a size.
func (n Number) Bytes() string {
	if !n.Finite() {
		return notKnown
	}
	return humanize.IBytes(uint64(max(n, 0)))
}

func (n Number) decimals(places int) string {
	scale := math.Pow10(places)
	return humanize.Commaf(math.Round(float64(n)*scale) / scale)
}

// exact gives enough digits to see why a comparison failed, and nothing for Unknown.
func (n Number) exact() string {
	if n.Finite() {
		return Number(math.Round(float64(n)*1e5) / 1e5).String()
	} else if n.Known() {
		return "never"
	}
	return ""
}

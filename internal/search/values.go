package search

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cachelab/cachelab/record"
)

// families gives the units that can share an axis, each as a multiple of the smallest.
var families = []map[string]float64{
	{"": 1},
	{"%": 1, "": 100},
	{"ns": 1, "us": 1e3, "µs": 1e3, "ms": 1e6, "s": 1e9, "m": 60e9, "h": 3600e9},
	{"": 1, "b": 1, "kb": 1 << 10, "mb": 1 << 20, "gb": 1 << 30},
}

var quantity = regexp.MustCompile(`^(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)? *([a-zA-Zµ%]*)$`)

func parseQuantity(text string) (n float64, unit string, ok bool) {
	parts := quantity.FindStringSubmatch(text)
	if parts == nil {
		d, err := time.ParseDuration(text) // such as 1m30s
		return d.Seconds(), "s", err == nil
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(parts[1], "_", "")+parts[2], 64)
	return n, strings.ToLower(parts[3]), err == nil
}

// measure places values on an axis, in the smallest of their units. If any is a word, none has a number.
func measure(texts []string) (values []record.Value, unit string) {
	numbers, units := make([]float64, len(texts)), make([]string, len(texts))
	numeric := true
	for i, text := range texts {
		var ok bool
		numbers[i], units[i], ok = parseQuantity(text)
		numeric = numeric && ok
		values = append(values, record.Value{Text: text, Number: record.Number(math.NaN())})
	}
	i := slices.IndexFunc(families, func(family map[string]float64) bool {
		return !slices.ContainsFunc(units, func(unit string) bool { return family[unit] == 0 })
	})
	if !numeric || i < 0 {
		return values, ""
	}
	family := families[i]
	unit = slices.MinFunc(units, func(a, b string) int { return int(math.Copysign(1, family[a]-family[b])) })
	for i := range values {
		values[i].Number = tidy(numbers[i] * family[units[i]] / family[unit])
	}
	return values, unit
}

// tidy drops the dust of binary fractions.
func tidy(n float64) record.Number { return record.Number(math.Round(n*1e9) / 1e9) }

func valueOf(n float64, unit string) record.Value {
	return record.Value{Text: tidy(n).String() + unit, Number: tidy(n)}
}

// between picks a round value near the middle of a gap, and a multiple of step.
// In a wide gap it takes the geometric middle, since an edge is wanted to within a share of itself.
func between(gap record.Gap, step float64) float64 {
	low, high := float64(min(gap.From.Number, gap.To.Number)), float64(max(gap.From.Number, gap.To.Number))
	middle := (low + high) / 2
	if low > 0 && high > 4*low {
		middle = math.Sqrt(low * high)
	}
	for power := math.Ceil(math.Log10(high)); ; power-- {
		for _, grain := range []float64{math.Pow(10, power), math.Pow(10, power) / 2} {
			if grain < step {
				return math.Round(middle/step) * step
			}
			round := math.Round(middle/grain) * grain
			if math.Abs(round-middle) <= (middle-low)/3 && math.Abs(math.Remainder(round, step)) < step/1e3 {
				return round
			}
		}
	}
}

var thousands = regexp.MustCompile(`^0\d\d\D*$`)

// splitValues cuts a list at the commas that are outside brackets and quotes.
func splitValues(list string) (texts []string, err error) {
	var depth, start int
	var quote rune
	for i, r := range list + "," {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
		case r == '"' || r == '\'':
			quote = r
		case r == '[' || r == '{':
			depth++
		case r == ']' || r == '}':
			depth--
		case r == ',' && depth == 0:
			texts, start = append(texts, strings.TrimSpace(list[start:i])), i+1
		}
	}
	switch {
	case start <= len(list):
		return nil, errors.New("a bracket or a quote is not closed")
	case slices.Contains(texts, ""):
		return nil, errors.New("a value is empty")
	case slices.ContainsFunc(texts, thousands.MatchString):
		return nil, errors.New("a comma parts two values, so write a thousand as 1000")
	}
	return texts, nil
}

package record

import (
	"slices"

	"github.com/montanaflynn/stats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Spread is how a metric varied over the valid trials.
type Spread struct {
	Min Number `json:"min"`
	Max Number `json:"max"`
	// Low and High bound the median with 95% confidence. That takes six trials;
	// with fewer they are not known.
	Low  Number `json:"ci95_low"`
	High Number `json:"ci95_high"`
}

// Bounds gives the interval if there is one, and otherwise the range.
func (s Spread) Bounds() (low, high Number) {
	if s.Low.Known() {
		return s.Low, s.High
	}
	return s.Min, s.Max
}

// sorted returns the known values of one metric.
func sorted(trials []Metrics, name string) []float64 {
	var values []float64
	for _, m := range trials {
		if n := m.number(name); n.Known() {
			values = append(values, float64(n))
		}
	}
	slices.Sort(values)
	return values
}

func medians(trials []Metrics) Metrics {
	m := unknownMetrics()
	for name, value := range m.numbers {
		if median, err := stats.Median(sorted(trials, name)); err == nil {
			*value = Number(median)
		}
	}
	var ranks []int
	for _, trial := range trials {
		if rank := slices.Index(Recoveries(), trial.Recovery); rank >= 0 {
			ranks = append(ranks, rank)
		}
	}
	if slices.Sort(ranks); len(ranks) > 0 {
		m.Recovery = Recoveries()[ranks[len(ranks)/2]] // of two middles, the worse
	}
	return m
}

func spreads(trials []Metrics) map[string]Spread {
	all := map[string]Spread{}
	for name := range new(Metrics).numbers {
		if values := sorted(trials, name); len(values) > 1 {
			all[name] = spreadOf(values)
		}
	}
	return all
}

func spreadOf(sorted []float64) Spread {
	n := len(sorted)
	spread := Spread{Number(sorted[0]), Number(sorted[n-1]), unknown, unknown}
	// Each trial falls below the true median like a fair coin, whatever their distribution.
	below := distuv.Binomial{N: float64(n), P: 0.5}
	for k := 0; below.CDF(float64(k)) <= 0.025; k++ {
		spread.Low, spread.High = Number(sorted[k]), Number(sorted[n-1-k])
	}
	return spread
}

// Bounds gives a metric's interval, or its range, or its one value twice.
func (s Standing) Bounds(metric string) (low, high Number) {
	if spread, ok := s.Spread[metric]; ok {
		return spread.Bounds()
	}
	return s.Metrics.number(metric), s.Metrics.number(metric)
}

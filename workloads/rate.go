package workloads

import (
	"math"
	"time"
)

// Rate is requests per second over time: straight lines between its points, and
// level before the first and after the last.
type Rate []Point

// Point is a corner of a Rate.
type Point struct {
	At   time.Duration `yaml:"at" range:"0s..1h"`
	Rate float64       `yaml:"rate" range:"0..1000000"`
}

// Steady is a rate that never changes.
func Steady(perSecond float64) Rate { return Rate{{Rate: perSecond}} }

// Peak is the highest rate reached.
func (r Rate) Peak() float64 {
	var peak float64
	for _, p := range r {
		peak = max(peak, p.Rate)
	}
	return peak
}

// At is the rate at one moment.
func (r Rate) At(t time.Duration) float64 {
	rate, _, _ := r.segment(t.Seconds())
	return rate
}

// segment returns the rate at second t, its slope, and the second it holds until.
func (r Rate) segment(t float64) (rate, slope, until float64) {
	for i, p := range r {
		if p.At.Seconds() <= t {
			continue
		}
		if i == 0 {
			return p.Rate, 0, p.At.Seconds()
		}
		before := r[i-1]
		slope = (p.Rate - before.Rate) / (p.At - before.At).Seconds()
		return max(0, before.Rate+slope*(t-before.At.Seconds())), slope, p.At.Seconds()
	}
	return r[len(r)-1].Rate, 0, math.Inf(1)
}

// after returns the second by which the area under the rate, counted from t,
// reaches the given number of requests, or +Inf if it never does. Steps of one
// give evenly paced arrivals and exponential steps a Poisson process, and both
// follow a ramp exactly.
func (r Rate) after(t, requests float64) float64 {
	for {
		rate, slope, until := r.segment(t)
		if math.IsInf(until, 1) {
			if rate == 0 {
				return until
			}
			return t + requests/rate
		}
		span := until - t
		area := rate*span + slope*span*span/2
		if area > requests {
			// The root of rate·x + slope·x²/2 = requests, in the form that is stable at slope 0.
			return t + 2*requests/(rate+math.Sqrt(max(0, rate*rate+2*slope*requests)))
		}
		t, requests = until, requests-area
	}
}

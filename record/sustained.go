package record

import (
	"cmp"
	"math"
)

// byChance is how many deviations the busiest of a few hundred stretches can be above their mean.
const byChance = 4

// sustained finds the stretch with the highest rate that chance cannot explain, and gives that rate for one bucket.
// A burst of hundreds stands out in a single bucket. A trickle of three a bucket is averaged over seconds,
// since its busiest bucket is luck. Each count is divided by its bucket's capacity, if those are given.
func sustained(counts, capacities []float64, deviations float64) float64 {
	countTo, roomTo := make([]float64, len(counts)+1), make([]float64, len(counts)+1)
	for i, count := range counts {
		room := 1.0
		if capacities != nil {
			room = capacities[i]
		}
		countTo[i+1], roomTo[i+1] = countTo[i]+count, roomTo[i]+room
	}
	if len(counts) == 0 {
		return 0
	}

	rate, surest := countTo[len(counts)]/roomTo[len(counts)], 0.0
	for width := 1; width < 2*len(counts); width *= 2 {
		width := min(width, len(counts))
		for start := 0; start+width <= len(counts); start++ {
			count, room := countTo[start+width]-countTo[start], roomTo[start+width]-roomTo[start]
			if atLeast := (count - deviations*math.Sqrt(count)) / room; atLeast > surest {
				rate, surest = count/room, atLeast
			}
		}
	}
	return rate
}

// sustainedDemand gives it as a rate, and as a share of capacity if that is known.
func (s Strategy) sustainedDemand(buckets []Bucket, p part, deviations float64) (perSecond, load Number) {
	demand, capacities := make([]float64, len(buckets)), make([]float64, len(buckets))
	for i, b := range buckets {
		demand[i] = s.work(b, p)
		capacities[i] = cmp.Or(b.Capacity, s.Capacity) / float64(bucketsPerSecond)
	}
	deviations *= math.Sqrt(s.grainOfWork(buckets, p))
	perSecond = Number(sustained(demand, nil, deviations)) * Number(bucketsPerSecond)
	if s.Capacity == 0 {
		return perSecond, unknown
	}
	return perSecond, Number(sustained(demand, capacities, deviations))
}

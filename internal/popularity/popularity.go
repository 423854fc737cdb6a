// Package popularity shrinks a Zipf law so that a cache of fewer rows misses and refills as the full one does.
package popularity

import "math"

// Shrunk returns the weight of the rows up to a given one, when each of so many stands for stride rows of a larger table.
//
// A plain Zipf law over fewer rows would move traffic from the hottest rows to the cold ones, which then miss more
// after a fault. So each row gets the weight of those that it stands for. The hottest are levelled off, so that
// none has a larger share than under the plain law, or one shard would carry too much.
func Shrunk(rows int64, skew, stride float64) func(upTo int64) float64 {
	hottest := harmonic(float64(rows)*stride, skew) / harmonic(float64(rows), skew)
	return func(upTo int64) float64 {
		return min(float64(upTo)*hottest, harmonic(float64(upTo)*stride, skew))
	}
}

// harmonic is close to the sum of the first n weights: the first exactly, and the others as an integral.
func harmonic(n, skew float64) float64 {
	const from = 1.5
	switch to := n + 0.5; {
	case n <= 1:
		return n
	case math.Abs(skew-1) < 1e-9:
		return 1 + math.Log(to/from)
	default:
		return 1 + (math.Pow(to, 1-skew)-math.Pow(from, 1-skew))/(1-skew)
	}
}

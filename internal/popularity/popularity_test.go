package popularity

import (
	"math"
	"testing"
)

func sums(rows int64, skew float64) []float64 {
	upTo := make([]float64, rows+1)
	for row := int64(1); row <= rows; row++ {
		upTo[row] = upTo[row-1] + math.Pow(float64(row), -skew)
	}
	return upTo
}

func TestColdRowsKeepTheirShareAndNoRowGetsHotter(t *testing.T) {
	const rows, stride = 2000, 64
	for _, skew := range []float64{0, 0.5, 0.9, 1, 1.3, 100} {
		full, plain, shrunk := sums(rows*stride, skew), sums(rows, skew), Shrunk(rows, skew, stride)
		for _, row := range []int64{100, 500, 1500} {
			got, want := 1-shrunk(row)/shrunk(rows), 1-full[row*stride]/full[rows*stride]
			if math.Abs(got-want) > 0.02*want+1e-9 {
				t.Errorf("skew %v: the rows after %d have %.4f of the reads, and %.4f at full size", skew, row, got, want)
			}
		}
		if got, most := shrunk(1)/shrunk(rows), 1/plain[rows]; got > 1.01*most {
			t.Errorf("skew %v: the hottest row has %.4f of the reads, and %.4f under the plain law", skew, got, most)
		}
	}
}

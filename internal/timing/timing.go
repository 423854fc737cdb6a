// Package timing counts durations in an HDR histogram.
package timing

import (
	"math"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
)

// Counter collects durations, to 8 µs or three digits, whichever is coarser.
// The zero value is ready to use. It is not safe for concurrent use.
type Counter struct {
	counts *hdr.PackedHistogram
}

const longest = time.Hour

// Add counts a duration n times.
func (c *Counter) Add(d time.Duration, n int64) {
	if c.counts == nil {
		c.counts = hdr.NewPacked(8, longest.Microseconds(), 3)
	}
	// The only error is a value out of range.
	_ = c.counts.RecordValues(min(max(d, 0), longest).Microseconds(), n)
}

// Pairs returns microseconds and their count, in order.
func (c *Counter) Pairs() [][2]uint32 {
	pairs := [][2]uint32{}
	if c.counts != nil {
		c.counts.ForEachBucket(func(micros, count int64) bool {
			pairs = append(pairs, [2]uint32{uint32(micros), uint32(count)})
			return true
		})
	}
	return pairs
}

// Merge adds the Pairs of another counter.
func (c *Counter) Merge(pairs [][2]uint32) {
	for _, pair := range pairs {
		c.Add(time.Duration(pair[0])*time.Microsecond, int64(pair[1]))
	}
}

// AtLeast counts the durations of d or more.
func (c *Counter) AtLeast(d time.Duration) (n int64) {
	for _, pair := range c.Pairs() {
		if int64(pair[0]) >= d.Microseconds() {
			n += int64(pair[1])
		}
	}
	return n
}

// Percentile is in milliseconds, by nearest rank, and NaN of nothing.
func (c *Counter) Percentile(p float64) float64 { return c.PercentileWith(p, 0, 0) }

// PercentileWith also counts requests that got no answer, as taking exactly the timeout.
func (c *Counter) PercentileWith(p float64, unanswered int64, timeout time.Duration) float64 {
	rank := int64(math.Ceil(p/100*float64(c.AtLeast(0)+unanswered) - 1e-9))
	if rank == 0 {
		return math.NaN()
	}
	for _, pair := range c.Pairs() {
		if rank -= int64(pair[1]); rank <= 0 {
			return float64(pair[0]) / 1000
		}
	}
	return float64(timeout) / float64(time.Millisecond)
}

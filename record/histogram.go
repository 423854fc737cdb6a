package record

import (
	"math"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
)

// Histogram is a closed HDR histogram: pairs of microseconds and count, in order.
type Histogram [][2]uint32

// Timings collects durations, to 8 µs or three digits, whichever is coarser.
// The zero value is ready to use. It is not safe for concurrent use.
type Timings struct {
	counts *hdr.PackedHistogram
}

const longestTiming = time.Hour

// Add counts a duration n times.
func (t *Timings) Add(d time.Duration, n int64) {
	if t.counts == nil {
		t.counts = hdr.NewPacked(8, longestTiming.Microseconds(), 3)
	}
	// The only error is a value out of range.
	_ = t.counts.RecordValues(min(max(d, 0), longestTiming).Microseconds(), n)
}

// Histogram returns what has been counted.
func (t *Timings) Histogram() Histogram {
	closed := Histogram{}
	if t.counts != nil {
		t.counts.ForEachBucket(func(micros, count int64) bool {
			closed = append(closed, [2]uint32{uint32(micros), uint32(count)})
			return true
		})
	}
	return closed
}

func (t *Timings) merge(h Histogram) {
	for _, pair := range h {
		t.Add(time.Duration(pair[0])*time.Microsecond, int64(pair[1]))
	}
}

func (t *Timings) count() int64 {
	if t.counts == nil {
		return 0
	}
	return t.counts.TotalCount()
}

// percentile is in milliseconds, by nearest rank. Beside the timings it counts
// a number of requests that got no answer, as taking the whole timeout.
func (t *Timings) percentile(p float64, unanswered int64, timeout time.Duration) Number {
	rank := int64(math.Ceil(p/100*float64(t.count()+unanswered) - 1e-9))
	if rank == 0 {
		return Unknown
	}
	found := timeout
	if rank <= t.count() {
		t.counts.ForEachBucket(func(micros, count int64) bool {
			found, rank = time.Duration(micros)*time.Microsecond, rank-count
			return rank > 0
		})
	}
	return milliseconds(found)
}

func (t *Timings) atLeast(d time.Duration) (n int64) {
	for _, pair := range t.Histogram() {
		if int64(pair[0]) >= d.Microseconds() {
			n += int64(pair[1])
		}
	}
	return n
}

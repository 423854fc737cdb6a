package record

import "github.com/cachelab/cachelab/internal/timing"

// CacheWrites counts the numbered writer's writes that began in a bucket.
type CacheWrites struct {
	Acknowledged int64     `json:"acknowledged"`
	Failed       int64     `json:"failed"`
	Latency      Histogram `json:"latency"` // of the acknowledged ones
}

func (m *Metrics) addCacheWrites(buckets []Bucket) {
	var sum CacheWrites
	var latency timing.Counter
	for _, b := range buckets {
		if w := b.CacheWrites; w != nil {
			sum.Acknowledged, sum.Failed = sum.Acknowledged+w.Acknowledged, sum.Failed+w.Failed
			latency.Merge(w.Latency)
		}
	}
	if sum.Acknowledged+sum.Failed > 0 {
		m.CacheWrites, m.CacheWriteErrors, m.CacheWriteP99Millis = Number(sum.Acknowledged), Number(sum.Failed), Number(latency.Percentile(99))
	}
}

// lostBetween counts the lost writes that began in a range of buckets.
func (t *Trial) lostBetween(from, to int) (lost Number) {
	if t.LostCacheWrites == nil {
		return unknown
	}
	for _, n := range t.LostCacheWrites[min(from, len(t.LostCacheWrites)):min(to, len(t.LostCacheWrites))] {
		lost += Number(n)
	}
	return lost
}

package record

import (
	"cmp"
	"time"
)

// Where keyspaces differ in what a query costs, a count of queries says little of how full the database is.
// Demand is then taken in connection time, and given as so many queries of the steady mix, as Capacity is.

// WeighsQueries says whether demand is set against capacity in connection time, writes included.
func (s Strategy) WeighsQueries() bool { return s.MeanQueryTime > 0 && s.SeesDemand() }

// usualQuery is the time of the queries in which Capacity is given.
func (s Strategy) usualQuery() time.Duration { return cmp.Or(s.MeanQueryTime, s.QueryTime) }

// work is a bucket's demand, in the queries of Capacity.
func (s Strategy) work(b Bucket, p part) float64 {
	loads := b.loads(p)
	if !s.WeighsQueries() {
		return float64(loads.Demand)
	}
	held := cmp.Or(loads.Work, time.Duration(loads.Demand)*s.MeanQueryTime)
	if p.stream == everyStream && p.writes {
		held += b.WriteWork
	}
	return float64(held) / float64(s.MeanQueryTime)
}

func (s Strategy) workIn(buckets []Bucket) (sum Number) {
	if !s.SeesDemand() {
		return unknown
	}
	for _, b := range buckets {
		sum += Number(s.work(b, everything))
	}
	return sum
}

// grainOfWork is the weight of the query that a typical unit of work belongs to. Work that
// comes in a few heavy queries strays further by chance than the same in many light ones.
func (s Strategy) grainOfWork(buckets []Bucket, p part) float64 {
	var sum, squares float64
	add := func(held time.Duration, queries int64) {
		if queries > 0 {
			work := float64(held) / float64(s.MeanQueryTime)
			sum, squares = sum+work, squares+work*work/float64(queries)
		}
	}
	if !s.WeighsQueries() {
		return 1
	}
	for _, b := range buckets {
		if p != everything || b.Keyspaces == nil {
			add(b.loads(p).Work, b.loads(p).Demand)
			continue
		}
		add(b.WriteWork, b.DBWrites)
		for _, k := range b.Keyspaces {
			add(k.Loads.Work, k.Loads.Demand)
		}
	}
	if sum == 0 {
		return 1
	}
	return squares / sum
}

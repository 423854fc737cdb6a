package steady

import (
	"cmp"
	"slices"
	"time"

	"github.com/cachelab/cachelab/workloads"
)

// Unreachable is a hit ratio that expiry and writes do not allow, however few rows are read.
type Unreachable struct {
	Stream, Part int
	Best         float64
}

// Fit gives each part the hit ratio that it asks for. It keeps the part's pattern, and shrinks its
// working set until expiry and writes cause no more misses than that allows. If they then cause
// too few, the rest of the misses are reads of cold rows, as if those had been evicted.
//
// The traffic that it returns has as many rows in each such keyspace as a run so long will ask for.
func (s System) Fit(run time.Duration) (workloads.Traffic, *Unreachable) {
	fitted := s.detachTraffic()
	most := map[place]int64{}
	for _, at := range fitted {
		most[at] = s.part(at).Keys.Count
	}
	// Parts that read one keyspace keep each other's rows cached, so they are fitted in turn, a few times.
	const rounds = 4
	for range rounds {
		for _, at := range fitted {
			s.fitPart(at, most[at])
		}
	}
	for _, at := range fitted {
		const tolerance = 1.05
		part := s.part(at)
		if miss := s.populationOf(s.Traffic.Position(part.Keyspace)).missOf(at); miss > tolerance*(1-part.HitRatio) {
			return s.Traffic, &Unreachable{Stream: at.stream, Part: at.part, Best: 1 - miss}
		}
	}
	s.placeColdRows(fitted, run)
	return s.Traffic, nil
}

func (s *System) part(at place) *workloads.Part { return &s.Traffic.Streams[at.stream].Reads[at.part] }

// detachTraffic makes a copy that may be changed, and lists the parts to fit. Each stream in it has
// Reads and each part a count, so that the writes and the other reads stay as they were.
func (s *System) detachTraffic() (fitted []place) {
	t := &s.Traffic
	t.Streams, t.Keyspaces = slices.Clone(t.Streams), slices.Clone(t.Keyspaces)
	pin := func(keyspace string, keys *workloads.Keys) {
		if keys.Pattern != workloads.Absent && keys.Trace == nil {
			keys.Count = cmp.Or(keys.Count, s.Keyspaces[t.Position(keyspace)].Rows)
		}
	}
	for i := range t.Streams {
		stream := &t.Streams[i]
		stream.Reads = slices.Clone(stream.Reads)
		if stream.HitRatio > 0 {
			stream.Reads = stream.Parts()
			stream.HitRatio, stream.Keys.PerRequest, stream.Reads[0].Keys.PerRequest = 0, 0, 0
		}
		pin(stream.Keyspace, &stream.Keys)
		for j := range stream.Reads {
			pin(stream.Reads[j].Keyspace, &stream.Reads[j].Keys)
			if stream.Reads[j].HitRatio > 0 {
				fitted = append(fitted, place{i, j})
			}
		}
	}
	return fitted
}

func (s *System) fitPart(at place, most int64) {
	part := s.part(at)
	wanted := 1 - part.HitRatio
	missWith := func(rows int64) float64 {
		part.Keys.Count = rows
		return s.populationOf(s.Traffic.Position(part.Keyspace)).naturalMissOf(at)
	}
	natural := missWith(largestWithin(most, wanted, missWith))
	part.Cold.Share = max(0, (wanted-natural)/(1-natural))
}

// largestWithin finds the largest working set that misses no more than is wanted, or else the one that
// misses least. It halves its way down first, since the smallest sets miss more if their rows are written often.
func largestWithin(most int64, wanted float64, missWith func(rows int64) float64) int64 {
	best, least := most, 1.0
	for low, high := most, most+1; low >= 1; low, high = low/2, low {
		miss := missWith(low)
		if miss < least {
			best, least = low, miss
		}
		if miss > wanted {
			continue
		}
		for high-low > 1+low/1000 {
			if middle := (low + high) / 2; missWith(middle) <= wanted {
				low = middle
			} else {
				high = middle
			}
		}
		return low
	}
	return best
}

// placeColdRows puts them after every row that anyone else asks for, and ends the keyspace there.
func (s *System) placeColdRows(fitted []place, run time.Duration) {
	rows := map[int]int64{}
	for _, at := range fitted {
		part := s.part(at)
		position := s.Traffic.Position(part.Keyspace)
		if rows[position] == 0 {
			rows[position] = slices.Max(s.extentsIn(position))
		}
		if part.Cold.Share > 0 {
			const forChance = 100
			reads := s.Traffic.Streams[at.stream].PeakRate() * run.Seconds() * float64(part.Count) * part.Cold.Share
			part.Cold.After, part.Cold.Rows = rows[position], int64(1.1*reads)+forChance
			rows[position] += part.Cold.Rows
		}
		s.Traffic.Keyspaces[position].Rows = rows[position]
	}
	s.Traffic.Rows = s.Traffic.Keyspaces[0].Rows
}

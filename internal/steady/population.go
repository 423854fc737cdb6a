package steady

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/cachelab/cachelab/internal/popularity"
	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/workloads"
)

// place is where a part stands in the traffic.
type place struct{ stream, part int }

// population is the rows of one keyspace, in bands within which all are about as popular.
type population struct {
	ttl, loadTime time.Duration
	kept          bool

	ends          []int64   // the last row of each band
	reads, writes []float64 // a second, of each row of the band
	readers       map[place]reader
}

type reader struct {
	shares []float64 // of its reads that fall in each band; nil for absent ids
	cold   float64
}

func (s System) populationOf(position int) *population {
	keyspace := s.Keyspaces[position]
	p := &population{ttl: keyspace.TTL, loadTime: keyspace.QueryTime, kept: keyspace.OnlyInRedis, readers: map[place]reader{}}
	p.ends = bandEnds(s.extentsIn(position))
	p.reads, p.writes = make([]float64, len(p.ends)), make([]float64, len(p.ends))
	for i, stream := range s.Traffic.Streams {
		for j, part := range stream.Parts() {
			if s.Traffic.Position(part.Keyspace) == position {
				r := reader{shares: p.sharesOf(part, s.Traffic.RowsOf(part)), cold: part.Cold.Share}
				p.readers[place{i, j}] = r
				p.spread(p.reads, r.shares, readsOf(stream, part)*keysOf(part)*(1-r.cold))
			}
		}
		for _, written := range stream.Written() {
			if s.Traffic.Position(written.Keyspace) != position {
				continue
			}
			updates := changesOf(stream, written)
			if stream.Inserts > 0 { // which touch no row that is read
				updates *= 1 - stream.Inserts/stream.Changes()
			}
			p.spread(p.writes, p.sharesOf(written, s.Traffic.RowsOf(written)), updates)
		}
	}
	return p
}

// extentsIn lists the last row of each reader and each writer of a keyspace.
func (s System) extentsIn(position int) (extents []int64) {
	for _, stream := range s.Traffic.Streams {
		for _, part := range slices.Concat(stream.Parts(), stream.Written()) {
			if rows := s.Traffic.RowsOf(part); rows > 0 && s.Traffic.Position(part.Keyspace) == position {
				extents = append(extents, rows)
			}
		}
	}
	return extents
}

// bandEnds gives each of the hottest rows a band of its own, and the others one for every fiftieth.
func bandEnds(extents []int64) []int64 {
	ends := slices.Clone(extents)
	for end, last := int64(1), slices.Max(append(extents, 1)); end <= last; end += 1 + end/50 {
		ends = append(ends, end)
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

func (p *population) width(band int) int64 {
	if band == 0 {
		return p.ends[0]
	}
	return p.ends[band] - p.ends[band-1]
}

func (p *population) sharesOf(part workloads.Part, rows int64) (shares []float64) {
	var total float64
	for band := 0; band < len(p.ends) && p.ends[band] <= rows; band++ {
		shares = append(shares, p.weightOf(part, rows, band))
		total += shares[band]
	}
	for band := range shares {
		shares[band] /= max(total, math.SmallestNonzeroFloat64)
	}
	return shares
}

func (p *population) weightOf(part workloads.Part, rows int64, band int) (weight float64) {
	width, last := p.width(band), p.ends[band]
	switch {
	case part.Recorded != nil && part.Recorded.Keys == 0:
		return 0
	case part.Recorded != nil:
		for _, count := range part.Recorded.ByRow()[last-width+1 : last+1] {
			weight += float64(count)
		}
		return weight
	case part.Keys.Pattern == workloads.Zipf && part.Keys.Stride > 1:
		upTo := popularity.Shrunk(rows, part.Keys.Skew, part.Keys.Stride)
		return upTo(last) - upTo(last-width)
	case part.Keys.Pattern == workloads.Zipf:
		middle := float64(last) - float64(width-1)/2
		return float64(width) * math.Pow(middle, -part.Keys.Skew)
	}
	return float64(width)
}

func (p *population) spread(over, shares []float64, perSecond float64) {
	for band, share := range shares {
		over[band] += perSecond * share / float64(p.width(band))
	}
}

// missOf is the chance that one key of a part misses.
func (p *population) missOf(at place) float64 {
	cold := p.readers[at].cold
	return cold + (1-cold)*p.naturalMissOf(at)
}

// naturalMissOf counts only what expiry and writes cause. A row's cycle is one miss, the
// misses that come while it is loaded, and the hits for as long as its entry then lasts.
func (p *population) naturalMissOf(at place) (miss float64) {
	shares := p.readers[at].shares
	switch {
	case p.kept:
		return 0
	case shares == nil:
		return 1
	}
	for band, share := range shares {
		lasts := Lasts(p.ttl, p.writes[band])
		if math.IsInf(lasts, 1) {
			continue
		}
		misses := 1 + p.reads[band]*p.loadTime.Seconds()
		miss += share * misses / (misses + p.reads[band]*lasts)
	}
	return miss
}

// Lasts is the mean life of an entry in seconds, which its TTL or the next write ends. A TTL of zero never does.
func Lasts(ttl time.Duration, writesPerSecond float64) float64 {
	switch {
	case ttl == 0:
		return 1 / writesPerSecond
	case writesPerSecond == 0:
		return ttl.Seconds()
	}
	return -math.Expm1(-writesPerSecond*ttl.Seconds()) / writesPerSecond
}

// WriteRates returns a function that gives the updates and deletes per second of an existing id.
func (s System) WriteRates() func(id int64) float64 {
	var populations []*population
	for position := range s.Keyspaces {
		populations = append(populations, s.populationOf(position))
	}
	return func(id int64) float64 {
		p := populations[rowid.Keyspace(id)]
		band := sort.Search(len(p.ends), func(band int) bool { return p.ends[band] >= rowid.Row(id) })
		if band == len(p.ends) {
			return 0
		}
		return p.writes[band]
	}
}

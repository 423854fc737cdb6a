package record

import (
	"slices"

	"github.com/cachelab/cachelab/internal/metric"
)

func (r *Run) keyspaceNames() (names []string) {
	for _, s := range r.Strategies {
		for _, k := range s.Keyspaces {
			if !slices.Contains(names, k.Name) {
				names = append(names, k.Name)
			}
		}
	}
	return names
}

func (s Strategy) keyspaceNamed(name string) (position int) {
	return slices.IndexFunc(s.Keyspaces, func(k Keyspace) bool { return k.Name == name })
}

func (b Bucket) keyspace(position int) KeyspaceTally {
	if position < 0 || position >= len(b.Keyspaces) {
		return KeyspaceTally{}
	}
	return b.Keyspaces[position]
}

// InKeyspace gives buckets that hold only one keyspace, as a stream in which each key is a request.
func (s Strategy) InKeyspace(name string, buckets []Bucket) []Bucket {
	position, narrowed := s.keyspaceNamed(name), make([]Bucket, len(buckets))
	for i, b := range buckets {
		k := b.keyspace(position)
		keys := Tally{Lookups: k.Lookups, Loads: k.Loads}
		keys.Outcomes[OK], keys.Outcomes[Stale], keys.Outcomes[Wrong] = max(0, k.Keys-k.Stale-k.Wrong), k.Stale, k.Wrong
		narrowed[i] = Bucket{Streams: []Tally{keys}, DBWrites: k.Writes, Capacity: b.Capacity}
	}
	return narrowed
}

func (r *Run) measureKeyspaces(s Strategy, t *Trial) (all map[string]Metrics) {
	for _, k := range s.Keyspaces {
		if all == nil {
			all = map[string]Metrics{}
		}
		all[k.Name] = r.measureKeyspace(s, t, k.Name)
	}
	return all
}

func (r *Run) measureKeyspace(s Strategy, t *Trial, name string) Metrics {
	buckets := s.InKeyspace(name, t.Buckets)
	measured, keys := s.measure(buckets, everything), answersIn(buckets, nil, everything).keys
	measured.Requests = Number(keys.Keys)
	if weights := r.weights(t); weights != nil {
		measured.addShares(answersIn(buckets[:len(weights)], weights, everything), s.Timeout)
	}
	m := unknownMetrics()
	if keys.Keys == 0 && !s.SeesDemand() { // the keys of a service cannot be seen
		return m
	}
	for _, name := range metric.OfKeyspaces() {
		*m.field(name) = measured.number(name)
	}
	if keys.Keys == 0 {
		m.HitRatio = unknown
	}
	s.forget(&m)
	return m
}

func (l *Lookups) add(other Lookups, times int64) {
	l.Keys += times * other.Keys
	l.KeyHits += times * other.KeyHits
}

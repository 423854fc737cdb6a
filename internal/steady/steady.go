// Package steady does the arithmetic of plain cache-aside when nothing goes wrong: how often each
// read misses, and what that asks of the database. It also finds the popularity that gives a hit
// ratio. It works on bands of rows, so production's sizes cost no more than the lab's.
package steady

import (
	"math"
	"slices"
	"time"

	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// System is the traffic at 0s, and what it reads.
type System struct {
	Traffic   workloads.Traffic
	Keyspaces []strategies.Keyspace // at least one; a TTL of zero never ends
	WriteTime time.Duration
	// Replica says that the loads go to a server that does not take the writes.
	Replica bool
}

// Of takes the keyspaces from what the layers know of a scenario.
func Of(traffic workloads.Traffic, env strategies.Env, writeTime time.Duration, replica bool) System {
	keyspaces := slices.Clone(env.Keyspaces)
	if len(keyspaces) == 0 {
		keyspaces = append(keyspaces, strategies.Keyspace{Rows: env.Rows, TTL: env.TTL, QueryTime: env.QueryTime})
	}
	return System{Traffic: traffic, Keyspaces: keyspaces, WriteTime: writeTime, Replica: replica}
}

// Times is a system so many times as large, in its traffic and its rows.
func (s System) Times(factor float64) System {
	s.Keyspaces, s.Traffic.Streams = slices.Clone(s.Keyspaces), slices.Clone(s.Traffic.Streams)
	for i := range s.Keyspaces {
		s.Keyspaces[i].Rows = int64(math.Ceil(float64(s.Keyspaces[i].Rows) * factor))
	}
	for i, stream := range s.Traffic.Streams {
		s.Traffic.Streams[i].Rate = slices.Clone(stream.Rate)
		for j := range stream.Rate {
			s.Traffic.Streams[i].Rate[j].Rate *= factor
		}
	}
	return s
}

// Flow is one part of a stream's reads.
type Flow struct {
	Stream   string
	Keyspace strategies.Keyspace
	Part     workloads.Part
	Requests float64 // a second
	Miss     float64 // the chance for each key
}

// Queries is how many it sends each second, if each key misses with the given chance.
func (f Flow) Queries(miss float64) float64 {
	switch {
	case f.Keyspace.OnlyInRedis:
		return 0
	case f.Part.Load == workloads.Batch:
		return f.Requests * f.AnyKey(miss)
	}
	return f.Requests * float64(f.Part.Count) * miss
}

// AnyKey is the share of its requests in which something befalls at least one key. A trace's come in many sizes.
func (f Flow) AnyKey(chance float64) (share float64) {
	recorded := f.Part.Recorded
	if recorded == nil {
		return AnyOf(f.Part.Count, chance)
	}
	for size, requests := range recorded.BySize {
		share += AnyOf(size, chance) * float64(requests) / float64(recorded.Requests)
	}
	return share
}

// AnyOf is the chance that something befalls at least one of so many keys.
func AnyOf(keys int, chance float64) float64 { return 1 - math.Pow(1-chance, float64(keys)) }

// State is a system that has been running for a long time.
type State struct {
	Flows []Flow
	// Writes is how many the server that takes the loads is sent each second.
	Writes    float64
	WriteTime time.Duration
}

// State takes a hit ratio that a part asks for as given, and works out the others.
func (s System) State() State {
	state := State{WriteTime: s.WriteTime}
	populations := make([]*population, len(s.Keyspaces))
	for i := range populations {
		populations[i] = s.populationOf(i)
	}
	for i, stream := range s.Traffic.Streams {
		for _, written := range stream.Written() {
			if !s.Replica && !s.Keyspaces[s.Traffic.Position(written.Keyspace)].OnlyInRedis {
				state.Writes += changesOf(stream, written)
			}
		}
		for j, part := range stream.Parts() {
			position, reads := s.Traffic.Position(part.Keyspace), readsOf(stream, part)
			flow := Flow{Stream: stream.Name, Keyspace: s.Keyspaces[position], Part: part, Requests: reads, Miss: 1 - part.HitRatio}
			if part.HitRatio == 0 {
				flow.Miss = populations[position].missOf(place{i, j})
			}
			if reads > 0 {
				state.Flows = append(state.Flows, flow)
			}
		}
	}
	return state
}

// readsOf is how many requests a second read a part at 0s. Those of a trace are its average.
func readsOf(stream workloads.Stream, part workloads.Part) float64 {
	return rateOf(stream, part, max(0, 1-stream.Changes()))
}

// changesOf is the same for a part that is written.
func changesOf(stream workloads.Stream, written workloads.Part) float64 {
	return rateOf(stream, written, stream.Changes())
}

func rateOf(stream workloads.Stream, part workloads.Part, share float64) float64 {
	switch {
	case stream.Start > 0:
		return 0
	case part.Recorded != nil:
		return stream.Laps() * float64(part.Recorded.Requests)
	}
	return stream.Rate.At(0) * share
}

// keysOf is how many of a part's keys a request reads, on average.
func keysOf(part workloads.Part) float64 {
	if recorded := part.Recorded; recorded != nil && recorded.Requests > 0 {
		return float64(recorded.Keys) / float64(recorded.Requests)
	}
	return float64(part.Count)
}

// Demand is what the database is asked for each second.
type Demand struct {
	Queries float64 // the writes among them
	Work    float64 // seconds of connection time
}

// Demand is with so large a share of the keys out of the cache's reach: 0 when it is healthy, and 1 when it is empty.
func (s State) Demand(lost float64) Demand {
	demand := Demand{Queries: s.Writes, Work: s.Writes * s.WriteTime.Seconds()}
	for _, flow := range s.Flows {
		queries := flow.Queries(lost + (1-lost)*flow.Miss)
		demand.Queries += queries
		demand.Work += queries * flow.Keyspace.QueryTime.Seconds()
	}
	return demand
}

// MeanQueryTime is that of the steady mix. With no traffic at 0s, it is the mean over the keyspaces.
func (s System) MeanQueryTime() time.Duration {
	demand := s.State().Demand(0)
	if demand.Queries == 0 {
		for _, keyspace := range s.Keyspaces {
			if !keyspace.OnlyInRedis {
				demand.Queries++
				demand.Work += keyspace.QueryTime.Seconds()
			}
		}
	}
	return time.Duration(math.Round(demand.Work / max(demand.Queries, math.SmallestNonzeroFloat64) * float64(time.Second)))
}

package explain

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/steady"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/workloads"
)

// system is what one strategy meets, at full size.
type system struct {
	*scenarios.Scenario
	strategy string
	model    steady.System
	state    steady.State
}

func systemOf(s *scenarios.Scenario, strategy int) (system, error) {
	full, err := s.AtFullSize(strategy)
	if err != nil {
		return system{}, err
	}
	releaseHitRatios(full, s)
	model := steady.Of(full.Workload(), full.Env(), full.Database.WriteTime, full.Database.ReplicaLag > 0)
	return system{Scenario: full, strategy: s.Strategies[strategy].Name, model: model, state: model.State()}, nil
}

// releaseHitRatios has the arithmetic work out those of a keyspace whose TTL the strategy changes, as a run would find them.
func releaseHitRatios(full, written *scenarios.Scenario) {
	traffic, own, asWritten := full.Workload(), full.AllKeyspaces(), written.AllKeyspaces()
	for _, stream := range full.Traffic {
		for i, part := range stream.Reads {
			k := traffic.Position(part.Keyspace)
			if own[k].TTL != asWritten[k].TTL && written.Cache.Warm != scenarios.Together {
				stream.Reads[i].HitRatio = 0
			}
		}
	}
}

// State is what the database is asked for while the cache is in some state.
type State struct {
	DemandQPS float64 `json:"demand_qps"`
	// Load is demand over capacity, in connection time.
	Load record.Number `json:"load"`
	// FailedShare is the reads that fail for want of Redis, however much room the database has.
	FailedShare float64 `json:"failed_share"`
}

func (s system) stateOf(demand steady.Demand) State {
	state := State{DemandQPS: demand.Queries, Load: notKnown}
	if power := s.Database.Capacity() * s.Database.MeanQueryTime().Seconds(); power > 0 {
		state.Load = record.Number(demand.Work / power)
	}
	return state
}

func (s system) figures() Figures {
	f := Figures{
		Strategy: s.strategy, CapacityQPS: notKnown, Streams: []Stream{},
		Healthy: s.stateOf(s.state.Demand(0)), Empty: s.stateOf(s.state.Demand(1)), ShardDown: s.without(s.oneShard()),
	}
	f.DemandQPS, f.ColdDemandQPS = f.Healthy.DemandQPS, f.Empty.DemandQPS
	if limits := s.limits(); len(limits) > 0 {
		f.CapacityQPS, f.CapacityLimit = record.Number(s.Database.Capacity()), limits[0].name
	}
	if s.needsEveryShard() {
		f.ClusterDown = new(s.without(1))
	}
	for _, page := range s.pages() {
		if page[0].Part.Recorded == nil { // the requests of a trace have no one shape
			f.Streams = append(f.Streams, s.sharesOf(page))
		}
	}
	return f
}

// oneShard is its share of the keys.
func (s system) oneShard() float64 {
	shards, _, _ := s.Redis.Size()
	return 1 / float64(shards)
}

func (s system) needsEveryShard() bool {
	return s.Redis.Topology == scenarios.Cluster && s.Redis.Config["cluster-require-full-coverage"] != "no"
}

func (s system) failsOnCacheError() bool { return s.App.OnCacheError == "fail" }

// requests is how many arrive each second at 0s, in the streams that have a rate.
func (s system) requests() (all float64) {
	for _, stream := range s.Traffic {
		if stream.Start == 0 && len(stream.Rate) > 0 {
			all += stream.Rate.At(0)
		}
	}
	return all
}

// pages groups the flows by stream, each in the order in which it is read. Those of a trace are requests apart.
func (s system) pages() (pages [][]steady.Flow) {
	for i, flow := range s.state.Flows {
		if i == 0 || flow.Stream != s.state.Flows[i-1].Stream || flow.Part.Recorded != nil {
			pages = append(pages, nil)
		}
		pages[len(pages)-1] = append(pages[len(pages)-1], flow)
	}
	return pages
}

func (s system) sharesOf(page []steady.Flow) Stream {
	stream, allHit := Stream{Name: page[0].Stream}, 1.0
	for _, flow := range page {
		stream.Keys += flow.Part.Count
		allHit *= 1 - steady.AnyOf(flow.Part.Count, flow.Miss)
	}
	stream.MissShare, stream.ShardShare = 1-allHit, steady.AnyOf(stream.Keys, s.oneShard())
	return stream
}

// without is the state while Redis fails the calls for a share of the keys. That differs from
// missing them: a key with nothing to fall back on fails its page, which then reads no further.
func (s system) without(share float64) State {
	reached := steady.State{Writes: s.state.Writes, WriteTime: s.state.WriteTime}
	var reads, failed float64
	for _, page := range s.pages() {
		going := page[0].Requests
		for _, flow := range page {
			flow.Requests = going
			if s.failsOnCacheError() || flow.Keyspace.OnlyInRedis {
				flow.Miss *= readShare(flow.Part, share)
				going *= 1 - flow.AnyKey(share)
			} else {
				flow.Miss = share + (1-share)*flow.Miss
			}
			reached.Flows = append(reached.Flows, flow)
		}
		reads, failed = reads+page[0].Requests, failed+page[0].Requests-going
	}
	state := s.stateOf(reached.Demand(0))
	if reads > 0 {
		state.FailedShare = failed / reads
	}
	return state
}

// readShare is how much of a part Redis answers, if it fails a share of the keys and the first failure ends the part.
func readShare(part workloads.Part, failing float64) float64 {
	if part.Load == workloads.Batch {
		return 1 - failing
	}
	var keys float64
	for n := 1; n <= part.Count; n++ {
		keys += math.Pow(1-failing, float64(n))
	}
	return keys / float64(part.Count)
}

// limit is one of the things that bound the database's queries a second.
type limit struct {
	name string
	qps  float64
}

// The limits, as the JSON names them.
const (
	byCapacity = "capacity"
	byCores    = "cores"
	byPools    = "connections"
)

// limits lists the tightest first. There is none if queries take no set time.
func (s system) limits() []limit {
	d := s.Database
	seconds := d.MeanQueryTime().Seconds()
	if seconds == 0 {
		return nil
	}
	all := []limit{{byCapacity, d.MaxQPS}, {byCores, float64(d.Cores) / seconds}, {byPools, float64(d.Connections) / seconds}}
	all = slices.DeleteFunc(all, func(l limit) bool { return l.qps == 0 })
	slices.SortStableFunc(all, func(a, b limit) int { return cmp.Compare(a.qps, b.qps) })
	return all
}

// busiest finds when the traffic would ask most of the database, for streams that start late or change their rate.
func (s system) busiest() (when time.Duration, state steady.State) {
	state = s.state
	for _, t := range s.corners() {
		const clearlyMore = 1.05
		if then := s.at(t); then.Demand(1).Work > clearlyMore*state.Demand(1).Work {
			when, state = t, then
		}
	}
	return when, state
}

// corners lists the moments at which the sum of the rates can have a peak.
func (s system) corners() []time.Duration {
	all := []time.Duration{s.Duration}
	for _, stream := range s.Traffic {
		all = append(all, stream.Start, stream.Stop)
		for _, point := range stream.Rate {
			all = append(all, point.At)
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(t time.Duration) bool { return t == 0 || t > s.Duration })
}

// at is the steady state of the traffic of one moment.
func (s system) at(t time.Duration) steady.State {
	model := s.model
	model.Traffic.Streams = nil
	for _, stream := range s.Traffic {
		if t < stream.Start || stream.Stop > 0 && t > stream.Stop {
			continue
		}
		stream.Start = 0
		if stream.Keys.Trace == nil {
			stream.Rate = workloads.Steady(stream.Rate.At(t))
		}
		model.Traffic.Streams = append(model.Traffic.Streams, stream)
	}
	return model.State()
}

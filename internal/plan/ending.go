package plan

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// Ending is what a trial must wait for before it ends early, besides its faults and actions.
type Ending struct {
	// Strategy and SLO are what its last seconds are judged by.
	Strategy record.Strategy
	SLO      record.SLO
	// LastChange is when the traffic has last changed, or keys have expired together.
	LastChange time.Duration
	// LastWindow is when the last window closes.
	LastWindow time.Duration
	// Cycle is the longest time after which trouble can come back by itself:
	// entries that were filled together expire together, one TTL later.
	Cycle time.Duration
	// Promotions is how many the faults may bring about. Any that has not come by PromotedBy never will.
	Promotions int
	PromotedBy time.Duration
}

// Ending is nil if the trial always plays its whole duration.
func (p *Plan) Ending() *Ending {
	s := p.Scenario
	if s.Until != scenarios.Recovered {
		return nil
	}
	e := &Ending{Strategy: p.describe(false, new(record.Glossary)), SLO: record.SLO(s.SLO)}
	for _, k := range s.AllKeyspaces() {
		if left := k.TTL - s.Cache.Age; s.Cache.Warm == scenarios.Together && left < s.Duration {
			e.LastChange = max(e.LastChange, left)
		}
	}
	for _, stream := range s.Traffic {
		e.LastChange = max(e.LastChange, lastChange(stream))
	}
	for _, w := range s.Windows {
		e.LastWindow = max(e.LastWindow, cmp.Or(w.Stop, s.Duration))
	}
	for _, ttl := range p.lifetimes(e.Strategy) {
		if ttl < s.Duration {
			e.Cycle = max(e.Cycle, ttl)
		}
	}
	for _, fault := range s.Faults {
		e.awaitFailover(s, fault)
	}
	return e
}

// lastChange waits for the whole of a trace, which may hold a burst anywhere.
func lastChange(stream workloads.Stream) time.Duration {
	last := max(stream.Start, stream.Stop)
	for _, point := range stream.Rate {
		last = max(last, point.At)
	}
	if trace := stream.Keys.Trace; trace != nil {
		last = max(last, stream.Start+time.Duration(float64(trace.Period)/cmp.Or(stream.Keys.Speed, 1)))
	}
	return last
}

// lifetimes lists the TTLs of the entries in Redis, and of the copies that layers keep.
func (p *Plan) lifetimes(described record.Strategy) []time.Duration {
	all := []time.Duration{p.Scenario.App.ErrorTTL}
	if len(described.Keyspaces) == 0 {
		all = append(all, p.Scenario.Cache.TTL)
	}
	for _, keyspace := range described.Keyspaces {
		all = append(all, keyspace.TTL)
	}
	for _, layer := range slices.Concat(p.strategy.Use, p.strategy.Later()) {
		all = append(all, lifetimeOf(layer))
	}
	return all
}

// lifetimeOf is a layer's parameter ttl, or zero if it has none.
func lifetimeOf(layer strategies.Layer) time.Duration {
	parameters := reflect.Indirect(reflect.ValueOf(strategies.Bare(layer)))
	if parameters.Kind() != reflect.Struct {
		return 0
	}
	for field, value := range parameters.Fields() {
		if field.Tag.Get("yaml") == "ttl" && field.Type == reflect.TypeFor[time.Duration]() {
			return time.Duration(value.Int())
		}
	}
	return 0
}

// awaitFailover allows for a fault that the app may ride out until the master's peers
// notice it. A Cluster then goes down for a moment, long after the fault.
func (e *Ending) awaitFailover(s *scenarios.Scenario, fault faults.Fault) {
	const election = 5 * time.Second
	onMaster := fault.Target == faults.Master || fault.Target == faults.Redis
	unnoticed := fault.Spares() || fault.Kind().Course == faults.Held && fault.For > 0 && fault.For < s.Redis.FailureTimeout/2
	if s.Redis.Topology == scenarios.Standalone || !onMaster || unnoticed {
		return
	}
	masters, strikes := 1, fault.Strikes(s.Duration)
	if fault.Target == faults.Redis && fault.Shard == nil {
		masters, _, _ = s.Redis.Size()
	}
	e.Promotions += masters * strikes
	lastStrike := fault.At + time.Duration(strikes-1)*fault.Every
	// The peers first wait out the timeout, and may then take as long again to agree.
	e.PromotedBy = max(e.PromotedBy, lastStrike+2*s.Redis.FailureTimeout+election)
}

package scenarios

import (
	"runtime"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/workloads"
)

// ScaleIsAuto says whether the lab chose the scale when it read the scenario.
func (s *Scenario) ScaleIsAuto() bool { return s.autoScale }

// takeAutoScale removes scale: auto from a tree, whose scale is otherwise a number.
func takeAutoScale(root *node) bool {
	scale := root.get("scale")
	if scale == nil || !strings.EqualFold(strings.TrimSpace(scale.text), "auto") {
		return false
	}
	root.children = slices.DeleteFunc(root.children, func(n *node) bool { return n == scale })
	return true
}

// machine is what a run may take. The figures are fixed for each core, and not measured,
// so that one machine always chooses the same scale and its runs can be compared.
type machine struct {
	cpu         float64 // cores, for healthy traffic
	bytes, rows float64 // that can be stored and warmed in a few seconds
}

func thisMachine() machine {
	cores := float64(runtime.GOMAXPROCS(0))
	return machine{cpu: 0.25 * cores, bytes: 250e6 * cores, rows: 500e3 * cores}
}

// chooseScale takes the first of 1, 1/2, 1/3, 1/4, 1/6, 1/8, 1/12 and so on at which the machine holds every strategy.
func (s *Scenario) chooseScale(root *node, m machine) {
	s.autoScale, s.ShrinkFleet = true, true // at full size too, so that its metrics mean the same on every machine
	if slices.ContainsFunc(s.Traffic, func(stream workloads.Stream) bool { return stream.Keys.Trace != nil }) {
		return // a stored scenario with a trace and scale: auto plays it whole
	}
	const finest = 100_000
	cpu := s.cpuAtFullSize()
	for divisor := 1; divisor <= finest; divisor = nextDivisor(divisor) {
		s.Scale = 1 / float64(divisor)
		if cpu*s.Scale <= m.cpu && s.fits(root, m) {
			return
		}
	}
}

func nextDivisor(divisor int) int {
	if divisor%3 == 0 {
		return divisor / 3 * 4
	}
	return max(divisor+1, divisor/2*3)
}

// cpuAtFullSize estimates the cores that the lab and Redis would use between them. While
// a fault has every key miss they use more, and may, since that is what the rest are kept for.
func (s *Scenario) cpuAtFullSize() float64 {
	const perMissedKey, perFailure, perClusterFailure, allowance = 25e-6, 100e-6, 250e-6, 1.8
	healthy := s.cpuWith(extraCost{})
	switch {
	case len(s.Faults) == 0:
		return healthy
	case s.Redis.Topology == Cluster:
		return max(healthy, s.cpuWith(extraCost{perRead: perClusterFailure, perKey: perMissedKey})/allowance)
	}
	// With the only master down, each of a request's calls fails by itself.
	outage := s.cpuWith(extraCost{perRoundTrip: perFailure, perKey: perMissedKey})
	if s.App.Finishes() {
		const catchingUp = 1.2 // when Redis is back, the whole backlog is served at once
		outage *= catchingUp
	}
	return max(healthy, outage/allowance)
}

// extraCost is what a fault adds to a read, in seconds.
type extraCost struct{ perRead, perRoundTrip, perKey float64 }

func (s *Scenario) cpuWith(extra extraCost) (cores float64) {
	const perRequest, perRoundTrip, perKey, perKB, perWrite = 15e-6, 45e-6, 4e-6, 3e-6, 300e-6 // seconds
	shards, _, _ := s.Redis.Size()
	traffic, keyspaces := s.Workload(), s.AllKeyspaces()
	for _, stream := range s.Traffic {
		read := perRequest + extra.perRead
		for _, part := range stream.Parts() {
			keys, roundTrips := float64(part.Count), float64(part.Count)
			if part.Load == workloads.Batch {
				roundTrips = min(keys, float64(shards))
			}
			kilobytes := keys * float64(keyspaces[traffic.Position(part.Keyspace)].ValueSize) / 1024
			read += (perRoundTrip+extra.perRoundTrip)*roundTrips + (perKey+extra.perKey)*keys + perKB*kilobytes
		}
		cores += stream.PeakRate() * ((1-stream.Changes())*read + stream.Changes()*perWrite)
	}
	return cores
}

// fits is also true of a scenario that is wrong in a way that no scale mends. That is refused later.
func (s *Scenario) fits(root *node, m machine) bool {
	for i := range s.Strategies {
		root := root.clone()
		variant, err := s.withSet(root, i)
		if err != nil {
			return true
		}
		variant.settleAtFullSize(s)
		if variant.shrink(i) != nil || variant.settleAtRunSize(root, s) != nil {
			return true
		}
		const perQuery = 150e-6 // seconds
		cold := variant.systemAs(s).State().Demand(1).Queries
		if capacity := variant.Database.Capacity(); capacity > 0 {
			cold = min(cold, capacity)
		}
		rows, bytes := variant.dataSize(i)
		if variant.checkSize(root, i) != nil || cold*perQuery > m.cpu || rows > m.rows || bytes > m.bytes {
			return false
		}
	}
	return true
}

package scenarios

import (
	"math"
	"slices"

	"github.com/cachelab/cachelab/internal/steady"
	"github.com/cachelab/cachelab/workloads"
)

// systemAs has this variant's traffic and rows, and the TTLs and query times of the scenario that it came from.
func (s *Scenario) systemAs(base *Scenario) steady.System {
	keyspaces := base.layersKeyspaces()
	for i, k := range s.AllKeyspaces() {
		keyspaces[i].Rows = k.Rows
	}
	return steady.System{
		Traffic: s.Workload(), Keyspaces: keyspaces, WriteTime: base.Database.WriteTime, Replica: base.Database.ReplicaLag > 0,
	}
}

func asksForHitRatio(stream workloads.Stream) bool {
	return slices.ContainsFunc(stream.Parts(), func(part workloads.Part) bool { return part.HitRatio > 0 })
}

// holdHitRatios finds the popularity that gives each at the run's size. It goes by the scenario's own
// TTLs, so every strategy gets the same arrivals, and one that changes a TTL changes its hit ratio.
func (s *Scenario) holdHitRatios(root *node, base *Scenario) error {
	if !slices.ContainsFunc(s.Traffic, asksForHitRatio) {
		return nil
	}
	system := s.systemAs(base)
	for i, k := range system.Keyspaces {
		if base.Cache.Warm == Together && k.TTL >= s.Duration {
			system.Keyspaces[i].TTL = 0 // its entries expire at one moment, if at all, and not as a trickle
		}
	}
	traffic, unreachable := system.Fit(s.Duration)
	if unreachable != nil {
		const steps = 1e6 // of the finest ratio that a scenario may write
		best := math.Floor(unreachable.Best*steps) / steps
		at := root.at("traffic", unreachable.Stream, "reads", unreachable.Part, "hit_ratio")
		return at.errorf("stream %s cannot reach that hit_ratio, since its keys expire or are written too often for its rate; "+
			"ask for %s at most, or lengthen the ttl", s.Traffic[unreachable.Stream].Name, formatShare(best))
	}
	s.Traffic = traffic.Streams
	if len(s.Keyspaces) == 0 {
		s.Database.Rows = traffic.Rows
	}
	for i := range s.Keyspaces {
		s.Keyspaces[i].Rows = traffic.Keyspaces[i].Rows
	}
	return nil
}

package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/strategies"
)

const (
	maxTableBytes       = 2 << 30
	maxRedisConnections = 4096 // each takes three file descriptors in the lab
)

// checkSystem checks the servers, faults and layers that one strategy gets.
func (s *Scenario) checkSystem(root *node, strategy int) error {
	shards, replicas, _ := s.Redis.Size()
	switch topology := s.Redis.Topology; {
	case topology != Cluster && shards != 1:
		return root.at("redis", "shards").errorf("only a cluster has shards, and the topology is %s", topology)
	case topology == Cluster && shards < 3:
		return root.at("redis", "shards").errorf("a cluster needs 3 shards to vote on a failover")
	case topology == Standalone && replicas > 0:
		return root.at("redis", "replicas").errorf("a standalone Redis has no replicas; use topology: sentinel")
	case topology == Sentinel && replicas == 0:
		return root.at("redis", "replicas").errorf("Sentinel needs a replica to promote")
	case s.Database.QueryTime%time.Millisecond != 0:
		return root.at("database", "query_time").errorf("query_time must be whole milliseconds, as PostgreSQL sleeps no finer")
	case s.Database.Rows*s.Database.ValueSize > maxTableBytes:
		return root.at("database", "value_size").errorf("rows × value_size may be %d GB at most", maxTableBytes>>30)
	case shards*s.App.Instances*s.App.RedisConnections > maxRedisConnections:
		return root.at("app", "instances").errorf("shards × instances × redis_connections may be %d at most", maxRedisConnections)
	}
	for i, fault := range s.Faults {
		if key, err := s.checkFault(fault); err != nil {
			return root.at("faults", i, key).errorf("%v", err)
		}
	}
	return cmp.Or(checkNames(root, "faults", s.faultNames()), s.checkLayers(root, strategy))
}

// checkFault returns the key that is to blame, if one is.
func (s *Scenario) checkFault(f faults.Fault) (key string, err error) {
	kind := f.Kind()
	shards, replicas, sentinels := s.Redis.Size()
	indexes := map[string]int{faults.Replica: replicas, faults.Sentinel: sentinels}[f.Target]
	switch {
	case f.At >= s.Duration:
		return "at", fmt.Errorf("the %s fault is due at %v, and the run ends at %v", kind.Name, f.At, s.Duration)
	case f.For > 0 && !kind.Undoable:
		return "for", fmt.Errorf("%s cannot be undone, so it takes no for", kind.Name)
	case !slices.Contains(kind.Targets, f.Target):
		return "target", fmt.Errorf("%s cannot target %s; choose from %s", kind.Name, f.Target, strings.Join(kind.Targets, ", "))
	case f.Target == faults.Sentinel && s.Redis.Topology != Sentinel, f.Target == faults.Replica && replicas == 0:
		return "target", fmt.Errorf("this %s topology has no %s", s.Redis.Topology, f.Target)
	case f.Shard != nil && (f.Target == faults.Sentinel || f.Target == faults.Database):
		return "shard", fmt.Errorf("a %s is in no shard", f.Target)
	case f.Shard != nil && *f.Shard >= shards:
		return "shard", fmt.Errorf("there is no shard %d: they count from 0, and this topology has %d", *f.Shard, shards)
	case f.Index != nil && indexes == 0:
		return "index", errors.New("index picks a replica or a sentinel; use shard to pick a master")
	case f.Index != nil && *f.Index >= indexes:
		return "index", fmt.Errorf("there is no %s %d: they count from 0, and there are %d", f.Target, *f.Index, indexes)
	}
	if checker, ok := f.Action.(faults.Checker); ok {
		return "type", checker.Check()
	}
	return "", nil
}

func (s *Scenario) checkLayers(root *node, strategy int) error {
	var seen []string
	for i, layer := range s.Strategies[strategy].Use {
		at := root.at("strategies", strategy, "use", i)
		kind, _ := strategies.KindOf(layer)
		if slices.Contains(seen, kind.Name) {
			return at.errorf("%s is listed twice", kind.Name)
		}
		seen = append(seen, kind.Name)
		if checker, ok := layer.(strategies.Checker); ok {
			if err := checker.Check(s.Env()); err != nil {
				return at.errorf("%s: %v", kind.Name, err)
			}
		}
	}
	return nil
}

package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cachelab/cachelab/faults"
)

const (
	maxStrikes = 1000
	maxShards  = 8
)

// Layout is what a fault of the scenario can know of its servers before the run.
func (s *Scenario) Layout(f faults.Fault) faults.Layout {
	_, replicas, _ := s.Redis.Size()
	maxMemory, _ := strconv.ParseInt(s.Redis.Config["maxmemory"], 10, 64)
	return faults.Layout{
		Target: f.Target, For: f.For, Strikes: f.Strikes(s.Duration), Cluster: s.Redis.Topology == Cluster, Replicas: replicas,
		Snapshots: s.Redis.Config["save"] != "", AOF: s.Redis.Config["appendonly"] == "yes", MaxMemory: maxMemory,
	}
}

func (s *Scenario) checkFaults(root *node, locks int) error {
	shards, _, _ := s.Redis.Size()
	var added, drained int
	for i, fault := range s.Faults {
		if err := checkLine(root.at("faults", i, "label"), "label", fault.Label, maxLabel); err != nil {
			return err
		}
		if key, err := s.checkFault(fault, locks); err != nil {
			return root.at("faults", i, key).errorf("%v", err)
		}
		needs, err := fault.Plan(s.Layout(fault))
		added, drained = added+max(needs.Masters, 0), drained+max(-needs.Masters, 0)
		switch at := root.at("faults", i, "type"); {
		case err != nil:
			return at.errorf("%v", err)
		case shards+added > maxShards:
			return at.errorf("this would make %d masters, and a cluster may have %d", shards+added, maxShards)
		case drained >= shards:
			return at.errorf("this would drain %d masters of %d, and one must remain", drained, shards)
		}
	}
	return nil
}

// checkFault returns the key that is to blame, if one is.
func (s *Scenario) checkFault(f faults.Fault, locks int) (key string, err error) {
	kind := f.Kind()
	if err := checkOwnFault(kind); err != nil {
		return "type", err
	}
	if deletion, ok := f.Action.(*faults.Delete); ok {
		if err := s.checkKeyspaceName(deletion.Keyspace); err != nil {
			return "keyspace", err
		}
	}
	shards, replicas, sentinels := s.Redis.Size()
	indexes := map[string]int{faults.Replica: replicas, faults.Sentinel: sentinels, faults.Instance: s.App.Instances, faults.Lock: locks}[f.Target]
	switch {
	case f.At >= s.Duration:
		return "at", fmt.Errorf("the %s fault is due at %v, and the run ends at %v", kind.Name, f.At, s.Duration)
	case f.For > 0 && kind.Course == faults.Instant:
		return "for", fmt.Errorf("%s cannot be undone, so it takes no for", kind.Name)
	case f.Times > 0 && f.Every == 0:
		return "times", errors.New("times needs every, as in every: 2s")
	case f.Every > 0 && f.For == 0 && kind.Course == faults.Held:
		return "every", fmt.Errorf("a %s that repeats needs a for, or the first would never end", kind.Name)
	case f.Every > 0 && f.Every <= f.For:
		return "every", fmt.Errorf("every must be longer than for, %v, so that one strike ends before the next", f.For)
	case f.Strikes(s.Duration) > maxStrikes:
		return "every", fmt.Errorf("it would strike %d times, and the limit is %d", f.Strikes(s.Duration), maxStrikes)
	case !slices.Contains(kind.Targets, f.Target):
		return "target", fmt.Errorf("%s cannot target %s; choose from %s", kind.Name, f.Target, strings.Join(kind.Targets, ", "))
	case f.Target == faults.Sentinel && s.Redis.Topology != Sentinel, f.Target == faults.Replica && replicas == 0:
		return "target", fmt.Errorf("this %s Redis has no %s", s.Redis.Topology, f.Target)
	case f.Target == faults.Lock && locks == 0:
		return "target", errors.New("only a strategy that uses redlock has lock masters; give it this fault under its own set")
	case f.Shard != nil && !slices.Contains([]string{faults.Master, faults.Replica, faults.Redis}, f.Target):
		return "shard", fmt.Errorf("the target %s is in no shard", f.Target)
	case f.Shard != nil && *f.Shard >= shards:
		return "shard", fmt.Errorf("there is no shard %d: they count from 0, and this topology has %d", *f.Shard, shards)
	case f.Index != nil && indexes == 0:
		return "index", errors.New("index picks a replica, a sentinel, a lock master or an instance; use shard to pick a master")
	case f.Index != nil && *f.Index >= indexes:
		return "index", fmt.Errorf("there is no %s %d: they count from 0, and there are %d", f.Target, *f.Index, indexes)
	}
	return "", nil
}

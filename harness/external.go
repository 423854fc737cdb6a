package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	labservers "github.com/cachelab/cachelab/internal/servers"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

func (o Options) openExternal(ctx context.Context) (*labservers.Lab, error) {
	if o.Redis == "" || o.Database == "" {
		return nil, &scenarios.Error{Source: "the external runtime", Cause: "it needs both --redis URL and --database URL"}
	}
	lab, err := labservers.OpenExternal(ctx, o.Redis, o.Database)
	if errors.Is(err, labservers.ErrBadURL) {
		return nil, &scenarios.Error{Source: "the external runtime", Cause: err.Error()}
	} else if err != nil {
		return nil, err
	}
	shape, _ := lab.Borrowed()
	o.Notice(fmt.Sprintf("On your servers (%s), the lab uses the keys %s* and the schema %s, and removes them when it ends.", topologyOf(shape), shape.Prefix, shape.Schema))
	return lab, nil
}

func topologyOf(shape labservers.Shape) string {
	switch {
	case shape.Cluster:
		return scenarios.Cluster
	case shape.Sentinels:
		return scenarios.Sentinel
	}
	return scenarios.Standalone
}

// placed gives a scenario the topology of servers that already run.
func (l *Lab) placed(s *scenarios.Scenario) *scenarios.Scenario {
	if shape, borrowed := l.servers.Borrowed(); borrowed {
		return s.On(topologyOf(shape), shape.Shards, shape.Replicas)
	}
	return s
}

// refuseOnExternal names the first thing that would change the servers, or needs them to be other than they are.
func refuseOnExternal(variants []*scenarios.Scenario) error {
	for i, s := range variants {
		strategy := s.Strategies[i]
		var cannot string
		switch {
		case strategy.Name == scenarios.Service:
			cannot = "keep a service's keys and tables apart from yours"
		case len(s.Redis.Config) > 0:
			cannot = "apply redis.config, since it never sends CONFIG SET"
		case cmp.Or(s.Redis.Image, s.Database.Image) != "":
			cannot = "run an image"
		case s.Redis.Topology != variants[0].Redis.Topology:
			cannot = "give strategies different topologies"
		}
		for _, fault := range s.Faults {
			if !fault.Spares() {
				cannot = fmt.Sprintf("inject the %s fault at %v, which acts on a server itself", fault.Kind().Name, fault.At)
			}
		}
		for _, layer := range strategy.Use {
			switch kind, _ := strategies.KindOf(layer); layer.(type) {
			case strategies.SpareUser, strategies.LockUser:
				cannot = "start the further Redis servers that " + kind.Name + " needs"
			case *strategies.CDC:
				cannot = "make the replication slot that cdc needs, which lies outside its schema"
			}
		}
		if cannot != "" {
			return &scenarios.Error{Source: s.Name + ", strategy " + strategy.Name, Cause: "the external runtime cannot " + cannot + "; leave that out, or use --runtime local"}
		}
	}
	return nil
}

// room is a generous guess at what a trial will store in Redis.
func room(s *scenarios.Scenario, strategy scenarios.Strategy) int64 {
	const keyOverhead = 200
	traffic := s.Workload()
	// Any request may leave a null, a lock or a new row.
	bytes := float64(traffic.Reach()*(s.Database.ValueSize+keyOverhead)) + traffic.PeakRate()*s.Duration.Seconds()*keyOverhead
	for _, stream := range s.Traffic {
		bytes += stream.Inserts * stream.PeakRate() * s.Duration.Seconds() * float64(s.Database.ValueSize)
	}
	for _, layer := range strategy.Use {
		if copied, ok := layer.(*strategies.KeyReplicas); ok {
			bytes += float64(min(copied.Hottest, traffic.Reach()) * int64(copied.Copies) * (s.Database.ValueSize + keyOverhead))
		}
	}
	if w := s.CacheWriter; w != nil {
		bytes += w.Rate * s.Duration.Seconds() * float64(w.ValueSize+keyOverhead)
	}
	return int64(1.5*bytes) + int64(s.App.Instances*s.App.RedisConnections)*(24<<10)
}

// describeBorrowed names no host, since reports get passed around.
func describeBorrowed(described *record.Strategy, shape labservers.Shape) {
	i := slices.IndexFunc(described.Settings, func(s record.Setting) bool { return s.Name == "Redis" })
	described.Settings[i].Value = fmt.Sprintf("your own: %s, masters %d, replicas %d each, with its own settings. Its memory, keys and commands include those of its other clients",
		topologyOf(shape), shape.Shards, shape.Replicas)
	described.Unknowable = append(slices.Clone(described.Unknowable), "redis_slow_commands")
}

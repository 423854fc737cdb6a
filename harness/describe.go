package harness

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	labservers "github.com/cachelab/cachelab/internal/servers"
	"github.com/cachelab/cachelab/internal/theory"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// Version is the lab's own: a tag, or the commit that it was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/cachelab/cachelab" && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}

// describe writes down all that a reader of the run needs besides its trials.
func describe(ctx context.Context, s *scenarios.Scenario, variants []*scenarios.Scenario, lab *labservers.Lab, options Options) (*record.Run, error) {
	run := &record.Run{
		Format: record.Format, Scenario: s.Name, Title: s.Title, Story: s.Story, Started: time.Now().Truncate(time.Second),
		Duration: s.Duration, Seed: s.Seed, Repeats: s.Repeats, Overrides: s.Changes(),
		SLO: record.SLO(variants[0].SLO), Expect: s.Expect, Skipped: s.Skipped(), Environment: environment(),
	}
	if s.ScaleText() != "" {
		run.Scale = &record.Scale{Text: s.ScaleText(), Factor: s.Scale}
	}
	for _, stream := range s.Traffic {
		run.Streams = append(run.Streams, stream.Name)
	}
	for _, w := range s.Windows {
		run.Windows = append(run.Windows, record.Window{Name: w.Name, Start: w.Start, Stop: min(cmp.Or(w.Stop, s.Duration), s.Duration)})
	}
	var redisVersions, postgresVersions []string
	for i, variant := range variants {
		redis, err := lab.RedisProgram(ctx, variant.Redis.Image)
		if err != nil {
			return run, err
		}
		postgres, err := lab.DatabaseProgram(ctx, variant.Database.Image)
		if err != nil {
			return run, err
		}
		redisVersions, postgresVersions = append(redisVersions, redis.Version), append(postgresVersions, postgres.Version)
		run.Strategies = append(run.Strategies, describeStrategy(variant.Strategies[i], variant))
		options.describeOwn(&run.Strategies[i], variant)
		if shape, borrowed := lab.Borrowed(); borrowed {
			describeBorrowed(&run.Strategies[i], shape)
		}
		for _, setting := range variant.Scaled() {
			if !slices.Contains(run.Scale.Settings, setting) {
				run.Scale.Settings = append(run.Scale.Settings, setting)
			}
		}
		if variant.Redis.Image != "" || variant.Database.Image != "" {
			run.Strategies[i].Settings = append(run.Strategies[i].Settings, record.Setting{Name: "Images", Value: fmt.Sprintf("Redis %s from %s, PostgreSQL %s from %s",
				redis.Version, cmp.Or(variant.Redis.Image, "the lab's own"), postgres.Version, cmp.Or(variant.Database.Image, "the lab's own"))})
		}
	}
	distinct := func(all []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), " and ")
	}
	run.Environment.Redis, run.Environment.PostgreSQL, run.Environment.Docker = distinct(redisVersions), distinct(postgresVersions), lab.Engine
	return run, nil
}

func describeStrategy(strategy scenarios.Strategy, s *scenarios.Scenario) record.Strategy {
	described := record.Strategy{
		Name: strategy.Name, Control: strategy.Control, Own: strategy.Own, Capacity: s.Database.Capacity(), Timeout: s.App.Timeout, QueryTime: s.Database.QueryTime,
		Expiry: s.Expiry(), Settings: settings(s), Predictions: theory.Predict(s, strategy),
	}
	for _, kind := range strategies.Kinds() {
		for _, layer := range strategy.Use {
			if own, _ := strategies.KindOf(layer); own.Name == kind.Name {
				described.Layers = append(described.Layers, record.Layer{Type: kind.Name, Text: scenarios.DescribeLayer(layer)})
				described.Prices = append(described.Prices, kind.Price)
			}
		}
	}
	for _, action := range strategy.Actions {
		described.Actions = append(described.Actions, scenarios.DescribeAction(action))
		if price := action.Kind().Price; !slices.Contains(described.Prices, price) {
			described.Prices = append(described.Prices, price)
		}
	}
	var reliances []string
	for _, change := range strategy.Set {
		described.Changes = append(described.Changes, change.String())
		if spec := redisSpec(s, scenarios.Strategy{}); change.Path == "redis.topology" && s.Redis.Topology != scenarios.Standalone {
			described.Prices = append(described.Prices, fmt.Sprintf("%d Redis processes to run", spec.Shards*(1+spec.Replicas)+spec.Sentinels))
		} else if change.Path == "faults" {
			reliances = append(reliances, "its own list of faults") // too long to quote
		} else {
			reliances = append(reliances, change.String())
		}
	}
	if len(reliances) > 0 {
		described.Prices = append(described.Prices, "relying on "+strings.Join(reliances, " with "))
	}
	return described
}

func settings(s *scenarios.Scenario) []record.Setting {
	spec := redisSpec(s, scenarios.Strategy{})
	servers, client := s.Redis.Topology, ""
	switch s.Redis.Topology {
	case scenarios.Sentinel:
		servers += fmt.Sprintf(": 1 master, replicas %d, Sentinels %d, down-after %v, failover-timeout %v",
			spec.Replicas, spec.Sentinels, spec.FailureTimeout, spec.FailoverTimeout())
		client = ", asks a Sentinel for the master on each new connection"
	case scenarios.Cluster:
		servers += fmt.Sprintf(": %d masters, replicas %d each, node timeout %v, cluster-allow-replica-migration no, cluster-require-full-coverage %s",
			spec.Shards, spec.Replicas, spec.FailureTimeout, cmp.Or(spec.Config["cluster-require-full-coverage"], "yes"))
		client = fmt.Sprintf(", follows %d redirects, reloads the topology every %v", maxRedirects, s.App.TopologyRefresh)
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Config)) {
		if !strings.Contains(servers, name+" ") {
			servers += ", " + name + " " + cmp.Or(spec.Config[name], `""`)
		}
	}
	if spec.Config["save"] == "" && spec.Config["appendonly"] != "yes" {
		servers += ", no persistence"
	}
	warm := s.Cache.Warm
	if warm == scenarios.Together {
		warm += fmt.Sprintf(", %v before 0s", s.Cache.Age)
	}
	all := []record.Setting{
		{Name: "Redis", Value: servers},
		{Name: "Redis client", Value: fmt.Sprintf("%s, %d connections per instance and node, timeout %v a step, no retries%s",
			s.App.Client, s.App.RedisConnections, s.App.RedisTimeout, client)},
		{Name: "Cache", Value: fmt.Sprintf("TTL %v, warm: %s", s.Cache.TTL, warm)},
		{Name: "Database", Value: fmt.Sprintf("%d rows of %d bytes, %v a query, one first-in first-out pool of %d connections, queries never cancelled",
			s.Database.Rows, s.Database.ValueSize, s.Database.QueryTime, s.Database.Connections)},
		{Name: "App", Value: fmt.Sprintf("instances %d, timeout %v, retries %d, on a cache error: %s",
			s.App.Instances, s.App.Timeout, s.App.Retries, s.App.OnCacheError)},
	}
	if s.Database.Cores > 0 {
		all = append(all, record.Setting{Name: "Database cores", Value: fmt.Sprintf("%d statements at once; the rest wait inside PostgreSQL", s.Database.Cores)})
	}
	if s.App.AttemptTimeout > 0 {
		all = append(all, record.Setting{Name: "App attempts", Value: fmt.Sprintf("each attempt at a read has %v", s.App.AttemptTimeout)})
	}
	if s.Workload().Writes() {
		all = append(all, record.Setting{Name: "Database writes", Value: fmt.Sprintf("%v a statement, on the same pool, one at a time for each id, never retried", s.Database.WriteTime)})
	}
	if w := s.CacheWriter; w != nil {
		all = append(all, record.Setting{Name: "Cache writer", Value: fmt.Sprintf("%v numbered keys a second, of %d bytes, on a client like the app's", w.Rate, w.ValueSize)})
	}
	return all
}

// environment leaves blank what the system will not tell.
func environment() record.Environment {
	env := record.Environment{
		Cachelab: Version(), Go: runtime.Version(),
		OS: runtime.GOOS + "/" + runtime.GOARCH, Cores: min(runtime.GOMAXPROCS(0), runtime.NumCPU()),
	}
	if platform, _, version, err := host.PlatformInformation(); err == nil {
		env.OS = fmt.Sprintf("%s %s (%s)", platform, version, env.OS)
	}
	if processors, err := cpu.Info(); err == nil && len(processors) > 0 {
		env.CPU = processors[0].ModelName
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		env.Memory = memory.Total
	}
	return env
}

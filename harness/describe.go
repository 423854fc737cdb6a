package harness

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/record"
)

const modulePath = "github.com/cachelab/cachelab"

// Version is the lab's own: a tag, or the commit that it was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}

// describe adds the time, the machine and the servers' versions to what the plans say of a run.
func (l *Lab) describe(ctx context.Context, planned *plan.Run) (*record.Run, error) {
	run := planned.Describe()
	run.Started = time.Now().Truncate(time.Second)
	run.Environment = environment()
	run.Environment.Runtime, run.Environment.Docker = string(l.runtime), l.servers.Engine

	var redisVersions, databaseVersions []string
	for i, p := range planned.Plans {
		redisImage, databaseImage := p.Scenario.Redis.Image, p.Scenario.Database.Image
		redis, err := l.servers.RedisProgram(ctx, redisImage)
		if err != nil {
			return nil, err
		}
		database, err := l.servers.DatabaseProgram(ctx, databaseImage)
		if err != nil {
			return nil, err
		}
		redisVersions = append(redisVersions, redis.Version)
		databaseVersions = append(databaseVersions, database.Version)
		if redisImage != "" || databaseImage != "" {
			images := fmt.Sprintf("Redis %s from %s, PostgreSQL %s from %s",
				redis.Version, cmp.Or(redisImage, "the lab's own"), database.Version, cmp.Or(databaseImage, "the lab's own"))
			run.Strategies[i].Settings = append(run.Strategies[i].Settings, record.Setting{Name: "Images", Value: images})
		}
	}
	run.Environment.Redis, run.Environment.PostgreSQL = distinct(redisVersions), distinct(databaseVersions)
	return run, nil
}

func distinct(versions []string) string {
	slices.Sort(versions)
	return strings.Join(slices.Compact(versions), " and ")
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

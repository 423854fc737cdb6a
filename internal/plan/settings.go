package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/redisclient"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

type settings []record.Setting

func (s *settings) add(name, format string, args ...any) {
	*s = append(*s, record.Setting{Name: name, Value: fmt.Sprintf(format, args...)})
}

// settings says in words what a strategy ran on. It has no host and no command, since reports get passed around.
func (p *Plan) settings(external bool) []record.Setting {
	var all settings
	if external {
		all.add("Redis", "your own: %s, masters %d, replicas %d each, with its own settings. Its memory, keys and commands include those of its other clients",
			p.Scenario.Redis.Topology, p.Redis.Shards, p.Redis.Replicas)
	} else {
		all.add("Redis", "%s", p.redisSetting())
	}
	if p.App == Service {
		p.addServiceSettings(&all)
	} else {
		p.addFleetSettings(&all)
	}
	return all
}

func (p *Plan) redisSetting() string {
	spec := p.Redis
	text := p.Scenario.Redis.Topology
	switch p.Scenario.Redis.Topology {
	case scenarios.Sentinel:
		text += fmt.Sprintf(": 1 master, replicas %d, Sentinels %d, down-after %v, failover-timeout %v",
			spec.Replicas, spec.Sentinels, spec.FailureTimeout, spec.FailoverTimeout())
	case scenarios.Cluster:
		fullCoverage := cmp.Or(spec.Config["cluster-require-full-coverage"], "yes")
		text += fmt.Sprintf(": %d masters, replicas %d each, node timeout %v, cluster-allow-replica-migration no, cluster-require-full-coverage %s",
			spec.Shards, spec.Replicas, spec.FailureTimeout, fullCoverage)
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Config)) {
		if !strings.Contains(text, name+" ") {
			text += ", " + name + " " + cmp.Or(spec.Config[name], `""`)
		}
	}
	if spec.Config["save"] == "" && spec.Config["appendonly"] != "yes" {
		text += ", no persistence"
	}
	return text
}

func (p *Plan) addFleetSettings(all *settings) {
	s := p.Scenario
	app, database := s.App, s.Database
	var discovery string
	switch s.Redis.Topology {
	case scenarios.Sentinel:
		discovery = ", asks a Sentinel for the master on each new connection"
	case scenarios.Cluster:
		discovery = fmt.Sprintf(", follows %d redirects, reloads the topology every %v",
			redisclient.MaxRedirects, app.TopologyRefresh)
	}
	all.add("Redis client", "%s, %d connections per instance and node, timeout %v a step, no retries%s",
		app.Client, app.RedisConnections, app.RedisTimeout, discovery)
	all.addCache(s.Cache)
	all.add("Database", "%d rows of %d bytes, %v a query, one first-in first-out pool of %d connections, queries never cancelled",
		database.Rows, database.ValueSize, database.QueryTime, database.Connections)
	all.add("App", "instances %d, timeout %v, retries %d, on a cache error: %s",
		app.Instances, app.Timeout, app.Retries, app.OnCacheError)
	all.addCores(database)
	if app.AttemptTimeout > 0 {
		all.add("App attempts", "each attempt at a read has %v", app.AttemptTimeout)
	}
	if p.Use.Writes {
		all.add("Database writes", "%v a statement, on the same pool, one at a time for each id, never retried",
			database.WriteTime)
	}
	all.addCacheWriter(s.CacheWriter)
}

func (p *Plan) addServiceSettings(all *settings) {
	s := p.Scenario
	all.addCache(s.Cache)
	all.addCores(s.Database)
	all.addCacheWriter(s.CacheWriter)
	if p.Service.OwnSchema() {
		all.add("Database", "the service's own schema, whose queries take what they take")
	} else {
		all.add("Database", "%d rows of %d bytes, %v a query, %d connections divided among the copies",
			s.Database.Rows, s.Database.ValueSize, s.Database.QueryTime, s.Database.Connections)
	}
	all.add("App", "%d copies of your service, with its own clients and retries, asked over HTTP/1.1 with a timeout of %v",
		s.App.Instances, s.App.Timeout)
}

func (s *settings) addCache(cache scenarios.Cache) {
	warm := cache.Warm
	if warm == scenarios.Together {
		warm += fmt.Sprintf(", %v before 0s", cache.Age)
	}
	s.add("Cache", "TTL %v, warm: %s", cache.TTL, warm)
}

func (s *settings) addCores(database scenarios.Database) {
	if database.Cores > 0 {
		s.add("Database cores", "%d statements at once; the rest wait inside PostgreSQL", database.Cores)
	}
}

func (s *settings) addCacheWriter(writer *scenarios.CacheWriter) {
	if writer != nil {
		s.add("Cache writer", "%v numbered keys a second, of %d bytes, on a client like the app's",
			writer.Rate, writer.ValueSize)
	}
}

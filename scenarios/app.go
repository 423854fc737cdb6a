package scenarios

import (
	"slices"
	"time"

	"github.com/cachelab/cachelab/strategies"
)

// App is the fleet of instances that serves the traffic.
type App struct {
	Instances        int           `yaml:"instances" range:"1..100000"`
	Timeout          time.Duration `yaml:"timeout" range:"1ms..10m"`
	AttemptTimeout   time.Duration `yaml:"attempt_timeout,omitempty" range:"1ms..10m"`
	Retries          int           `yaml:"retries" range:"0..10"`
	RedisTimeout     time.Duration `yaml:"redis_timeout" range:"1ms..10m"`
	RedisConnections int           `yaml:"redis_connections" range:"1..256"`
	TopologyRefresh  time.Duration `yaml:"topology_refresh" range:"100ms..1h"`
	OnCacheError     string        `yaml:"on_cache_error" oneof:"database fail miss"`
	Client           string        `yaml:"client" oneof:"pooled pipelined"`

	// Workers is how many requests an instance serves at once. Zero: there is no limit.
	Workers int `yaml:"workers,omitempty" range:"0..100000" scale:"exact"`
	// Backlog is how many more may wait for a worker. Unset, it is 2048.
	Backlog      *int   `yaml:"backlog,omitempty" range:"0..100000" scale:"yes"`
	AfterTimeout string `yaml:"after_timeout,omitempty" oneof:"cancel finish"`
	// Connections gives each instance a database pool of its own. Zero: they share one of Database.Connections.
	Connections     int           `yaml:"connections,omitempty" range:"0..1000000" scale:"exact"`
	PoolTimeout     time.Duration `yaml:"pool_timeout,omitempty" range:"0s..10m"`
	OnDatabaseError string        `yaml:"on_database_error,omitempty" oneof:"fail cache_not_found cache_error delete"`
	// ErrorTTL is how long a database error stays in the cache. Zero: as long as a row.
	ErrorTTL time.Duration `yaml:"error_ttl,omitempty" range:"0s..8760h"`
}

const (
	defaultConnections = 20
	defaultBacklog     = 2048
)

func defaultApp() App {
	return App{
		Instances: 4, Timeout: time.Second, RedisTimeout: 250 * time.Millisecond, RedisConnections: 32,
		TopologyRefresh: time.Second, OnCacheError: "database", Client: "pooled",
		AfterTimeout: "cancel", OnDatabaseError: "fail",
	}
}

// Finishes says that a handler runs to its end even when its caller has gone.
func (a App) Finishes() bool { return a.AfterTimeout == "finish" }

// Pools is the number of database pools in the fleet.
func (a App) Pools() int {
	if a.Connections > 0 {
		return a.Instances
	}
	return 1
}

// settleApp fills in the defaults that follow from other settings.
func (s *Scenario) settleApp() {
	if s.App.Workers > 0 && s.App.Backlog == nil {
		s.App.Backlog = new(defaultBacklog)
	}
	if s.App.Connections > 0 {
		s.Database.Connections = s.App.Instances * s.App.Connections
	}
}

// sets says whether the strategy's own set gives a key.
func (s Strategy) sets(section, key string) bool {
	return slices.ContainsFunc(s.Set, func(o Override) bool { return o.sets(section, key) })
}

func (o Override) sets(section, key string) bool {
	changed := &node{shape: mapping}
	return o.apply(changed) == nil && changed.has(section, key)
}

func (n *node) has(section, key string) bool {
	return n.get(section) != nil && n.get(section).get(key) != nil
}

// hasOwnPools says whether the instances have a pool each, under any strategy.
func (s *Scenario) hasOwnPools() bool {
	return s.App.Connections > 0 || slices.ContainsFunc(s.Strategies, func(st Strategy) bool { return st.sets("app", "connections") })
}

// checkApp refuses settings that contradict each other, or that would do nothing.
func (s *Scenario) checkApp(root *node, strategy Strategy) error {
	app := s.App
	pooled := app.Instances * app.Connections
	// Where only this strategy has pools of its own, the top level's size is for the others.
	sized := strategy.sets("database", "connections") || root.has("database", "connections") && !strategy.sets("app", "connections")
	cachesErrors := app.OnDatabaseError == strategies.CacheNotFound || app.OnDatabaseError == strategies.CacheError
	switch {
	case app.Backlog != nil && app.Workers == 0:
		return root.at("app", "backlog").errorf("backlog needs app.workers, since with no limit on workers no request waits for one")
	case pooled > 0 && sized && pooled != s.Database.Connections:
		return root.at("app", "connections").errorf("%d instances with %d connections each have %d, and database.connections is %d; "+
			"set that to %[3]d or leave it out", app.Instances, app.Connections, pooled, s.Database.Connections)
	case app.ErrorTTL > 0 && !cachesErrors:
		return root.at("app", "error_ttl").errorf("error_ttl needs on_database_error: cache_not_found or cache_error")
	}
	return nil
}

// mostConnections is the most that all the pools hold, also after the strategy's actions.
func (s *Scenario) mostConnections(strategy Strategy) int {
	pools := s.App.Pools()
	return pools * strategy.MostConnections(Database{Connections: s.Database.Connections / pools})
}

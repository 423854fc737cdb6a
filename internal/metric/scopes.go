package metric

import (
	"slices"
	"strings"
)

var (
	ofWholeTrial = []string{
		"db_queries_server", "stale_entries", "diverged_entries", "lost_writes", "detection_s", "promotion_s", "client_recovery_s",
	}
	// ofNoWindow need the trial from start to end.
	ofNoWindow = []string{"outage_s", "recovery", "recovery_s", "last_second_success", "last_second_shed"}
	// ofNoRequests begin the names of the servers' own metrics, which no stream or operation has.
	ofNoRequests = []string{
		"redis_", "replica", "cache_write", "lost_cache_writes", "full_resyncs", "partial_resyncs", "key_loads_peak", "db_writes", "lag_",
		"workers_", "backlog_",
	}
)

// OfKeyspaces lists the metrics that a keyspace has. Its requests are the keys that were read.
func OfKeyspaces() []string {
	return []string{
		"requests", "hit_ratio", "stale", "wrong", "db_demand", "db_queries", "db_writes", "db_peak_qps", "db_queries_peak_qps",
		"db_capacity_qps", "db_peak_load", "db_sustained_qps", "db_sustained_load",
	}
}

// Measured says whether the path's scope ever has its metric.
func (p Path) Measured() bool {
	scope, _, metric := p.Split()
	switch {
	case scope == "", p == "writes.lost_writes", p == "writes.db_writes":
		return true
	case scope == "keyspaces":
		return slices.Contains(OfKeyspaces(), metric)
	case slices.Contains(ofWholeTrial, metric):
		return false
	case scope == "windows":
		return !slices.Contains(ofNoWindow, metric)
	}
	return !slices.ContainsFunc(ofNoRequests, func(start string) bool { return strings.HasPrefix(metric, start) })
}

// asRun begin the names of the counts that would not grow in step with the traffic: the Redis
// servers' own, those of the cache writer, which is never scaled, and those of a single key.
var asRun = []string{
	"redis_peak", "redis_ops", "redis_evictions", "redis_expiries", "redis_rejected", "redis_slow", "redis_forks",
	"full_resyncs", "partial_resyncs", "cache_write", "lost_cache_writes", "key_loads_peak",
}

// GrowsWithTraffic is true of a count or a rate that may be multiplied up from a run at a smaller scale.
func (p Path) GrowsWithTraffic() bool {
	kind, numeric := kinds[p.Metric()]
	stays := slices.ContainsFunc(asRun, func(start string) bool { return strings.HasPrefix(p.Metric(), start) })
	return numeric && (kind.Unit == Count || kind.Unit == Rate) && !stays
}

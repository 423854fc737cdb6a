package record

import "time"

// Keyspace is one kind of key, as a strategy met it at the run's size.
type Keyspace struct {
	Name      string        `json:"name"`
	Rows      int64         `json:"rows"`
	TTL       time.Duration `json:"ttl_ns"`
	ValueSize int64         `json:"value_size"`
	QueryTime time.Duration `json:"query_time_ns"`
	// OnlyInRedis says that it has no database behind it. A read that finds its entry gone is a wrong answer.
	OnlyInRedis bool `json:"only_in_redis,omitempty"`
}

// Read is what each request of a stream reads of one keyspace.
type Read struct {
	Stream   string `json:"stream"`
	Keyspace string `json:"keyspace"`
	Count    int    `json:"count"` // zero for a trace, whose requests differ
	Batch    bool   `json:"batch,omitempty"`
	// HitRatio is the one that the scenario asked for, or zero. To give it, the reads follow a Zipf
	// law of the given Skew over the WorkingSet, and ColdShare of them ask for a row that is not cached.
	HitRatio   float64 `json:"hit_ratio,omitempty"`
	WorkingSet int64   `json:"working_set,omitempty"` // at the run's size
	Skew       float64 `json:"skew,omitempty"`
	ColdShare  float64 `json:"cold_share,omitempty"`
}

// KeyspaceTally counts keys, where a Tally counts requests. Each falls in the bucket in which it happened.
type KeyspaceTally struct {
	Lookups
	Stale  int64 `json:"stale,omitempty"`
	Wrong  int64 `json:"wrong,omitempty"`
	Loads  Loads `json:"loads"` // a batch is one
	Writes int64 `json:"db_writes,omitempty"`
}

// Lookups counts the keys that were read, and those of them that the first lookup found in a cache.
// A request that failed counts the keys that it had reached.
type Lookups struct {
	Keys    int64 `json:"keys,omitempty"`
	KeyHits int64 `json:"key_hits,omitempty"`
}

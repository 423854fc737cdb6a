package harness_test

import (
	"testing"

	"github.com/cachelab/cachelab/internal/labtest"
)

// At this scale there are 500 pages a second. One in eleven misses an offer, and one in ten its stock.
func TestPagesHaveTheHitRatiosAndTheDemandThatWereAskedFor(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	holds(t, `
scale: 1/60
duration: 4s
redis: {topology: cluster}
cache: {warm: staggered}
database: {capacity: 30000}
app: {instances: 50, connections: 10}
keyspaces:
  - {name: offer, rows: 600000, ttl: 1h, query_time: 3ms}
  - {name: stock, rows: 600000, ttl: 30s, query_time: 1ms}
  - {name: cart, rows: 60000, source: none}
traffic:
  - name: pages
    rate: 30000
    reads:
      - {keyspace: offer, count: 10, load: batch, hit_ratio: 99%}
      - {keyspace: stock, hit_ratio: 90%}
      - {keyspace: cart}
  - {name: orders, rate: 600, keyspace: stock, writes: 100%}
strategies: [{name: today}]
expect:
  - today.success_ratio > 0.995 and today.redis_errors == 0 and today.wrong == 0
  - abs(today.keyspaces.offer.hit_ratio - 0.99) < 0.002
  - abs(today.keyspaces.stock.hit_ratio - 0.9) < 0.02
  - today.keyspaces.cart.hit_ratio == 1 and today.keyspaces.cart.db_demand == 0
  - abs(today.db_demand / (4 * 500 * (1 - 0.99 ** 10 + 0.1)) - 1) < 0.2`)
}

// The pool alone would allow 10,000 queries a second.
func TestTheDatabaseKeepsToItsCapacity(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	holds(t, `
duration: 2s
database: {capacity: 150, query_time: 2ms, connections: 20}
app: {timeout: 200ms}
traffic: [{name: users, rate: 500}]
windows: [{name: saturated, start: 500ms, stop: 2s}]
strategies: [{name: uncached, use: [no_cache]}]
expect:
  - abs(uncached.windows.saturated.db_queries / (1.5 * 150) - 1) < 0.1`)
}

func TestFaultsAndGuardsKeepToTheirKeyspace(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	holds(t, `
duration: 2s
database: {rows: 2000, query_time: 40ms, connections: 8}
app: {instances: 2, timeout: 300ms}
keyspaces: [{name: offer}, {name: stock}, {name: cart, rows: 50, source: none}]
traffic:
  - {name: browsing, rate: 500, keyspace: offer, keys: {pattern: uniform}}
  - {name: buying, rate: 200, reads: [{keyspace: cart, keys: {pattern: uniform}}, {keyspace: stock, hit_ratio: 90%}]}
faults:
  - {at: 200ms, type: delete, keyspace: offer, share: 100%}
  - {at: 200ms, type: delete, keyspace: cart, hottest: 10}
strategies:
  - name: shared
  - {name: fenced, use: [{bulkhead: {keyspace: offer, limit: 4}}]}
expect:
  - shared.keyspaces.offer.hit_ratio < 0.3 and shared.keyspaces.stock.hit_ratio > 0.8
  - shared.traffic.buying.failed > 15
  - fenced.traffic.buying.failed + fenced.traffic.buying.shed < 3 and fenced.traffic.browsing.shed > 300
  - fenced.keyspaces.cart.wrong >= 8 and fenced.keyspaces.cart.wrong < 14 and fenced.keyspaces.stock.wrong == 0`)
}

// Each of the 4 instances asks Redis about once for each of the 100 rows. Without a local cache, it is asked 4,000 times.
func TestAPipelineAsksRedisOnlyForWhatTheLocalCacheLacks(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	run := play(t, `
duration: 2s
database: {rows: 100}
traffic: [{name: pages, rate: 100, arrivals: constant, keys: {pattern: uniform, per_request: 20}}]
strategies: [{name: both, use: [pipeline, {local_cache: {ttl: 1m}}]}]`, nil)
	var commands int64
	for _, bucket := range run.Trials[0].Buckets {
		commands += bucket.RedisCalls
	}
	if commands < 380 || commands > 480 {
		t.Errorf("Redis was sent %d commands", commands)
	}
}

# The scenario of docs/production.md: a marketplace's search page, at its real size.
title: Search pages when a Redis shard is lost
scale: auto
duration: 16s
until: recovered
cache: {warm: staggered}
redis: {topology: cluster, shards: 3, failure_timeout: 4s}
database: {capacity: 4000}
app: {instances: 32, connections: 8, workers: 100, after_timeout: finish}
keyspaces:
  - {name: listing, rows: 500000, ttl: 1h, value_size: 500, query_time: 4ms}
  - {name: stock, rows: 500000, ttl: 5m, query_time: 2ms}
traffic:
  - name: pages
    rate: 15000
    reads:
      - {keyspace: listing, count: 10, load: batch, hit_ratio: 99.5%}
      - {keyspace: stock, hit_ratio: 97%}
  - {name: restocking, rate: 100, keyspace: stock, writes: 100%, keys: {pattern: uniform}}
faults: [{at: 1s, type: kill, target: master, shard: 0}]
slo: {success: 99%, p99: 200ms}
strategies:
  - name: today
  - {name: bulkhead, use: [bulkhead]}
  - {name: quick_failover, set: {redis.failure_timeout: 1s}}

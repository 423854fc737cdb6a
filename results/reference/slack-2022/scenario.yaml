version: 1
name: slack-2022
title: "Slack, 2022: one costly kind of miss keeps the cache from refilling"
story: "A rollout had cache nodes replaced by empty ones. A starting client that missed a group conversation queried every shard of the database, and those queries timed out, so the cache did not refill. Slack throttled client start-up, which let the connected users work. That much is the source's. This is a model of the mechanism, and every other number is ours: a quarter of the keys are lost at 1 s, a start-up reads 20 of them, and the operator acts at 3 s.\n"
question: "When one kind of request overloads the database with its misses, what lets the cache refill?"
focus:
  - success_ratio
  - traffic.connected.success_ratio
duration: 7s
seed: 1
repeats: 1
redis:
  topology: standalone
  failure_timeout: 1s
database:
  rows: 10000
  max_id: 1000000000000
  value_size: 200
  query_time: 20ms
  write_time: 5ms
  connections: 10
app:
  instances: 4
  timeout: 300ms
  retries: 0
  redis_timeout: 250ms
  redis_connections: 32
  topology_refresh: 1s
  on_cache_error: database
  client: pooled
  after_timeout: cancel
  on_database_error: fail
cache:
  ttl: 4h0m0s
  warm: staggered
  age: 0s
keyspaces:
  - {name: group, rows: 1200, query_time: 100ms}
  - {name: message, rows: 200, query_time: 5ms}
traffic:
  - {name: starting, rate: 250, arrivals: poisson, keys: {pattern: zipf, skew: 0.9, ids: plausible}, reads: [{keyspace: group, count: 20, load: batch, keys: {pattern: uniform, skew: 0.9, ids: plausible}}]}
  - {name: connected, rate: 750, arrivals: poisson, keys: {pattern: uniform, skew: 0.9, ids: plausible}, keyspace: message, hit_ratio: 80%}
faults:
  - {type: delete, label: "a quarter of the keys move to empty nodes", at: 1s, target: redis, share: 25%}
windows:
  - {name: before, start: 0s, stop: 1s}
  - {name: stuck, start: 2s, stop: 2.7s}
  - {name: end, start: 6s}
strategies:
  - {name: wait, label: "Only pausing the rollout"}
  - {name: coalesce, label: "Coalescing the misses", actions: [{type: enable, at: 3s, layer: {singleflight: {context: caller}}}]}
  - {name: throttle_starts, label: "Throttling only start-ups", actions: [{type: enable, at: 3s, layer: {rate_limit: {rate: 70, by: token_bucket, stream: starting}}}]}
  - {name: throttle_all, label: "The same limit on all queries", actions: [{type: enable, at: 3s, layer: {rate_limit: {rate: 70, by: token_bucket}}}], control: true}
  - {name: cheap_query, label: "A cheap query", set: {keyspaces.group.query_time: 5ms}, control: true}
expect:
  - "wait.windows.before.success_ratio > 0.99"
  - "wait.recovery == \"collapsed\" and wait.traffic.starting.success_ratio < 0.45 and wait.traffic.connected.success_ratio < 0.93"
  - "coalesce.recovery == \"collapsed\" and coalesce.windows.end.success_ratio < 0.8"
  - "throttle_starts.windows.stuck.success_ratio < 0.8 and throttle_starts.windows.end.success_ratio > 0.98"
  - "throttle_all.windows.end.db_sustained_load < 1 and throttle_all.windows.end.success_ratio < 0.95"
  - "throttle_starts.traffic.connected.shed == 0 and throttle_all.traffic.connected.shed > 250"
  - "cheap_query.success_ratio > 0.99"

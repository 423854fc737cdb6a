version: 1
name: stored
title: "A small run that every release must open"
duration: 1s
seed: 1
repeats: 1
redis:
  topology: standalone
  failure_timeout: 1s
database:
  rows: 20
  max_id: 1000000000000
  value_size: 200
  query_time: 20ms
  connections: 20
app:
  instances: 4
  timeout: 1s
  retries: 0
  redis_timeout: 250ms
  redis_connections: 32
  topology_refresh: 1s
  on_cache_error: database
  client: pooled
cache:
  ttl: 4h0m0s
  warm: together
  age: 0s
traffic:
  - {name: users, rate: 50, arrivals: constant, keys: {pattern: zipf, skew: 0.9, ids: plausible}}
faults:
  - {type: kill, name: crash, at: 200ms, for: 200ms, target: master}
windows:
  - {name: down, start: 200ms, stop: 400ms}
strategies:
  - {name: naive}
  - {name: strict, use: [{singleflight: {}}], set: {app.on_cache_error: fail}}
slo:
  success: 99%
expect:
  - "naive.requests == 50"
  - "strict.windows.down.failed > 5"

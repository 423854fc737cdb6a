version: 1
name: wikimedia-2020
title: "Wikimedia, 2020: one hot page fills a cache node's link"
story: "Breaking news brought a surge of edits and views. Workers queued on the lock for parsing, the links of two memcached servers filled, and the application servers were almost wholly unavailable for an hour. That much is the source's. This is a model of the mechanism, and every other number is ours: from 1 s, a crowd asks for a page of 64 KB that is edited once a second, at three times what its node's link can carry.\n"
question: "When one large, hot value fills a cache node's link, what keeps the rest of the site up?"
focus:
  - success_ratio
  - traffic.readers.success_ratio
duration: 6s
seed: 1
repeats: 1
redis:
  topology: cluster
  failure_timeout: 1s
  replicas: 0
database:
  rows: 10000
  max_id: 1000000000000
  value_size: 200
  query_time: 20ms
  write_time: 5ms
  connections: 20
app:
  instances: 4
  timeout: 1s
  retries: 0
  redis_timeout: 1s
  redis_connections: 32
  topology_refresh: 1s
  on_cache_error: database
  client: pooled
  workers: 8
  after_timeout: finish
  on_database_error: fail
cache:
  ttl: 4h0m0s
  warm: together
  age: 0s
keyspaces:
  - {name: page, rows: 1, value_size: 65536, query_time: 100ms}
  - {name: other, rows: 3000, query_time: 5ms}
traffic:
  - {name: readers, rate: 200, arrivals: poisson, keys: {pattern: zipf, skew: 0.9, ids: plausible}, reads: [{keyspace: other, count: 3, load: batch, keys: {pattern: uniform, skew: 0.9, ids: plausible}}]}
  - {name: crowd, start: 1s, rate: 200, arrivals: poisson, keys: {pattern: zipf, skew: 0.9, ids: plausible}, keyspace: page}
  - {name: editors, start: 1s, rate: 1, arrivals: constant, keys: {pattern: zipf, skew: 0.9, ids: plausible}, writes: 100%, keyspace: page}
faults:
  - {type: bandwidth, name: links, label: "each cache node's link is limited", at: 0s, target: redis, rate: 4194304}
windows:
  - {name: before, start: 0s, stop: 1s}
  - {name: news, label: "a crowd asks for one large page", start: 1s}
  - {name: end, start: 4s}
strategies:
  - {name: lock, label: "Only the lock", use: [{mutex: {lease: 2s, release: owner, watchdog: false, fence: false, wait: poll, poll: 50ms, on_timeout: fail, keyspace: page}}]}
  - {name: short_wait, label: "A short wait for the lock", use: [{mutex: {lease: 2s, release: owner, watchdog: false, fence: false, wait: poll, poll: 50ms, max_wait: 60ms, on_timeout: shed, keyspace: page}}]}
  - {name: on_host, label: "A cache on each host", use: [{mutex: {lease: 2s, release: owner, watchdog: false, fence: false, wait: poll, poll: 50ms, on_timeout: fail, keyspace: page}}, {local_cache: {size: 10000, ttl: 500ms, invalidation: none, keyspace: page}}]}
  - {name: fast_links, label: "Links ten times as fast", use: [{mutex: {lease: 2s, release: owner, watchdog: false, fence: false, wait: poll, poll: 50ms, on_timeout: fail, keyspace: page}}], set: {faults.links.rate: 40mb, faults.links.label: "each cache node's link is limited"}, control: true}
expect:
  - "lock.windows.before.success_ratio > 0.99"
  - "lock.recovery == \"collapsed\" and lock.traffic.readers.success_ratio < 0.6 and lock.db_sustained_load < 0.3"
  - "short_wait.recovery == \"collapsed\" and short_wait.windows.end.success_ratio < 0.3"
  - "on_host.success_ratio > 0.98 and on_host.stale > 0"
  - "fast_links.success_ratio > 0.98"

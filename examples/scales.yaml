# A scenario that two cores can play at full size, so that smaller scales can be held to it.
# Try it with --scale 1/4 and --scale 1/16. docs/reference/scenarios.md has the results.
title: A quarter of the articles are lost
duration: 8s
cache: {warm: staggered}
database: {capacity: 640}
app: {instances: 32, connections: 4, redis_connections: 8, timeout: 500ms}
keyspaces:
  - {name: article, rows: 160000, ttl: 1h, query_time: 10ms}
  - {name: counter, rows: 64000, ttl: 10m, query_time: 2ms}
traffic:
  - name: pages
    rate: 1920
    reads:
      - {keyspace: article, count: 4, load: batch, hit_ratio: 99%}
      - {keyspace: counter, hit_ratio: 95%}
faults: [{at: 1s, type: delete, keyspace: article, share: 25%}]
strategies:
  - name: today
  - {name: guarded, use: [{bulkhead: {keyspace: article, limit: 64}}]}

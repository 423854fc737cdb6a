# Free play. Its layers start switched off, and its rate slider scales both streams.
name: free-play
redis:
  topology: sentinel
database:
  rows: 800
  query_time: 50ms
  connections: 20           # capacity: 400 queries a second
app:
  timeout: 300ms
  redis_timeout: 100ms
  redis_connections: 16
traffic:
  - {name: users, rate: 1200, keys: {pattern: uniform}}
  - {name: fans, rate: 800, keys: {pattern: uniform, count: 1}}
strategies:
  - name: app
    use: [local_cache, singleflight, mutex, detached_fill, breaker, {bulkhead: {limit: 20}}, newest_first]

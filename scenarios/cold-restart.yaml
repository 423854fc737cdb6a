# Cold restart: Redis crashes and is back at once. What it comes back with decides the rest.
version: 1
name: cold-restart
title: Redis restarts, with its data or without
story: >
  Redis crashes at 3 s and is back 200 ms later. Empty, it sends the database
  four times what that can serve. Persistence brings the data back, and is paid for
  while all is well, as a separate writer shows. Without it, the app can refill
  the cache before it lets misses through, or let them through gradually.
duration: 10s

database:
  query_time: 40ms
  connections: 20           # capacity: 500 queries a second
app:
  timeout: 300ms
  redis_timeout: 100ms
  on_cache_error: fail

traffic:
  - name: users
    rate: 2000
    keys: {pattern: uniform, count: 1000}

cache_writer: {rate: 200}

faults:
  - {name: crash, at: 3s, for: 200ms, type: restart}

windows:
  - {name: well, start: 0s, stop: 2.9s}

strategies:
  - name: no_persistence
  - name: rdb               # a snapshot every second or two; in production it is minutes
    set: {redis.config.save: "1 1", faults.crash.from: rdb}
  - name: aof_everysec
    set: {redis.config.appendonly: yes, redis.config.appendfsync: everysec, faults.crash.from: aof}
  - name: aof_always
    set: {redis.config.appendonly: yes, redis.config.appendfsync: always, faults.crash.from: aof}
  - name: prewarm
    use: [{prewarm: {hottest: 1000}}]
  - name: admission
    use: [{admission: {over: 3s}}]

slo: {success: 95%}

expect:
  - no_persistence.recovery == "collapsed"

# Lock expiry: a lease is a guess at how long the holder needs, and it is wrong both ways.
#
# Try:  --set faults.slow.delay=100ms        the rebuild fits the short lease: all are alike until the crash
version: 1
name: lock-expiry
title: A rebuild outlasts its lock, then a holder dies
story: >
  A hot key is rebuilt under a lock with a lease of 300 ms. From 0.5 s to 3 s
  queries take 1.2 s, and a writer keeps deleting the key, so holders outlive their
  leases and finish out of order. At 5 s the key is deleted once more, and the
  instances crash while one of them holds the lock.
duration: 8s

database:
  query_time: 200ms
  connections: 40
app:
  timeout: 2s

traffic:
  - name: readers
    rate: 300
    keys: {pattern: uniform, count: 1}
  - name: writer
    start: 0.6s
    stop: 3.2s
    rate: 10
    arrivals: constant
    writes: 100%
    keys: {pattern: uniform, count: 1}

faults:
  - {name: slow, at: 0.5s, for: 2.5s, type: slow_queries, delay: 1s}
  - {name: evict, at: 5s, type: delete, hottest: 1}
  - {name: crash, at: 5.1s, type: restart_app, target: app}

windows:
  - {name: slow, start: 0.5s, stop: 3s}
  - {name: after, start: 4.4s, stop: 5s}
  - {name: crashed, start: 5.2s, stop: 6s}

strategies:
  - name: blind
    use: [{mutex: {lease: 300ms, poll: 20ms, release: blind}}]
  - name: owner
    use: [{mutex: {lease: 300ms, poll: 20ms}}]
  - name: long_lease
    use: [{mutex: {lease: 10s, poll: 20ms}}]
  - name: watchdog
    use: [{mutex: {lease: 300ms, poll: 20ms, watchdog: true}}]
  - name: fenced
    use: [{mutex: {lease: 300ms, poll: 20ms, fence: true}}]

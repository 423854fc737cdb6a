# Logflare, August 2026: a reviewer saw that a cache which is refilled from a replica can get the old row back.
# Source: Logflare's pull requests 3883, 3914 and 3924. docs/lessons.md has the links and the model's limits.
version: 1
name: logflare-2026
title: "Logflare, 2026: a lagging replica refills the cache with old rows"
story: >
  Logflare invalidates its caches from PostgreSQL's log, and refills them from replicas. A reviewer warned that the
  invalidation can come before the replica has the change. No outage was reported. One proposed fix refused fills that
  an invalidation had overtaken, and another also read the primary. That much is the source's. This is a model of the
  mechanism, and every number is ours: the replica is 200 ms behind, the writes stop at 2.5 s, and the TTL is four hours.
question: What keeps a lagging replica from putting old rows back in the cache?
focus: [stale, db_demand]
duration: 5s

database:
  query_time: 5ms
  replica_lag: 200ms

traffic:
  - name: readers
    rate: 800
    keys: {pattern: uniform, count: 200}
  - name: writers
    start: 0.5s
    stop: 2.5s
    rate: 50
    writes: 100%
    keys: {pattern: uniform, count: 200}

windows:
  - {name: writing, start: 0.5s, stop: 2.5s, label: rows are updated}
  - {name: settled, start: 4s}

strategies:
  - name: replica
    label: Refilling from the replica
    use: [cdc]
  - name: fenced            # a lease refuses a fill whose query began before the invalidation; these begin after it
    label: Replica, with leases
    use: [cdc, lease]
  - name: double_delete
    label: Second delete after 600 ms
    use: [{double_delete: {delay: 600ms, first: after}}]
  - name: primary           # what Logflare proposed for its cache warmer
    label: Primary, with leases
    use: [cdc, lease]
    set: {database.replica_lag: 0s}

expect:
  # A lag of 200 ms leaves rows that are out of date until their TTL.
  - replica.stale_entries >= 20 and replica.windows.settled.stale > 50 and replica.max_staleness_ms > 2000
  - fenced.stale_entries >= 20 and fenced.windows.settled.stale > 50
  # A second delete that outlasts the lag ends the staleness, and does not prevent it.
  - double_delete.stale > 30 and double_delete.windows.settled.stale < 0.1 * replica.windows.settled.stale
  - primary.stale_entries == 0 and primary.stale < 0.1 * replica.stale

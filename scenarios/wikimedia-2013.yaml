# Wikimedia, 8 May 2013: one memcached server was cut off, and every application server blocked on it.
# Source: Wikitech, "Incidents/20130508-memcached". docs/lessons.md has the link and the model's limits.
version: 1
name: wikimedia-2013
title: "Wikimedia, 2013: one silent cache node ties up every worker"
story: >
  A switch fault cut off one memcached server, and all the application servers blocked on it. After 28 minutes
  an engineer took it out of the pool, and 2 minutes later the sites were back. That much is the source's.
  This is a model of the mechanism, and every other number is ours: at 1 s one node of three goes silent,
  each call to it holds one of 16 workers for 500 ms, and it is taken out at 4 s.
question: When one cache node goes silent and ties up every worker, what brings the site back?
focus: [success_ratio, backlog_peak]
duration: 7s

redis:
  topology: cluster
  replicas: 0
  config: {cluster-require-full-coverage: no}   # as with memcached, the other nodes carry on
  failure_timeout: 15s
database:
  query_time: 5ms           # capacity: 4,000 queries a second, far above the traffic
app:
  workers: 4                # in each of 4 instances; 200 calls a second of 500 ms each need 100 in all
  after_timeout: finish
  timeout: 1s
  redis_timeout: 500ms
  redis_connections: 64

traffic:
  - name: readers
    rate: 600
    keys: {pattern: uniform, count: 3000}

faults:
  - {name: silent, at: 1s, type: blackhole, shard: 1, label: one cache node goes silent}

windows:
  - {name: stuck, start: 2s, stop: 2.8s}
  - {name: end, start: 6s}

strategies:
  - name: wait
    label: Leaving the node in
  - name: more_workers
    label: Twice the workers
    set: {app.workers: 8}
  - name: remove_node       # what Wikimedia did; here the node is stopped, so that calls to it fail at once
    label: Taking the node out
    set:
      faults:
        - {name: silent, at: 1s, for: 3s, type: blackhole, shard: 1, label: one cache node goes silent}
        - {name: removed, at: 4s, type: kill, shard: 1, label: the node is taken out}
  - name: spare_workers
    label: 400 workers
    control: true
    set: {app.workers: 100}

expect:
  # A third of the keys are on the silent node, and nearly every request fails, with the database idle.
  - wait.windows.end.success_ratio < 0.05 and wait.db_sustained_load < 0.2
  # The workers are the cause: with enough of them, a third of the requests are slow and none fails.
  - spare_workers.success_ratio > 0.97 and spare_workers.workers_busy_peak > 80
  - more_workers.recovery == "collapsed" and more_workers.windows.end.success_ratio < 0.05
  - remove_node.windows.stuck.success_ratio < 0.05 and remove_node.windows.end.success_ratio > 0.99

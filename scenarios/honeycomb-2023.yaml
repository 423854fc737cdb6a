# Honeycomb, 25 July 2023: the job that kept a cache warm stopped, and nothing failed until much later.
# Source: "Incident Review: What Comes Up Must First Go Down". docs/lessons.md has the link and the model's limits.
version: 1
name: honeycomb-2023
title: "Honeycomb, 2023: a cache's refresher stops unnoticed"
story: >
  The updates that kept a schema cache warm stopped unnoticed. The next day the reads overloaded the database, and
  everything was down for 68 minutes. Honeycomb refused all ingest traffic, reloaded the cache, and only then let
  the traffic back. That much is the source's. This is a model of the mechanism, and every other number is ours:
  30 keys live for 2 s, their refresher stops at 0.5 s, and the operator acts at 4 s.
question: Once a cache has drained because its refresher stopped, what brings the service back?
focus: [success_ratio, windows.end.db_sustained_qps]
duration: 8s

database:
  query_time: 200ms
  connections: 24           # capacity: 120 queries a second, of which the refresher needs about 30
app:
  timeout: 350ms
  after_timeout: cancel     # a late row fills nothing
cache:
  ttl: 2s

traffic:
  - name: ingest
    rate: 1800
    keys: {pattern: uniform, count: 30}

windows:
  - {name: unnoticed, start: 0.5s, stop: 1.8s, label: the refresher has stopped unnoticed}
  - {name: end, start: 6.5s}

strategies:
  - name: wait
    label: Doing nothing
    use: &refresher [{refresh_ahead: {hottest: 30, ahead: 1.4s}}]
    actions: [{at: 0.5s, type: disable, layer: refresh_ahead}]
  - name: restart           # it renews the keys that are in the cache, and by now most are gone
    label: Restarting the refresher
    use: *refresher
    actions: [{at: 0.5s, type: disable, layer: refresh_ahead, for: 3.5s}]
  - name: reload_first      # what Honeycomb did
    label: Stop, reload, then readmit
    use: *refresher
    actions:
      - {at: 0.5s, type: disable, layer: refresh_ahead, for: 3.5s}
      - {at: 4s, type: enable, layer: {breaker: {around: database, failures: 1, open: 1h}}}
      - {at: 4.7s, type: backfill, rate: 60}
      - {at: 5.5s, type: disable, layer: breaker}
  - name: never_stops
    label: Refresher never stops
    control: true
    use: *refresher

expect:
  - never_stops.success_ratio > 0.99
  # At first nothing shows that the refresher has stopped.
  - wait.windows.unnoticed.success_ratio > 0.99
  - wait.recovery == "collapsed" and wait.windows.end.db_sustained_load > 5
  # Removing the cause does not end the outage. Reloading the cache does.
  - restart.recovery == "collapsed" and restart.windows.end.success_ratio < 0.5
  - reload_first.windows.end.success_ratio > 0.99

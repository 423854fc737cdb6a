# Slack, 22 February 2022: cache nodes were replaced by empty ones, and one costly kind of miss kept them from refilling.
# Source: Laura Nolan, "Slack's Incident on 2-22-22". docs/lessons.md has the link and the model's limits.
version: 1
name: slack-2022
title: "Slack, 2022: one costly kind of miss keeps the cache from refilling"
story: >
  A rollout had cache nodes replaced by empty ones. A starting client that missed a group conversation queried every
  shard of the database, and those queries timed out, so the cache did not refill. Slack throttled client start-up,
  which let the connected users work. That much is the source's. This is a model of the mechanism, and every other
  number is ours: a quarter of the keys are lost at 1 s, a start-up reads 20 of them, and the operator acts at 3 s.
question: When one kind of request overloads the database with its misses, what lets the cache refill?
focus: [success_ratio, traffic.connected.success_ratio]
duration: 7s

database:
  connections: 10           # capacity: 100 of the costly queries a second, against 250 start-ups
app:
  timeout: 300ms
  after_timeout: cancel     # a late row fills nothing, as in the source
cache:
  warm: staggered
keyspaces:
  - {name: group, rows: 1200, query_time: 100ms}   # stands for the query that went to every shard
  - {name: message, rows: 200, query_time: 5ms}

traffic:
  - name: starting          # with a quarter of the keys gone, nearly every batch of 20 has a miss
    rate: 250
    reads: [{keyspace: group, count: 20, load: batch, keys: {pattern: uniform}}]
  - name: connected         # 150 cheap queries a second, which need less than one connection
    rate: 750
    keyspace: message
    hit_ratio: 80%
    keys: {pattern: uniform}

faults:
  - {at: 1s, type: delete, share: 25%, label: a quarter of the keys move to empty nodes}

windows:
  - {name: before, start: 0s, stop: 1s}
  - {name: stuck, start: 2s, stop: 2.7s}
  - {name: end, start: 6s}

strategies:
  - name: wait
    label: Only pausing the rollout
  - name: coalesce          # no two start-ups miss the same keys, so most still need a query of their own
    label: Coalescing the misses
    actions: [{at: 3s, type: enable, layer: singleflight}]
  - name: throttle_starts   # what Slack did
    label: Throttling only start-ups
    actions: [{at: 3s, type: enable, layer: {rate_limit: {rate: 70, stream: starting}}}]
  - name: throttle_all      # the cheap queries alone are more than the limit
    label: The same limit on all queries
    control: true
    actions: [{at: 3s, type: enable, layer: {rate_limit: {rate: 70}}}]
  - name: cheap_query
    label: A cheap query
    control: true
    set: {keyspaces.group.query_time: 5ms}

expect:
  - wait.windows.before.success_ratio > 0.99
  # The loss is over at once, yet most start-ups go on failing, and so do the misses of connected users.
  - wait.recovery == "collapsed" and wait.traffic.starting.success_ratio < 0.45 and wait.traffic.connected.success_ratio < 0.93
  - coalesce.recovery == "collapsed" and coalesce.windows.end.success_ratio < 0.8
  - throttle_starts.windows.stuck.success_ratio < 0.8 and throttle_starts.windows.end.success_ratio > 0.98
  # The same limit on every query relieves the database too, but goes on refusing connected users.
  - throttle_all.windows.end.db_sustained_load < 1 and throttle_all.windows.end.success_ratio < 0.95
  - throttle_starts.traffic.connected.shed == 0 and throttle_all.traffic.connected.shed > 250
  # The cost of the query is the cause: the same loss does no harm without it.
  - cheap_query.success_ratio > 0.99

# Facebook, 23 September 2010: each database error deleted a cached key, so the errors made more queries.
# Source: Robert Johnson, "More Details on Today's Outage". docs/lessons.md has the link and the model's limits.
version: 1
name: facebook-2010
title: "Facebook, 2010: a database error deletes the cached key"
story: >
  A bad configuration value sent every client to the database, and each client that got an error
  deleted the cached key. The site was down for about 2.5 hours, until Facebook stopped all traffic to
  the database and let people back slowly. That much is the source's. This is a model of the mechanism,
  and every other number is ours: 20 keys are lost at 1 s, no query succeeds until 2 s, and the operator acts at 3 s.
question: When database errors delete cached keys, what ends the loop?
focus: [success_ratio, windows.end.db_sustained_qps]
duration: 8s

database:
  query_time: 50ms
  connections: 4            # capacity: 80 queries a second
app:
  timeout: 500ms
  after_timeout: finish
  pool_timeout: 250ms       # a longer wait for a connection is a database error
  on_database_error: delete

traffic:
  - name: clients
    rate: 1500
    keys: {pattern: uniform, count: 20}

faults:                     # together they stand for the bad value, which is corrected at 2 s
  - {at: 1s, for: 1s, type: lock_table, label: no query gives a usable value}
  - {at: 1s, type: flush}

windows:
  - {name: end, start: 6.5s}

strategies:
  - name: wait
    label: Only correcting the value
  - name: all_at_once       # a breaker that stays open stops the queries
    label: Stop, then readmit at once
    actions:
      - {at: 3s, type: enable, layer: {breaker: {around: database, failures: 1, open: 1h}}}
      - {at: 4s, type: disable, layer: breaker}
  - name: slowly            # what Facebook did
    label: Stop, then readmit slowly
    actions:
      - {at: 3s, type: enable, layer: {breaker: {around: database, failures: 1, open: 1h}}}
      - {at: 3.9s, type: enable, layer: {rate_limit: {rate: 20}}}
      - {at: 4s, type: disable, layer: breaker}
  - name: no_delete
    label: Errors delete nothing
    control: true
    set: {app.on_database_error: fail}

expect:
  # Long after the cause has gone, the database is asked for many times what it can serve.
  - wait.recovery == "collapsed" and wait.windows.end.db_sustained_load > 5
  # The delete is the whole loop: without it, the same fault heals by itself.
  - no_delete.windows.end.success_ratio > 0.99 and no_delete.windows.end.db_demand == 0
  # A pause is not enough, since the returning crowd makes new errors.
  - all_at_once.recovery == "collapsed" and all_at_once.windows.end.db_sustained_load > 3
  - slowly.windows.end.success_ratio > 0.99

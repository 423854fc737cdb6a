# Reshard: slots move between masters while the app reads them. What does the app notice?
#
# Try:  --set database.value_size=200        small values move in no time, at any pace
#       --set app.client=pipelined           redirects inside pipelines
version: 1
name: reshard
title: Slots move under load
story: >
  At 1 s a fourth master joins, and takes a quarter of the slots with their keys.
  Redis serves nobody while it sends a batch of keys, and a client that asks the
  old owner is redirected. In the controls nothing moves, or a master is drained.
duration: 7s

redis:
  topology: cluster
  replicas: 0
  config: {slowlog-log-slower-than: 1000}   # microseconds
database:
  rows: 6000
  value_size: 30kb

traffic:
  - name: users
    rate: 1000
    keys: {pattern: uniform}

faults:
  - {name: move, at: 1s, type: reshard, change: add}

windows:
  - {name: first_second, start: 1s, stop: 2s}
  - {name: after, start: 6s}

strategies:
  - name: at_once
  - name: paced
    set: {faults.move.for: 4s}
  - name: drain
    control: true
    set: {faults.move.change: drain, faults.move.for: 4s}
  - name: still
    control: true
    set: {faults: []}

slo: {success: 99.9%}

expect:
  - at_once.wrong + paced.wrong + drain.wrong == 0

# A check for CI: when the hottest key goes, the service must not stampede.
version: 1
name: stampede
title: The hottest key is deleted
duration: 4s

database:
  rows: 100
  query_time: 200ms
  connections: 10           # capacity: 50 queries a second
app:
  instances: 2
  timeout: 1s

traffic:
  - name: fans
    rate: 400
    keys: {pattern: uniform, count: 1}

faults:
  - {at: 1s, type: delete, hottest: 1}

strategies:
  - name: naive
  - name: singleflight
    use: [singleflight]

slo: {success: 99.9%, p99: 500ms}

expect:
  - service.db_queries <= 2     # one load for each copy
  - service.wrong == 0 and service.unchecked == 0

# Twitter, July 2016: empty cache nodes took a share of the keys, and the database's rate limit was too high to help.
# Source: Dan Luu and Yao Yue, "A decade of major cache incidents at Twitter". docs/lessons.md has the link and the model's limits.
version: 1
name: twitter-2016
title: "Twitter, 2016: empty cache nodes, and a rate limit set too high"
story: >
  When 115 empty cache nodes were added at once, the hit ratio fell from 99.8% to 84%, and every miss failed at the
  overloaded database. Its rate limit was too high to trigger, so the operators set a strict one. That much is the
  source's. This is a model of the mechanism with those two hit ratios, and every other number is ours: the keys
  are lost at 1 s, the database serves 100 queries a second, and the operator acts at 3 s.
question: How strict must a rate limit be to save a database from a partly empty cache?
focus: [success_ratio, windows.end.db_sustained_qps]
duration: 9s

database:
  query_time: 100ms
  connections: 10           # capacity: 100 queries a second, against 320 misses
app:
  timeout: 300ms
  after_timeout: cancel     # a late row fills nothing, as in the source, where no miss succeeded
cache:
  ttl: 375s                 # which gives 99.8% hits
  warm: staggered

traffic:
  - name: users
    rate: 2000
    keys: {pattern: uniform, count: 1500}

faults:
  - {at: 1s, type: delete, share: 16%, label: 16% of the keys move to empty nodes}

windows:
  - {name: before, start: 0s, stop: 1s}
  - {name: end, start: 8s}

strategies:
  - name: loose_limit
    label: Limit of 1,000 a second
    use: [{rate_limit: {rate: 1000}}]
  - name: lower_limit       # five times as strict, and still twice the capacity
    label: Limit cut to 200
    actions: [{at: 3s, type: enable, layer: {rate_limit: {rate: 200}}}]
  - name: strict_limit      # what Twitter did
    label: Limit cut to 80
    actions: [{at: 3s, type: enable, layer: {rate_limit: {rate: 80}}}]
  - name: late_rows_fill
    label: Late rows fill the cache
    control: true
    use: [{rate_limit: {rate: 1000}}]
    set: {app.after_timeout: finish}

expect:
  - loose_limit.windows.before.hit_ratio > 0.99
  # The limit refuses next to nothing, the misses fail, and so the hit ratio stays down.
  - loose_limit.shed < 0.02 * loose_limit.failed
  - loose_limit.windows.end.hit_ratio < 0.92 and loose_limit.windows.end.success_ratio < 0.92
  # A limit above capacity refuses requests, and saves none.
  - lower_limit.shed > 100 and lower_limit.windows.end.success_ratio < 0.92
  - strict_limit.windows.end.success_ratio > 0.98
  # The outage lasts only because late rows are thrown away.
  - late_rows_fill.windows.end.hit_ratio > 0.97

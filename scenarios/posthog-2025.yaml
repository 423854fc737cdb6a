# PostHog, 21 October 2025: retries and refills kept Redis overloaded long after the bad deploy was rolled back.
# Source: PostHog's post-mortem of its feature flags outages. docs/lessons.md has the link and the model's limits.
version: 1
name: posthog-2025
title: "PostHog, 2025: retries keep Redis overloaded after a rollback"
story: >
  A bad deploy was rolled back within minutes, yet about 38% of flag requests failed for 103 minutes. Retries
  multiplied the Redis reads, and each miss copied a large value from PostgreSQL to Redis, until PostHog throttled
  the refills. It later limited the retries. That much is the source's. This is a model of the mechanism, and every other
  number is ours: Redis is slow from 1 s to 2 s, a timeout counts as a miss, and the operator acts at 4 s.
question: When retries keep Redis overloaded after the cause has gone, what ends the overload?
focus: [success_ratio, windows.end.db_sustained_qps]
duration: 7s

database:
  rows: 500
  value_size: 16kb
  query_time: 50ms
  connections: 4            # capacity: 80 queries a second
app:
  timeout: 1s
  after_timeout: finish
  retries: 3
  redis_timeout: 100ms
  pool_timeout: 50ms
  on_cache_error: miss

traffic:
  - name: flags
    rate: 80                # 240 reads a second, or 70% of what Redis can send
    arrivals: constant      # at so low a rate, a chance lull would end the overload
    keys: {pattern: uniform, per_request: 3}

faults:
  - {name: line, at: 0s, type: bandwidth, rate: 5500kb}
  - {name: deploy, at: 1s, for: 1s, type: latency, delay: 150ms, label: a bad deploy makes Redis calls time out}

windows:
  - {name: rolled_back, start: 2.5s, stop: 3.5s}
  - {name: end, start: 5.5s}

strategies:
  - name: rollback
    label: Only rolling back
    use: [fan_out]
  - name: backoff
    label: Backing off the retries
    use: [fan_out]
    actions: [{at: 4s, type: enable, layer: backoff}]
  - name: throttle          # what PostHog did
    label: Limiting refills and retries
    use: [fan_out]
    actions:
      - {at: 4s, type: enable, layer: {rate_limit: {rate: 60}}}
      - {at: 4s, type: enable, layer: retry_budget}
  - name: no_retries
    label: Never retrying
    control: true
    use: [fan_out]
    set: {app.retries: 0}
  - name: no_refill
    label: No refill after a timeout
    control: true
    use: [fan_out]
    set: {app.on_cache_error: database}

expect:
  # Seconds after the rollback, Redis still answers next to no read in time, with or without back-off.
  - rollback.recovery == "collapsed" and rollback.windows.end.hit_ratio < 0.2 and rollback.windows.end.db_sustained_load > 4
  - backoff.recovery == "collapsed" and backoff.windows.end.success_ratio < 0.6
  - throttle.windows.rolled_back.success_ratio < 0.7 and throttle.windows.end.success_ratio > 0.97
  # In this model the retries sustain the overload, and the refills alone do not.
  - no_retries.windows.end.success_ratio > 0.97 and no_refill.recovery == "collapsed"

# Wikimedia, 26 January 2020: a page in the news filled the links of two memcached servers, and workers queued on its lock.
# Source: Wikitech, "Incidents/2020-01-26 app server latency". docs/lessons.md has the link and the model's limits.
version: 1
name: wikimedia-2020
title: "Wikimedia, 2020: one hot page fills a cache node's link"
story: >
  Breaking news brought a surge of edits and views. Workers queued on the lock for parsing, the links of two memcached
  servers filled, and the application servers were almost wholly unavailable for an hour. That much is the source's.
  This is a model of the mechanism, and every other number is ours: from 1 s, a crowd asks for a page of 64 KB that is
  edited once a second, at three times what its node's link can carry.
question: When one large, hot value fills a cache node's link, what keeps the rest of the site up?
focus: [success_ratio, traffic.readers.success_ratio]
duration: 6s

redis:
  topology: cluster
  replicas: 0
app:
  workers: 8                # in each of 4 instances
  after_timeout: finish
  timeout: 1s
  redis_timeout: 1s
keyspaces:
  - {name: page, rows: 1, value_size: 64kb, query_time: 100ms}   # the query stands for a parse
  - {name: other, rows: 3000, query_time: 5ms}

traffic:
  - name: readers           # who never ask for the hot page
    rate: 200
    reads: [{keyspace: other, count: 3, load: batch, keys: {pattern: uniform}}]
  - {name: crowd, start: 1s, rate: 200, keyspace: page}   # 12.5 MB a second
  - {name: editors, start: 1s, rate: 1, arrivals: constant, keyspace: page, writes: 100%}

faults:
  - {name: links, at: 0s, type: bandwidth, target: redis, rate: 4mb, label: each cache node's link is limited}

windows:
  - {name: before, start: 0s, stop: 1s}
  - {name: news, start: 1s, label: a crowd asks for one large page}
  - {name: end, start: 4s}

strategies:
  - name: lock
    label: Only the lock
    use: [{mutex: {keyspace: page}}]
  - name: short_wait
    label: A short wait for the lock
    use: [{mutex: {keyspace: page, max_wait: 60ms, on_timeout: shed}}]
  - name: on_host           # one of Wikimedia's remedies
    label: A cache on each host
    use: [{mutex: {keyspace: page}}, {local_cache: {keyspace: page, ttl: 500ms}}]
  - name: fast_links        # another
    label: Links ten times as fast
    control: true
    use: [{mutex: {keyspace: page}}]
    set: {faults.links.rate: 40mb, faults.links.label: each cache node's link is limited}

expect:
  - lock.windows.before.success_ratio > 0.99
  # Readers of other pages fail too, while the database is nearly idle.
  - lock.recovery == "collapsed" and lock.traffic.readers.success_ratio < 0.6 and lock.db_sustained_load < 0.3
  # The workers that no longer wait for the lock wait for the link.
  - short_wait.recovery == "collapsed" and short_wait.windows.end.success_ratio < 0.3
  # Local copies keep the page off the link, at the price of answers that are a moment old.
  - on_host.success_ratio > 0.98 and on_host.stale > 0
  - fast_links.success_ratio > 0.98

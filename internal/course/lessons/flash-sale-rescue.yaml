story:
  en: >-
    You are on call for a flash sale whose 1,000 items are read 2,000 times a second, with a timeout of 300 ms. The
    app's pool has 10 connections, enough for 250 queries a second, and the database can work on 20 queries at once.
    At 1 s all the keys expire together and requests start to fail. At 3 s you act.
  zh: '你正在为一场秒杀值班：1,000 件商品每秒被读 2,000 次，超时时间为 300 毫秒。应用的连接池有 10 个连接，每秒能完成 250 次查询，数据库最多能同时处理 20 个查询。第 1 秒，所有键同时过期，请求开始失败。第 3 秒，你出手处理。'
strategies:
  wait:
    how:
      en: >-
        The operator changes nothing and waits.
      zh: '值班人员不做任何改动，只是等待。'
    why:
      en: >-
        Queries kept ending after their callers had timed out. Their results were dropped, so the cache stayed
        empty.
      zh: '查询结束时调用方总是已经超时，结果被丢弃，缓存一直是空的。'
  backfill:
    how:
      en: >-
        A script caches the missing keys at 200 a second, through the app's connection pool. It adds TTL jitter, so
        that they do not expire together again.
      zh: '用脚本通过应用的连接池回填缺失的键，每秒 200 个，并加上 TTL 抖动，避免它们再次同时过期。'
    why:
      en: >-
        The script has no deadline, so each of its queries filled a key however long it had queued. It must be
        written before the incident.
      zh: '脚本没有超时限制，不管排队多久，每次查询都能填上一个键。前提是脚本在故障之前就已写好。'
  bigger_pool:
    how:
      en: >-
        The operator grows the connection pool from 10 connections to 20.
      zh: '值班人员把连接池从 10 个连接扩到 20 个。'
    why:
      en: >-
        The database completed twice as many queries, but the traffic was still four times that. The queue remained,
        and the results were still too late.
      zh: '数据库完成的查询翻了一倍，但流量仍是它的四倍。队列还在，结果依然迟到。'
  huge_pool:
    how:
      en: >-
        The operator grows the connection pool from 10 connections to 80.
      zh: '值班人员把连接池从 10 个连接扩到 80 个。'
    why:
      en: >-
        The database can work on only 20 queries at once, so it completed no more than with 20 connections. The
        extra connections just moved the queue inside it.
      zh: '数据库同时只能处理 20 个查询，完成的数量并不比 20 个连接时多。多出来的连接只是把队列挪进了数据库内部。'
  limit:
    how:
      en: >-
        The operator switches on a cap of 10 concurrent queries. A cache miss beyond that limit is rejected
        immediately.
      zh: '值班人员打开开关，把并发查询限制为 10 个。超出上限的未命中请求会被立即拒绝。'
    why:
      en: >-
        The queue disappeared, so queries ended in time and refilled the cache at the pace of the small pool. Other
        misses were rejected meanwhile.
      zh: '队列消失了，查询都能按时完成，以小连接池的速度逐步回填缓存。其间其余未命中的请求被拒绝。'
  together:
    how:
      en: >-
        The operator grows the pool to 20 connections, caps concurrent queries at 20, and starts the backfill
        script.
      zh: '值班人员把连接池扩到 20，把并发查询限制为 20 个，同时启动回填脚本。'
    why:
      en: >-
        The cap and the backfill made queries fill the cache, so the larger pool sped up the refill. All three tools
        must be ready before the incident.
      zh: '限流和回填让查询结果能写进缓存，这时更大的连接池才真正加快了恢复。这三种手段都必须在故障之前准备好。'
reason:
  en: >-
    During a cache avalanche, what counts is goodput: the queries whose results are used, rather than all the
    queries that the database completes. More connections do not help while every result arrives too late to be
    cached. Load shedding makes queries end in time, and a backfill has no deadline to miss. Once either is in
    place, more capacity shortens the recovery.
  zh: '雪崩发生后，要看的是有效吞吐，也就是结果真正被用上的查询，而不是数据库一共完成了多少查询。只要结果都来不及写入缓存，加连接就没有用。限流让查询按时完成，回填脚本则根本没有超时。有了其中之一，扩容才能缩短恢复时间。'
ship:
  en: >-
    Before a sale, prepare a cap on queries behind a feature flag, a rate-limited backfill script that adds TTL
    jitter, and a pool that can be resized without a restart. In the incident, cap the queries and refill the cache
    first, and accept that some users are rejected. Do not grow the pool beyond what the database can work on at
    once.
  zh: '大促之前就准备好三样东西：由开关控制的回源限流、限速并带 TTL 抖动的回填脚本，以及不重启就能调整大小的连接池。故障发生时先限流、回填，接受一部分用户被拒绝。连接池不要扩到超过数据库能同时处理的查询数。'
assumes:
  en: >-
    This app drops a query's result once its caller has timed out. With 32 workers an instance that finish every
    request, the advice changes: the outage ends by itself, a bigger pool shortens it, and the backfill gains
    nothing because it shares the pool with the queued requests. The cap still helps there.
  zh: '这个应用在调用方超时后会丢弃查询结果。如果每个实例有 32 个工作线程，并把每个请求处理完，建议就不同了：故障会自行结束，扩大连接池能缩短故障，而回填脚本要和排队的请求争用连接池，起不到作用。限流在那种应用里仍然有用。'
watch:
  pair: [bigger_pool, limit]
  at: 2.95s
  look:
    en: >-
      At 3 s the first gets twice the connections, but its queue stays and its requests still time out. In the
      second, the queue drains as new misses are rejected, and the requests on the connections start to succeed.
    zh: '第 3 秒，第一个策略的连接数翻倍，但队列还在，请求照样超时。在第二个策略中，新的未命中请求被拒绝，队列随之排空，拿到连接的请求开始成功。'
try:
  - strategies: [bigger_pool, huge_pool]
    set: ['database.cores=80']
    ask:
      en: >-
        Give the database enough cores to work on 80 queries at once. Does either larger pool end the outage?
      zh: '给数据库足够的核数，让它能同时处理 80 个查询。两种扩池方案中，有能结束故障的吗？'
  - strategies: [wait, backfill, bigger_pool]
    set: ['app.workers=32', 'app.after_timeout=finish']
    ask:
      en: >-
        Give each instance 32 workers that finish every request. Which recovers sooner, the backfill or the doubled
        pool?
      zh: '让每个实例有 32 个工作线程，并把每个请求处理完。回填缓存和连接池加倍，哪个恢复得更快？'
  - strategies: [backfill]
    set: ['strategies.backfill.actions.backfill.rate=50']
    ask:
      en: >-
        Slow the backfill to 50 keys a second. Does the service recover before the run ends at 11 s?
      zh: '把回填速度降到每秒 50 个键。服务能在第 11 秒运行结束之前恢复吗？'

story:
  en: >-
    Two app instances serve 100 pages a second between them. Each page needs 20 keys, and all of them are already
    cached. A round trip to Redis takes 5 ms, and each instance has its own pool of Redis connections. A page fails
    if it takes longer than 500 ms.
  zh: "两个应用实例每秒共处理 100 个页面请求。每个页面要读 20 个键，这些键全都在缓存里。访问 Redis 一次往返要 5 毫秒，每个实例有自己的 Redis 连接池。页面超过 500 毫秒就算失败。"
strategies:
  small_pool:
    how:
      en: >-
        A page reads its keys one after another, with one call for each. Each instance has 4 connections.
      zh: "页面逐个读取这些键，每个键调用一次。每个实例有 4 个连接。"
    why:
      en: >-
        The calls needed at least 10 connections and the app had 8. Pages timed out in the queue for a connection,
        while Redis had little to do and the database nothing.
      zh: "这些调用至少需要 10 个连接，而应用只有 8 个。页面排队等连接一直等到超时，Redis 和数据库却都闲着。"
  large_pool:
    how:
      en: >-
        A page reads its keys one after another. Each instance has 32 connections.
      zh: "页面逐个读取这些键。每个实例有 32 个连接。"
    why:
      en: >-
        The wait for a connection disappeared and no page failed. Each page still made 20 round trips in a row,
        which takes more than the SLO's 100 ms.
      zh: "不用再等连接，也没有页面失败。但每个页面仍要串行往返 20 次，超过了 SLO 规定的 100 毫秒。"
  fan_out_small:
    how:
      en: >-
        A page sends all 20 calls at the same time. Each instance has 4 connections.
      zh: "页面同时发出 20 次调用。每个实例有 4 个连接。"
    why:
      en: >-
        Parallel calls hold connections for just as long in total, so the pool was still too small and pages timed
        out.
      zh: "并发调用占用连接的总时长一点没少，连接池照样不够用，页面照样超时。"
  fan_out_large:
    how:
      en: >-
        A page sends all 20 calls at the same time. Each instance has 32 connections.
      zh: "页面同时发出 20 次调用。每个实例有 32 个连接。"
    why:
      en: >-
        The round trips overlapped, so pages were quick and none failed. A single page takes up to 20 connections at
        once, so the pool must stay large.
      zh: "各次往返同时进行，页面很快，也没有失败。但一个页面最多要同时占用 20 个连接，连接池必须足够大。"
  pipeline:
    how:
      en: >-
        A page sends all 20 commands together on one connection and then reads the replies. Each instance has 4
        connections.
      zh: "页面在一个连接上一次发出 20 条命令，再统一读取响应。每个实例有 4 个连接。"
    why:
      en: >-
        Redis ran the same commands, but a page held one connection for one round trip, so the small pool was
        enough. The code must collect its keys before reading any.
      zh: "Redis 执行的命令一样多，但一个页面只占用一个连接、一次往返，小连接池就够了。代价是代码必须先收集好所有的键再读取。"
reason:
  en: >-
    A call holds its connection for a whole round trip, however little work Redis does. By Little's law, 2,000 calls
    a second at 5 ms each keep at least 10 connections busy. This is the N+1 query problem applied to a cache.
    Parallel calls shorten a page but need as much connection time, whereas pipelining removes round trips.
  zh: "不管 Redis 处理得多快，一次调用都要占用连接一整个往返。根据利特尔法则，每秒 2,000 次调用、每次 5 毫秒，至少要有 10 个连接一直在忙。这就是缓存上的 N+1 查询问题。并发调用能缩短页面耗时，却省不了连接；管道才真正减少了往返次数。"
ship:
  en: >-
    Batch a request's reads with a pipeline or `MGET`, and monitor the wait for a pooled connection, which Redis's
    own metrics do not show. Size the pool from calls a second times the round trip, with headroom for when Redis is
    slower. Batching does not work when each key depends on the previous reply, and very large batches delay other
    clients.
  zh: "用管道或 `MGET` 批量读取一个请求需要的键，并监控等待连接的时间，这在 Redis 自己的指标里是看不到的。连接池大小按每秒调用次数乘以往返时间来估算，再为变慢留出余量。如果下一个键取决于上一次的结果，就没法批量读取；批量过大也会拖慢其他客户端。"
assumes:
  en: >-
    Redis is 5 ms away, and the client gives each call a connection to itself. With a nearer Redis the small pool is
    enough, and a client that multiplexes calls over one connection has no such pool to exhaust. Every key is a
    cache hit; the misses of a pipeline would still be queried one by one.
  zh: "到 Redis 的延迟是 5 毫秒，而且客户端的每次调用都独占一个连接。Redis 更近时，小连接池就够用；在一个连接上多路复用的客户端，也不存在连接池耗尽的问题。另外，这里所有的键都命中；如果有未命中，管道之后仍要逐个回源。"
watch:
  pair: [small_pool, pipeline]
  at: 0s
  look:
    en: >-
      In the first strategy, unfinished pages accumulate and begin to fail after 500 ms; in the second, each page
      visits Redis once and finishes. The replay does not draw the Redis pool as a separate queue.
    zh: "第一个策略里，没完成的页面越积越多，500 毫秒后开始失败；第二个策略里，每个页面访问一次 Redis 就完成了。回放不会把 Redis 连接池单独画成一个队列。"
try:
  - strategies: [small_pool, pipeline]
    set: ['faults.distance.delay=1ms']
    ask:
      en: >-
        Move Redis from 5 ms away to 1 ms. Are 4 connections in each instance enough for one call per key?
      zh: "把到 Redis 的延迟从 5 毫秒降到 1 毫秒。逐个读取时，每个实例 4 个连接够用吗？"
  - strategies: [small_pool, pipeline]
    set: ['traffic.pages.keys.per_request=2']
    ask:
      en: >-
        Let each page read 2 keys instead of 20. How much does the pipeline still save?
      zh: "让每个页面只读 2 个键，而不是 20 个。管道还能省下多少？"

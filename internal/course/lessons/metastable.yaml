story:
  en: >-
    Users read 1,000 cached keys 2,000 times a second and give up after 300 ms. A query takes 40 ms and the database
    has 20 connections, so it can serve 500 queries a second. At 1 s every key is deleted from the cache, once.
    Redis and the database both keep running, and the traffic does not change.
  zh: '用户每秒读取 2,000 次，分布在 1,000 个已缓存的键上，最多等 300 毫秒。一次查询耗时 40 毫秒，数据库有 20 个连接，每秒能处理 500 次查询。第 1 秒，缓存里的键被一次性全部删除。Redis 和数据库都照常运行，流量也没有变化。'
strategies:
  naive:
    how:
      en: >-
        Cache misses wait for a database connection in order of arrival. When a caller times out, its request stops
        and its result is dropped.
      zh: '未命中的请求按到达顺序等待数据库连接。调用方超时后，请求随即停止，查询结果被丢弃。'
    why:
      en: >-
        Requests reached a connection with too little time left for the query. The database worked at full capacity,
        but almost none of its results reached the cache.
      zh: '请求拿到连接时，剩下的时间已经不够完成查询。数据库满负荷运转，结果却几乎都没能写入缓存。'
  detached_fill:
    how:
      en: >-
        A query that already has a connection stores its result in the cache, even if its caller has timed out.
      zh: '已经拿到连接的查询，即使调用方已经超时，也会把结果写入缓存。'
    why:
      en: >-
        Every completed query filled the cache, so the misses dwindled and the queue drained. Until then, many
        callers waited out their whole timeout and failed.
      zh: '每次完成的查询都回填了缓存，未命中越来越少，队列随之排空。在此之前，许多调用方要一直等到超时才失败。'
  bulkhead:
    how:
      en: >-
        At most 20 queries may be in flight, one for each connection. A cache miss beyond that limit is rejected
        immediately.
      zh: '同时进行的查询最多 20 个，与连接数相同。超出上限的未命中请求会被立即拒绝。'
    why:
      en: >-
        With no queue, every admitted query ended in time and filled the cache. The other misses were rejected at
        once instead of timing out.
      zh: '没有排队，放行的查询都按时完成并回填了缓存。其余未命中的请求被立即拒绝，不必等到超时。'
  newest_first:
    how:
      en: >-
        Cache misses still wait, but a free connection goes to the one that arrived last. This is a LIFO queue.
      zh: '未命中的请求仍然排队，但空闲的连接优先给最晚到达的请求，也就是后进先出。'
    why:
      en: >-
        The newest request still had most of its time left, so its query filled the cache. The oldest requests were
        never served, and timed out.
      zh: '最晚到达的请求还剩大部分时间，它的查询来得及回填缓存。等得最久的请求始终轮不到，只能超时。'
  detached_queue:
    how:
      en: >-
        This control also stores late results, and a request keeps its place in the queue for a connection after its
        caller has timed out.
      zh: '这个对照组同样会回填迟到的结果，而且调用方超时后，请求仍然留在等待连接的队列里。'
    why:
      en: >-
        The queue filled with repeated queries for callers who had already left, and new requests waited behind
        them. Recovery took much longer than when such requests leave the queue.
      zh: '队列里塞满了重复的查询，它们的调用方早已离开，新请求却要排在后面。与超时即出队相比，恢复慢了很多。'
  loose_bulkhead:
    how:
      en: >-
        This control allows 200 queries in flight, ten times the number of connections.
      zh: '这个对照组允许 200 个并发查询，是连接数的十倍。'
    why:
      en: >-
        Two hundred queries take 400 ms to pass through 20 connections, which is longer than the timeout. The
        results were late again, and the service did not recover.
      zh: '200 个查询通过 20 个连接需要 400 毫秒，比超时时间还长。结果依然迟到，服务没能恢复。'
reason:
  en: >-
    A metastable failure is an outage that sustains itself after its trigger has gone. Here misses build a queue,
    the queue makes results too late to cache, and the empty cache causes more misses. Each cure turns the
    database's work back into cached keys. As Huang et al. describe in "Metastable Failures in the Wild" (OSDI
    2022), higher load needs a smaller trigger, and a longer timeout makes the system less vulnerable.
  zh: '亚稳态故障是指诱因消失之后仍能自我维持的故障。在这里，未命中造成排队，排队使结果来不及写入缓存，空的缓存又带来更多未命中。每种解法都是让数据库做的工作重新变成缓存里的键。正如 Huang 等人在 Metastable Failures in the Wild（OSDI 2022）中所述，负载越高，引发故障所需的诱因越小；超时越长，系统越不容易陷进去。'
ship:
  en: >-
    Cap concurrent queries near the size of the connection pool, and let a query that has started fill the cache
    even after its caller leaves. The cap rejects some requests in harmless bursts; a newest-first queue absorbs
    those bursts, but leaves its oldest requests to time out. Avoid a cap far above the pool's size, and do not keep
    abandoned requests in the queue.
  zh: '把并发查询限制在连接池大小附近，并让已经开始的查询在调用方离开后仍回填缓存。并发限制在无害的突发中也会拒绝请求；后进先出队列能消化这类突发，但等得最久的请求会超时。不要把上限设得远大于连接池，也不要让已被放弃的请求继续排队。'
assumes:
  en: >-
    The outage sustains itself only because this app drops a query's result once its caller has timed out. With 32
    workers an instance that finish every request, plain cache-aside recovers by itself in a few seconds, although
    the cap still answers more requests.
  zh: '故障能自我维持，只是因为这个应用在调用方超时后会丢弃查询结果。如果每个实例有 32 个工作线程，并把每个请求处理完，普通旁路缓存几秒后就能自行恢复，不过并发限制的成功率仍然更高。'
watch:
  pair: [naive, bulkhead]
  at: 950ms
  look:
    en: >-
      In the first, the queue grows until requests time out before their queries end, although every connection is
      busy. In the second, the connections are busy too, but their queries end in time and the rejections die away.
    zh: '在第一个策略中，队列不断变长，尽管每个连接都在忙，请求却等不到查询结束就超时了。在第二个策略中，连接同样繁忙，但查询都按时完成，被拒绝的请求逐渐消失。'
try:
  - strategies: [naive]
    set: ['traffic.users.rate=600']
    ask:
      en: >-
        Lower the traffic to 600 requests a second, still above the database's capacity of 500. Does losing every
        key start a lasting outage?
      zh: '把流量降到每秒 600 次，仍高于数据库每秒 500 次的容量。丢失全部的键还会引发持续的故障吗？'
  - strategies: [naive]
    set: ['faults.loss.share=25%']
    ask:
      en: >-
        Keep the full traffic, but delete only a quarter of the keys. Is that trigger large enough?
      zh: '流量不变，只删除四分之一的键。这个诱因足以引发故障吗？'
  - strategies: [naive]
    set: ['traffic.users.rate=1000', 'app.timeout=1s']
    ask:
      en: >-
        At 1,000 requests a second, plain cache-aside stays down with the 300 ms timeout. Does it recover if callers
        wait for 1 s?
      zh: '每秒 1,000 次请求、超时 300 毫秒时，普通旁路缓存无法恢复。如果调用方愿意等 1 秒，它能恢复吗？'

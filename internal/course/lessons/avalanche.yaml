story:
  en: >-
    A shop cached the 1,000 items of a flash sale at the same moment, with a TTL of four hours. Shoppers read the
    items 2,000 times a second and give up after 300 ms. The database has 20 connections and can serve 500 queries a
    second. At 1 s into the run, the four hours are up.
  zh: '一家商店把秒杀活动的 1,000 件商品在同一时刻写入缓存，TTL 为四小时。顾客每秒读取 2,000 次，最多等 300 毫秒。数据库有 20 个连接，每秒能处理 500 次查询。运行到第 1 秒时，四小时正好到了。'
strategies:
  naive:
    how:
      en: >-
        Every key has the same four-hour TTL, and every cache miss queries the database.
      zh: '所有键的 TTL 都是四小时，每次未命中都查询数据库。'
    why:
      en: >-
        The queue for a connection grew until queries ended after their callers had timed out. The app dropped those
        late results, so the cache never refilled.
      zh: '等待连接的队列越排越长，查询结束时调用方早已超时。应用丢弃了这些迟到的结果，缓存因此一直填不回来。'
  jitter:
    how:
      en: >-
        Each key's TTL is lengthened by a random amount of up to 10%, which is 24 minutes.
      zh: '给每个键的 TTL 随机加上最多 10%，也就是最多 24 分钟。'
    why:
      en: >-
        The expiries were spread over 24 minutes, at less than one a second, so the database barely noticed. The
        price is that keys stay cached somewhat longer.
      zh: '过期时间分散到了 24 分钟里，平均每秒不到一个键，数据库几乎没有感觉。代价是键在缓存里停留得稍久一些。'
  narrow_jitter:
    how:
      en: >-
        Each key's TTL is lengthened by a random amount of up to one second.
      zh: '给每个键的 TTL 随机加上最多 1 秒。'
    why:
      en: >-
        A thousand expiries in one second is still twice what the database can serve, so the same queue formed and
        the service did not recover.
      zh: '1 秒内过期 1,000 个键，仍是数据库容量的两倍，所以队列照样堆积，服务没能恢复。'
  limited:
    how:
      en: >-
        At most 20 queries may be in flight at once. A cache miss beyond that limit is rejected immediately.
      zh: '同时进行的查询最多 20 个。超出上限的未命中请求会被立即拒绝。'
    why:
      en: >-
        With no queue, the admitted queries ended in time and refilled the cache. The price was the requests that
        were rejected until the cache was full.
      zh: '没有排队，放行的查询都能按时完成，把缓存逐步填了回来。代价是缓存填满之前有一批请求被拒绝。'
  narrow_limited:
    how:
      en: >-
        Each TTL gets up to one second of jitter, and at most 20 queries may be in flight at once.
      zh: '给每个 TTL 加上最多 1 秒的抖动，同时把并发查询限制在 20 个以内。'
    why:
      en: >-
        The cap kept queries fast enough to refill the cache. The jitter spread the misses a little, so fewer
        requests were rejected than with the cap alone.
      zh: '并发限制让查询来得及回填缓存。抖动又把未命中稍稍摊开，所以被拒绝的请求比只用并发限制时少。'
  finishing:
    how:
      en: >-
        This control keeps the fixed TTL but changes the app. Each instance has 32 workers and finishes every
        request, even after its caller has timed out.
      zh: '这个对照组仍用固定 TTL，但换了一种应用：每个实例有 32 个工作线程，即使调用方已经超时，也会把请求处理完。'
    why:
      en: >-
        It had an outage too, in which even cache hits waited too long for a worker. Late results still filled the
        cache, so it recovered by itself.
      zh: '它同样中断了服务，连本可命中缓存的请求也因等不到线程而超时。但迟到的结果仍会写入缓存，所以它自己恢复了。'
reason:
  en: >-
    Keys that are cached together with one TTL expire together, and the database suddenly gets all the traffic. This
    is a cache avalanche. TTL jitter prevents it only if the spread is wide enough for the database to keep up with
    the expiries. A cap on concurrent queries, a form of load shedding, does not prevent the misses but lets the
    cache refill.
  zh: '同时写入、TTL 又相同的键会同时过期，全部流量一下子压到数据库上，这就是缓存雪崩。TTL 抖动能预防雪崩，前提是范围足够大，让数据库跟得上键过期的速度。限制并发查询是一种限流手段，它不能避免未命中，但能让缓存填得回来。'
ship:
  en: >-
    Add jitter as a share of the TTL, and check that the number of keys divided by the spread is well below the
    database's capacity. Jitter does nothing for a flush or a crash, so also cap concurrent queries near the size of
    the connection pool. The cap rejects some requests even in short bursts that the database could have absorbed.
  zh: '按 TTL 的比例加抖动，并确认键的数量除以抖动范围远低于数据库的容量。抖动对缓存清空和宕机无效，所以还要把并发查询限制在连接池大小附近。代价是即使遇到数据库扛得住的短暂突发，也会有请求被拒绝。'
assumes:
  en: >-
    The outage lasts because this app drops a query's result once its caller has timed out. In an app with 32
    workers an instance that finishes every request, all the strategies recover. Wide jitter still prevents the
    outage there, and the cap still answers more requests than a fixed TTL alone.
  zh: '故障之所以持续，是因为这个应用在调用方超时后会丢弃查询结果。如果每个实例有 32 个工作线程，并把每个请求处理完，所有策略都能恢复。那时大范围抖动仍能避免故障，并发限制的成功率也仍然高于只用固定 TTL。'
watch:
  pair: [naive, limited]
  at: 950ms
  look:
    en: >-
      After 1 s, requests in the first fill the queue for a connection and time out. In the second, the excess goes
      straight to the rejected bin, and more and more requests are answered from Redis.
    zh: '第 1 秒之后，第一个策略的请求挤满等待连接的队列，接连超时。在第二个策略中，多出来的请求直接被拒绝，而由 Redis 直接返回的请求越来越多。'
try:
  - strategies: [jitter, limited]
    set: ['faults=[{at: 0.5s, type: flush}]']
    ask:
      en: >-
        Flush Redis at 0.5 s, before any key expires. Does wide jitter still protect the database, and does the cap?
      zh: '在第 0.5 秒清空 Redis，此时还没有键过期。大范围抖动还能保护数据库吗？并发限制呢？'
  - strategies: [limited]
    set: ['strategies.limited.use.bulkhead.limit=400']
    ask:
      en: >-
        Raise the cap from 20 to 400 queries, with the same 20 connections. Does the cache still refill?
      zh: '把并发上限从 20 提高到 400，连接数仍是 20。缓存还能填回来吗？'
  - strategies: [naive]
    set: ['traffic.shoppers.rate=700']
    ask:
      en: >-
        Lower the traffic to 700 requests a second, which is still more than the database can serve. Does the same
        expiry cause an outage?
      zh: '把流量降到每秒 700 次，仍然高于数据库的容量。同样的集中过期还会引发故障吗？'

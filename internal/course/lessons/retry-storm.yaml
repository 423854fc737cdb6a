story:
  en: >-
    A search service gets 300 requests a second. No search repeats, so each one needs the database, which can serve
    500 queries a second. The app gives each attempt 150 ms and retries a failed attempt twice, within a total
    timeout of 1 s. At 2 s the table is locked for half a second.
  zh: '一个搜索服务每秒收到 300 次请求。搜索条件从不重复，所以每次都要查数据库，数据库每秒能处理 500 次查询。应用给每次尝试 150 毫秒，失败后最多重试两次，总超时为 1 秒。第 2 秒，表被锁住半秒。'
strategies:
  retries:
    how:
      en: >-
        A failed attempt is retried immediately, up to twice.
      zh: '一次尝试失败后立即重试，最多两次。'
    why:
      en: >-
        Three attempts for each request made 900 queries a second, against a capacity of 500. The queue kept
        attempts timing out long after the lock was released.
      zh: '每个请求尝试三次，就是每秒 900 次查询，而容量只有 500。表锁早已释放，排队却让每次尝试继续超时。'
  backoff:
    how:
      en: >-
        The app waits a random time before each retry: up to 100 ms before the first, and up to 200 ms before the
        second.
      zh: '每次重试前随机等待一段时间：第一次最多 100 毫秒，第二次最多 200 毫秒。'
    why:
      en: >-
        Backoff delayed the retries but still sent them. New requests kept arriving at the same rate, so the
        database stayed overloaded.
      zh: '退避只是推迟了重试，该发的还是发了。新请求仍以同样的速率到达，数据库一直过载。'
  retry_budget:
    how:
      en: >-
        Each instance may retry at most 10% of its requests, plus a reserve of 10 retries.
      zh: '每个实例的重试次数不得超过请求数的 10%，另有 10 次的储备额度。'
    why:
      en: >-
        The budget kept the queries below the database's capacity, so the queue drained. The price is that some
        requests failed which a retry might have saved.
      zh: '预算把查询量压在数据库的容量以内，队列得以排空。代价是一些本可靠重试挽回的请求失败了。'
  adaptive_limit:
    how:
      en: >-
        The app limits concurrent queries and rejects the excess. It lowers the limit when queries are slow, and
        raises it while they are fast.
      zh: '应用限制并发查询，拒绝超出的请求。查询变慢时调低上限，查询够快时再调高。'
    why:
      en: >-
        The limit shrank during the stall, and rejected requests are not retried, so no long queue formed. The limit
        grows back only gradually.
      zh: '卡顿期间上限随之缩小，被拒绝的请求又不会重试，所以没有形成长队。代价是上限只能慢慢回升。'
  token_bucket:
    how:
      en: >-
        A token bucket in each instance admits its share of 450 queries a second, and rejects the excess.
      zh: '每个实例用一个令牌桶，合计每秒放行 450 次查询，拒绝超出的请求。'
    why:
      en: >-
        Queries stayed below capacity, retries included, so the queue drained. The rate must be tuned to the
        database, and a burst can be rejected even in calm times.
      zh: '算上重试，查询量也没有超过容量，队列得以排空。速率要按数据库的容量来调，平时的突发也可能被拒绝。'
  fixed_window:
    how:
      en: >-
        All instances share a counter in Redis, which admits 45 queries in each fixed window of 100 ms and rejects
        the excess.
      zh: '所有实例共用 Redis 里的一个计数器，每个 100 毫秒的固定窗口放行 45 次查询，拒绝超出的请求。'
    why:
      en: >-
        The shared counter also held the queries below capacity. It costs a Redis call for each query, and can admit
        two windows' worth around a boundary.
      zh: '共享计数器同样把查询量压在了容量以内。代价是每次查询都要多访问一次 Redis，而且窗口交界处可能放过两倍的量。'
  sliding_window:
    how:
      en: >-
        All instances share a sorted set in Redis, which admits 45 queries in any period of 100 ms and rejects the
        excess.
      zh: '所有实例共用 Redis 里的一个有序集合，任意 100 毫秒内最多放行 45 次查询，拒绝超出的请求。'
    why:
      en: >-
        It held the queries below capacity with no burst at a window's boundary, but it costs Redis more commands
        than a fixed window does.
      zh: '它把查询量压在了容量以内，也没有窗口交界处的突发，但消耗的 Redis 命令比固定窗口更多。'
  no_retries:
    how:
      en: >-
        In this control each request gets one attempt.
      zh: '这个对照组的每个请求只尝试一次。'
    why:
      en: >-
        Requests failed during the stall, and then the spare capacity cleared the queue. This shows that the lasting
        outage comes from the retries.
      zh: '卡顿期间有请求失败，随后富余的容量很快消化了队列。可见持续的故障是重试造成的。'
reason:
  en: >-
    Retries multiply the load just when the database is least able to carry it. If the multiplied load exceeds its
    capacity, timeouts cause retries and retries cause timeouts, which is a retry storm. Exponential backoff helps
    when waiting callers send fewer new requests, but independent users keep arriving. A retry budget or load
    shedding ends the storm by bounding the number of queries.
  zh: '重试恰恰在数据库最吃力的时候放大流量。一旦放大后的流量超过容量，超时引发重试，重试又引发超时，这就是重试风暴。如果调用方等待时就少发新请求，指数退避是有用的，但彼此独立的用户不会因此少来。重试预算和限流限制的是查询总量，所以能终止风暴。'
ship:
  en: >-
    Give retries a budget, put a limit in front of the database, and never retry a request that the limit rejected.
    Both will fail some requests that another attempt would have saved. Behind a cache with a high hit ratio, 10% of
    all requests can be many times the misses, so choose a smaller budget there.
  zh: '给重试设预算，在数据库前面加限流，并且不要重试被限流拒绝的请求。这两种办法都会让一些再试一次就能成功的请求失败。如果缓存命中率很高，全部请求的 10% 可能是未命中请求的好几倍，这时预算要设得更小。'
assumes:
  en: >-
    The storm needs enough workers to keep the queue for connections long. With 32 workers an instance, requests
    wait for a worker instead, attempts end in time, and plain retries recover; with 200, the storm returns. Only
    the app retries here, and callers who retried too would add more load.
  zh: '风暴需要足够多的工作线程，才能让等待连接的队列一直很长。每个实例只有 32 个线程时，请求改为等待线程，每次尝试都能按时完成，直接重试也能恢复；增加到 200 个，风暴又会出现。这里只有应用自己在重试，如果调用方也重试，流量还会更大。'
watch:
  pair: [retries, retry_budget]
  at: 2.45s
  look:
    en: >-
      The table is unlocked at 2.5 s. In the first, failed attempts rejoin the queue for a connection and keep it
      full; in the second, most are not retried, and the queue drains.
    zh: '第 2.5 秒表锁释放。在第一个策略中，失败的尝试又回到等待连接的队列里，队列始终是满的；在第二个策略中，它们大多不再重试，队列逐渐排空。'
try:
  - strategies: [retries, backoff]
    set: ['traffic.searches.rate=150']
    ask:
      en: >-
        Halve the traffic to 150 requests a second. Can three attempts for each request still keep the database
        overloaded?
      zh: '把流量减半到每秒 150 次。每个请求尝试三次，还能让数据库持续过载吗？'
  - strategies: [retries, retry_budget]
    set: ['app.workers=32']
    ask:
      en: >-
        Limit each of the two instances to 32 workers. How long can the queue for 20 connections get, and is there
        still a storm?
      zh: '把两个实例的工作线程各限制为 32 个。等待 20 个连接的队列最长能有多长？风暴还会出现吗？'
  - strategies: [fixed_window]
    set: ['strategies.fixed_window.use.rate_limit.window=1s']
    ask:
      en: >-
        Keep the rate of 450 queries a second, but count it in windows of 1 s. What happens at the start of each
        window?
      zh: '速率仍是每秒 450 次，但把窗口改为 1 秒。每个窗口刚开始时会发生什么？'

story:
  en: >-
    One popular page is read 2,000 times a second through four app instances that share a Redis cache. The query
    that builds the page takes 200 ms, and the database has 20 connections, so it can serve 100 such queries a
    second. Callers give up after 1 s. At 1.7 s, the cached page reaches the end of its TTL.
  zh: '一个热门页面每秒被读 2,000 次，四个应用实例共用一个 Redis 缓存。构建这个页面的查询耗时 200 毫秒，数据库有 20 个连接，每秒能处理 100 次这样的查询。调用方最多等 1 秒。第 1.7 秒，这个页面的缓存到期。'
strategies:
  naive:
    how:
      en: >-
        A request that misses the cache queries the database and stores the result in Redis.
      zh: '请求未命中缓存时，自己查询数据库，再把结果写入 Redis。'
    why:
      en: >-
        Every request that arrived during the first 200 ms query missed too, and sent the same query. Most of those
        requests timed out while they waited for a connection.
      zh: '第一次查询的 200 毫秒里，到达的请求全都未命中，各自发起了同样的查询。其中大多数在等待数据库连接时超时。'
  singleflight:
    how:
      en: >-
        Within one instance, requests that miss the same key share one query and wait for its result. This is also
        called request coalescing.
      zh: '在同一个实例内，未命中同一个键的请求共用一次查询，一起等待它的结果。'
    why:
      en: >-
        Each of the four instances sent one query, and no request failed. The other readers had to wait for that
        query, and more instances would mean more queries.
      zh: '四个实例各回源一次，没有请求失败。代价是其余请求都要等这次查询，而且实例越多，回源次数也越多。'
  mutex:
    how:
      en: >-
        A request that misses must take a lock in Redis before it queries the database. The others check again every
        50 ms.
      zh: '未命中的请求要先在 Redis 里抢到锁，才能查询数据库。没抢到的请求每 50 毫秒再检查一次。'
    why:
      en: >-
        Only the lock's holder queried the database, and no request failed. Every other reader waited for that query
        and then for its own next poll.
      zh: '只有持锁的请求回源，没有请求失败。其余请求要等这次查询结束，还要再等到自己的下一次轮询。'
  logical_expiry:
    how:
      en: >-
        The entry carries its own expiry time and stays in Redis. A request that finds it expired returns it anyway,
        and triggers a refresh in the background.
      zh: '过期时间写在缓存值里，键本身一直留在 Redis 中。请求发现值已过期时照样返回它，同时触发后台刷新。'
    why:
      en: >-
        The key never went missing, so nobody waited, and one background query renewed it. The price of
        stale-while-revalidate is that readers got an expired value until then.
      zh: '键始终都在，所以没有请求需要等待，后台回源一次就完成了刷新。逻辑过期的代价是，刷新完成之前读到的都是过期的值。'
  xfetch:
    how:
      en: >-
        On each cache hit, a request may decide at random to rebuild the key early. The chance rises as the expiry
        approaches.
      zh: '每次命中缓存时，请求都有一定概率提前重建这个键。越接近过期时间，概率越大。'
    why:
      en: >-
        A few readers rebuilt the key before it expired, and only they waited. Nobody got an expired value, but the
        number of rebuilds is a matter of chance.
      zh: '少数几个请求在过期前就重建了这个键，只有它们需要等待。没有请求读到过期的值，不过重建的次数是随机的。'
reason:
  en: >-
    When a hot key expires, every request misses until the first rebuild ends. At 2,000 reads a second and 200 ms a
    query, that makes about 400 identical queries. This is a cache stampede, also called a thundering herd. A lock
    or request coalescing makes readers wait for a shared query, while stale-while-revalidate and early refresh keep
    a value in the cache throughout.
  zh: '热点键过期后，在第一次重建完成之前，所有请求都会未命中。每秒 2,000 次读取，每次查询 200 毫秒，就是大约 400 次一模一样的查询。这就是缓存击穿，也叫惊群效应。互斥锁和请求合并让大家等同一次查询；逻辑过期和提前刷新则让缓存里始终有值可读。'
ship:
  en: >-
    Start with singleflight, and use a lock in Redis if one query for each instance is still too many. Add
    stale-while-revalidate for hot keys whose readers can accept an expired value, or early refresh where they
    cannot. Do not rely on those two alone, because neither helps when a key is deleted or evicted.
  zh: '先上请求合并；如果每个实例回源一次仍然太多，再用 Redis 互斥锁。能接受过期值的热点键加上逻辑过期，不能接受的改用提前刷新。但不要只靠后两种办法，键被删除或淘汰时它们都不起作用。'
assumes:
  en: >-
    This app has no limit on workers, so every miss can ask for a query. With 32 workers in each of the four
    instances, the stampede stops growing at 128 queries, and the other readers wait for a worker instead.
  zh: '这个应用的工作线程数没有上限，所以每个未命中的请求都能发起回源。如果四个实例各有 32 个工作线程，回源到 128 次就不再增加，其余请求改为排队等待线程。'
watch:
  pair: [naive, mutex]
  at: 1.65s
  look:
    en: >-
      When the key expires at 1.7 s, the first shows a thundering herd in the queue for a database connection. In
      the second, only the ringed request that holds the lock reaches the database, while the others wait in the
      app.
    zh: '第 1.7 秒键过期后，第一个策略的请求蜂拥进入等待数据库连接的队列。在第二个策略中，只有带圆环的持锁请求到达数据库，其余请求都在应用里等待。'
try:
  - strategies: [mutex, logical_expiry, xfetch]
    set: ['faults=[{at: 1s, type: delete, hottest: 1}]']
    ask:
      en: >-
        Delete the hot key at 1 s, before it can expire. Which of the lock, stale-while-revalidate and early refresh
        still prevents a stampede?
      zh: '在第 1 秒直接删除热点键，不等它过期。互斥锁、逻辑过期和提前刷新，哪一个还能防住击穿？'
  - strategies: [singleflight, mutex]
    set: ['app.instances=16']
    ask:
      en: >-
        Run 16 instances instead of four. How many queries does singleflight send, and how many does the lock allow?
      zh: '把实例从 4 个增加到 16 个。请求合并会回源几次？互斥锁呢？'
  - strategies: [mutex]
    set: ['strategies.mutex.use.mutex.lease=50ms']
    ask:
      en: >-
        Let the lock expire after 50 ms, while the query still takes 200 ms. How many requests get to rebuild the
        key?
      zh: '把锁的租期缩短到 50 毫秒，查询仍然耗时 200 毫秒。会有几个请求去重建这个键？'

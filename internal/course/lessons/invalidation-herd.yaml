story:
  en: >-
    One hot key is read 1,000 times a second, and its query takes 100 ms. The database can serve 600 queries a
    second. Nothing expires during the run. From 0.5 s to 5 s, the row behind the key is updated at random moments,
    four times a second on average.
  zh: "一个热点键每秒被读 1,000 次，回源一次要 100 毫秒。数据库每秒能处理 600 次查询。运行期间没有任何键过期。从第 0.5 秒到第 5 秒，这个键对应的行会被随机更新，平均每秒四次。"
strategies:
  cache_aside:
    how:
      en: >-
        A write commits and deletes the key. Every reader that misses runs its own query and fills the cache.
      zh: "写请求提交后删除缓存。每个未命中的读请求都各自回源并回填。"
    why:
      en: >-
        After a delete, about 100 readers missed before the first query returned, and they all queried the same row.
        At the peak, demand exceeded the database's capacity.
      zh: "删除之后，第一次查询还没返回，就有约 100 个读请求未命中，全都去查同一行。峰值时回源量超过了数据库的容量。"
  singleflight:
    how:
      en: >-
        A write deletes the key. Within each of the four instances, readers that miss share one query (request
        coalescing).
      zh: "写请求删除缓存。四个实例各自合并请求，同一实例内未命中的读请求共用一次查询。"
    why:
      en: >-
        One query per instance ended the stampede. But a query that began before a write still cached the old row,
        and its waiting readers got that row too.
      zh: "每个实例同时只有一次查询，击穿消失了。但写入之前就开始的查询仍会回填旧值，等它的读请求拿到的也是旧值。"
  mutex:
    how:
      en: >-
        A write deletes the key. The reader that takes a lock in Redis runs the query, and the others poll every 10
        ms.
      zh: "写请求删除缓存。抢到 Redis 锁的读请求回源，其余的每 10 毫秒轮询一次。"
    why:
      en: >-
        Only one query ran at a time. A write during that query did not stop its fill, and no later query came to
        replace the old row.
      zh: "同一时刻只有一次查询。但查询期间发生的写入拦不住它回填，之后也没有别的查询来覆盖这个旧值。"
  lease:
    how:
      en: >-
        A write deletes the key. The first reader to miss leaves a token in the key, and may fill it only while the
        token is there; the others poll.
      zh: "写请求删除缓存。第一个未命中的读请求在键里留下令牌，回填时令牌必须还在；其余的轮询等待。"
    why:
      en: >-
        Each write caused at most one query, and no answer was stale, because a write cancels the fill in progress.
        Readers waited longer when writes came close together.
      zh: "每次写入最多引发一次回源；写入会让进行中的回填作废，所以也没有旧值。代价是几次写入挨得近时，读请求要等得更久。"
  write_through:
    how:
      en: >-
        A write takes a lock on its key, commits, and stores the new row in Redis.
      zh: "写请求先对键加锁，提交数据库，再把新值写入 Redis。"
    why:
      en: >-
        The key was never missing, so no reader queried the database. The price is that writes to one key take
        turns, and fail when Redis is down.
      zh: "键始终在缓存里，读请求一次也没有回源。代价是同一个键的写入要排队，Redis 不可用时写入还会失败。"
reason:
  en: >-
    Deleting a hot key causes the same stampede, or thundering herd, as letting it expire, and no TTL setting can
    spread out deletes. Request coalescing and locks cut the number of queries, but they can make staleness worse,
    since no later query replaces a fill that a write has overtaken. Leases address both problems, and write-through
    avoids the cache miss altogether.
  zh: "删除热点键和热点键过期一样会引发缓存击穿，而且怎么调 TTL 都没用。请求合并和互斥锁能减少回源，却可能加重旧值问题：查询期间发生了写入，回填的就是旧值，而之后再没有别的查询来覆盖它。租约同时解决这两个问题，同步写穿则根本不产生未命中。"
ship:
  en: >-
    For a hot key that is written often, use write-through if the writer can produce the cached value and may fail
    when Redis does. Otherwise use a lease, with negative caching (`null_cache`) if the row can be absent, because
    its readers would otherwise query one at a time. A lease is the wrong choice for a key that is written faster
    than it can be queried, since it is then almost never filled.
  zh: "对经常写入的热点键，如果写请求能直接算出要缓存的值，又能接受写入随 Redis 故障而失败，就用同步写穿。否则用租约；如果这一行可能不存在，还要同时缓存空值（`null_cache`），不然读请求只能排着队逐个回源。写入间隔比查询耗时还短的键不适合用租约，因为几乎永远回填不了。"
assumes:
  en: >-
    Writes come 250 ms apart on average and a query takes 100 ms, so most fills finish before the next write. The
    cached value is one row, which the writer has in hand. Write-through would also still stampede if the key
    expired or were evicted.
  zh: "写入平均间隔 250 毫秒，查询耗时 100 毫秒，所以多数回填能赶在下一次写入之前完成。缓存的值就是一行数据，写请求手里正好有。另外，如果键过期或被淘汰，同步写穿同样会发生击穿。"
watch:
  pair: [cache_aside, lease]
  at: 0.6s
  look:
    en: >-
      Wait for a write to delete the key. In the first strategy readers then crowd the database connections; in the
      second, one reader queries while the rest wait in the app.
    zh: "等一次写入删掉缓存。第一个策略里，读请求随即挤满数据库连接；第二个策略里，只有一个读请求回源，其余的在应用里等待。"
try:
  - strategies: [lease, write_through]
    set: ['traffic.writers.rate=30', 'app.client=pipelined']
    ask:
      en: >-
        Write the key 30 times a second, which is faster than it can be queried; a pipelined Redis client carries
        the extra polling. What happens to the readers under a lease?
      zh: "把写入提高到每秒 30 次，让写入间隔短于查询耗时，并改用管道客户端来承受增多的轮询。使用租约时，读请求会怎样？"

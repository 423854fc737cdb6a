story:
  en: >-
    Users read existing rows 500 times a second. Another 500 requests a second ask for 300 ids that have no row at
    the start, and one in ten of those requests inserts the row. The app wants to keep requests for absent ids away
    from the database. Every answer is checked against what the database really holds.
  zh: "普通用户每秒读取已有数据 500 次。另有每秒 500 个请求访问 300 个起初并不存在的 ID，其中十分之一的请求会插入对应的行。应用想防止缓存穿透，不让查询不存在 ID 的请求打到数据库。每个响应都会与数据库里的真实数据核对。"
strategies:
  naive:
    how:
      en: >-
        Only rows that exist are cached, so every read of an absent id queries the database.
      zh: "只缓存存在的行，每次读取不存在的 ID 都要回源。"
    why:
      en: >-
        No answer was wrong, because "not found" always came from the database. The price is one query for every
        read of an absent id.
      zh: "“不存在”都来自数据库，所以没有错误的响应。代价是每次读取不存在的 ID 都要查一次库。"
  null_unaware:
    how:
      en: >-
        A "not found" answer is cached for one minute (negative caching). Inserts do not touch the cache.
      zh: "把“不存在”作为空值缓存一分钟。插入数据时不动缓存。"
    why:
      en: >-
        The cached "not found" outlived the insert and hid the new row. The hidden rows caused no queries, so the
        database's numbers looked better for it.
      zh: "插入之后空值还留在缓存里，把新行挡住了。被挡住的行不会回源，数据库的指标反而更好看。"
  null_learning:
    how:
      en: >-
        A "not found" answer is cached, and an insert deletes it. A lease refuses any fill whose query began before
        that delete.
      zh: "缓存空值，插入时删除对应的空值。另用租约拒绝在删除之前就开始查询的回填。"
    why:
      en: >-
        Each insert removed its "not found", and the lease kept a slow reader from putting it back. Every absent id
        still costs a query and a Redis key.
      zh: "每次插入都清掉了空值，租约又防止了慢读请求把空值填回来。每个不存在的 ID 仍要回源一次，并占用一个 Redis 键。"
  bloom_unaware:
    how:
      en: >-
        A Bloom filter in Redis holds the ids that existed at the start, and other ids are answered "not found".
        Inserts do not update it.
      zh: "Redis 里的布隆过滤器记录了起初存在的 ID，其余的 ID 直接回答“不存在”。插入数据时不更新过滤器。"
    why:
      en: >-
        The filter kept answering "not found" for new rows. It sent the database very few queries precisely because
        those answers were wrong.
      zh: "过滤器对新插入的行仍然回答“不存在”。回源之所以极少，正是因为这些回答是错的。"
  bloom_learning:
    how:
      en: >-
        This is the same Bloom filter in Redis, and every insert adds its id to the filter.
      zh: "同样是 Redis 里的布隆过滤器，但每次插入都把 ID 加进去。"
    why:
      en: >-
        New rows passed the filter and most absent ids did not, so no answer was wrong. Every piece of code that
        inserts a row must update the filter.
      zh: "新行能通过过滤器，不存在的 ID 大多被拦下，没有错误的响应。代价是每一处插入数据的代码都必须更新过滤器。"
  cuckoo:
    how:
      en: >-
        Each instance keeps a cuckoo filter in memory, which can remove ids as well as add them. Instances share
        their changes over Pub/Sub.
      zh: "每个实例在内存里维护一个布谷鸟过滤器，既能添加也能删除 ID。实例之间通过 Pub/Sub 同步变更。"
    why:
      en: >-
        The filters learned of the inserts and stopped most absent ids. Other instances hear of an insert a moment
        late, so a rare read can still be wrong.
      zh: "过滤器得知了插入，也拦下了大多数不存在的 ID。但其他实例要稍晚才收到通知，偶尔仍会答错。"
  flushed:
    how:
      en: >-
        This control uses the Bloom filter that is told of inserts, and Redis is flushed at 2 s.
      zh: "对照组：使用感知插入的布隆过滤器，Redis 在第 2 秒被清空。"
    why:
      en: >-
        A missing filter reads as an empty one, so every old row became "not found". No request failed, and the
        database was nearly idle.
      zh: "过滤器不见了，读起来就和空的一样，所有已有的行都成了“不存在”。没有请求失败，数据库也几乎闲着。"
  evicted:
    how:
      en: >-
        This control uses the same filter. At 2 s, Redis briefly gets a much lower memory limit, under the
        `allkeys-lru` policy.
      zh: "对照组：使用同样的过滤器。第 2 秒，Redis 的内存上限被短暂地大幅调低，淘汰策略是 `allkeys-lru`。"
    why:
      en: >-
        Redis evicted the filter like any other key. Existing rows stayed hidden after the memory came back, because
        nothing rebuilt the filter.
      zh: "过滤器和普通的键一样被淘汰了。内存恢复之后也没有人重建它，已有的行一直被挡住。"
  flushed_noticed:
    how:
      en: >-
        This control also has Redis flushed at 2 s, but the app checks whether the filter is still there and
        rebuilds it if it is not.
      zh: "对照组：Redis 同样在第 2 秒被清空，但应用会检查过滤器是否还在，不在就重建。"
    why:
      en: >-
        The app let reads through until the filter was rebuilt, so no answer was wrong. The database had to serve
        those reads and refill the cache.
      zh: "过滤器重建完成之前，应用放行所有读请求，所以没有错误的响应。代价是数据库要承担这些请求，还要重新填充缓存。"
reason:
  en: >-
    Negative caching and Bloom filters stop cache penetration by answering "not found" without asking the database.
    That answer is cached data too, and it becomes wrong when a row is inserted. A Bloom filter has no false
    negatives only while it holds every id. When it does not, errors stay at zero and queries fall, so ordinary
    dashboards look healthy.
  zh: "缓存空值和布隆过滤器防缓存穿透，靠的都是不查数据库就回答“不存在”。这个回答本身也是缓存，数据一插入它就错了。布隆过滤器不会漏判的前提，是它记录了全部 ID。前提不成立时，错误率仍是零，回源还变少了，常规监控上看不出任何异常。"
ship:
  en: >-
    Treat an insert as a write: delete the cached "not found" and add the id to the filter. Keep the TTL of negative
    entries short, and let reads through whenever the filter is missing, which the database must be able to bear. A
    filter is the wrong choice if rows are inserted by jobs or services that do not update it.
  zh: "把插入也当作写入：删除缓存的空值，并把 ID 加入过滤器。空值的 TTL 要短；过滤器丢失时要放行读请求，数据库得扛得住这些流量。如果有别的任务或服务插入数据却不更新过滤器，就不要用过滤器。"
assumes:
  en: >-
    Callers ask for an id before its row exists; otherwise there would be no cached "not found" to hide it, although
    a filter that misses inserts would still do so. Every update to a filter also arrives here. A lost Pub/Sub
    message or a failed Redis call would hide that row until the filter is rebuilt.
  zh: "调用方会在数据存在之前就来查询；否则不会有空值挡住新行，但不感知插入的过滤器照样会挡。另外，这里对过滤器的每次更新都成功送达。一旦丢了一条 Pub/Sub 消息或者一次 Redis 调用失败，那一行就会被挡到过滤器重建为止。"
watch:
  pair: [bloom_unaware, bloom_learning]
  at: 2.5s
  look:
    en: >-
      Many rows have been inserted by this time. Reads of them end in the "wrong" bin in the first strategy without
      reaching the database; in the second, they are answered from the database or the cache.
    zh: "此时已经插入了不少行。第一个策略里，读这些行的请求到不了数据库，直接得到错误的响应；第二个策略里，它们从数据库或缓存拿到了正确的数据。"
try:
  - strategies: [bloom_learning, cuckoo]
    set: ['traffic.signups.deletes=10%']
    ask:
      en: >-
        Make a tenth of the requests for the new ids delete the row. Which filter can stop requests for a deleted id
        again?
      zh: "让访问新 ID 的请求中有十分之一删除对应的行。哪种过滤器能重新拦住已删除的 ID？"

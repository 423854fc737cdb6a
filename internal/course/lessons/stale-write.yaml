story:
  en: >-
    The cache starts empty. Readers send 600 requests a second for 400 rows, and each cache miss runs a 150 ms query
    and then stores the row in Redis. For the first 2.5 s, writers update the same rows 300 times a second, and each
    write takes 10 ms. Cached rows have a TTL of four hours.
  zh: "缓存一开始是空的。读请求每秒 600 个，分布在 400 行数据上；每次未命中都要花 150 毫秒查数据库，再把结果回填到 Redis。前 2.5 秒里，写请求每秒更新这些行 300 次，每次耗时 10 毫秒。缓存的 TTL 是四小时。"
strategies:
  cache_aside:
    how:
      en: >-
        A write commits to the database and then deletes the key. The next reader queries the row and fills the
        cache.
      zh: "写请求先提交数据库，再删除缓存。下一个读请求回源并回填缓存。"
    why:
      en: >-
        A reader that fetched the row before the commit stored it after the delete. That old row stays until the
        next write or the end of its TTL.
      zh: "读请求在提交之前查到了旧值，却在删除之后才回填。这个旧值会一直留到下一次写入或 TTL 到期。"
  delete_first:
    how:
      en: >-
        A write deletes the key first and then commits to the database.
      zh: "写请求先删除缓存，再提交数据库。"
    why:
      en: >-
        The slow reader still filled the cache after the delete. This order also lets a reader miss between the
        delete and the commit, and cache the old row.
      zh: "慢读请求照样在删除之后回填。这种顺序还多了一个空隙：在删除和提交之间未命中的读请求，也会把旧值填回缓存。"
  update_cache:
    how:
      en: >-
        A write commits and then stores the new row in Redis instead of deleting the key.
      zh: "写请求提交数据库后不删缓存，而是把新值写入 Redis。"
    why:
      en: >-
        Writes caused no cache misses, so there were fewer queries and fewer races. A slow reader could still
        overwrite the new row with an old one.
      zh: "写入不会造成未命中，所以回源和竞争都少了。但慢读请求仍然可能用旧值覆盖新值。"
  double_short:
    how:
      en: >-
        A write deletes the key, commits, and deletes the key again in the background 20 ms later (delayed double
        delete).
      zh: "写请求先删缓存，再提交数据库，20 毫秒后在后台再删一次。"
    why:
      en: >-
        A query takes 150 ms, so most slow readers filled the cache after both deletes, and their old rows stayed.
      zh: "一次查询要 150 毫秒，多数慢读请求在两次删除之后才回填，旧值还是留了下来。"
  double_long:
    how:
      en: >-
        A write deletes the key, commits, and deletes the key again in the background 400 ms later.
      zh: "写请求先删缓存，再提交数据库，400 毫秒后在后台再删一次。"
    why:
      en: >-
        The second delete came after the slowest query, so no old row remained. Readers got stale answers until that
        delete, and it can cost another cache miss.
      zh: "第二次删除晚于最慢的查询，所以最后没有残留旧值。但在这次删除之前仍会读到旧值，删除之后还可能多一次未命中。"
  double_blocking:
    how:
      en: >-
        A write commits, deletes the key, waits 400 ms and deletes it again. Only then is the write acknowledged.
      zh: "写请求先提交并删除缓存，等 400 毫秒再删一次，然后才向调用方确认。"
    why:
      en: >-
        Old rows were still cached for a while, but an answer counts as stale only after the write is acknowledged.
        The price is that every write takes over 400 ms.
      zh: "旧值仍会在缓存里停留一会儿，只是写入确认之后读到的才算旧值。代价是每次写入都要 400 毫秒以上。"
  write_through:
    how:
      en: >-
        A write takes a lock on its key, commits, and stores the new row in Redis. Readers fill only an empty key.
      zh: "写请求先对键加锁，提交数据库，再把新值写入 Redis。读请求只在键不存在时才回填。"
    why:
      en: >-
        A slow reader found the new row in Redis and could not overwrite it. Writes also saved queries by filling
        the cache, but they fail when Redis is down.
      zh: "慢读请求回填时，新值已经在 Redis 里，覆盖不了。写入顺带填充了缓存，回源也更少；代价是 Redis 不可用时写入会失败。"
  write_behind:
    how:
      en: >-
        A write is acknowledged once Redis has the row, and each instance saves its buffered writes to the database
        every 500 ms. Readers fill only an empty key.
      zh: "新值写入 Redis 后就确认，各实例每 500 毫秒把缓冲的写入批量落库。读请求只在键不存在时才回填。"
    why:
      en: >-
        Slow readers could not overwrite a newer row, and writes were quick because they skipped the database. A
        crash would lose acknowledged writes, as `write-behind-crash` shows.
      zh: "慢读请求覆盖不了新值，写入不用等数据库，所以也很快。但应用一旦崩溃，已确认的写入就会丢失，见 `write-behind-crash` 一课。"
  cdc:
    how:
      en: >-
        A write only commits. A background consumer follows the database's change log and deletes the key of each
        changed row.
      zh: "写请求只提交数据库。后台消费者订阅数据库的变更日志，删除有变动的行对应的缓存。"
    why:
      en: >-
        Change data capture makes sure that the delete happens, but not that it follows the slow reader's fill. Old
        rows remained, as with plain cache-aside.
      zh: "CDC 保证删除一定会执行，却不保证删除晚于慢读请求的回填。和普通旁路缓存一样，旧值留了下来。"
  lease:
    how:
      en: >-
        A cache miss leaves a token in the key, and the reader may fill the key only while its token is still there.
        Other readers poll until the row appears.
      zh: "未命中的读请求在键里留下一个令牌，回填时令牌必须还在。其他读请求轮询等待结果。"
    why:
      en: >-
        The write's delete removed the token, so Redis refused the late fill and no answer was stale. The price is
        discarded query results and readers that wait.
      zh: "写请求删除缓存时连令牌一起删掉了，迟到的回填被拒绝，所以没有读到旧值。代价是部分查询结果作废，其他读请求也要等待。"
  no_cache:
    how:
      en: >-
        Every read queries the database, and nothing is stored in Redis.
      zh: "所有读请求都直接查数据库，Redis 里不存任何数据。"
    why:
      en: >-
        No answer was stale, which shows that the other strategies' stale answers came from the cache. The database
        had to serve every read.
      zh: "没有读到任何旧值，可见其他策略的旧值都来自缓存。代价是全部读请求都由数据库承担。"
reason:
  en: >-
    A reader fetches version 1, a writer commits version 2 and deletes the key, and then the reader caches version
    1. This is the cache-aside race, also called a stale set, and here it happens purely by chance. Moving the
    delete before the commit does not close it. You must either refuse the late fill or delete again after the
    slowest possible query.
  zh: "读请求查到版本 1，写请求提交版本 2 并删除缓存，随后读请求把版本 1 填回缓存。这就是旁路缓存的读写竞争，在本课中完全是随机撞上的。改成先删缓存再写库也避免不了。要么拒绝迟到的回填，要么等最慢的查询结束之后再删一次。"
ship:
  en: >-
    Where stale rows matter, guard the fill with a lease, or use write-through if all writes pass through your code
    and may fail when Redis does. A delayed double delete is easier to add, but it serves old rows during the delay,
    and the delay must exceed your slowest query plus any replica lag. If brief staleness is acceptable, a short TTL
    limits it at the cost of more queries.
  zh: "不能容忍旧值时，用租约保护回填；如果所有写入都经过你的代码，又能接受写入随 Redis 故障而失败，也可以用同步写穿。延迟双删更容易接入，但延迟期间仍会读到旧值，而且延迟必须长于最慢的查询加上主从复制延迟。如果能接受短暂的旧值，缩短 TTL 就能限制影响，代价是回源变多。"
assumes:
  en: >-
    Queries are much slower than writes and the cache starts empty, which makes the race common; quicker queries
    make it rarer, but not impossible. Readers query the primary database. With a lagging replica, even a query that
    starts after the delete can return the old row, and a lease does not prevent that.
  zh: "这里查询比写入慢得多，缓存又是空的，所以竞争很常见；查询变快只会让它更少见，不会让它消失。读请求查的是主库。如果查的是有延迟的从库，删除之后才开始的查询也可能拿到旧值，租约也防不住。"
watch:
  pair: [cache_aside, lease]
  at: 0s
  look:
    en: >-
      Compare the row's cached version with its database version when a write finishes during a reader's query. In
      the first strategy the reader puts the old version back and later reads are stale; in the second, the fill is
      refused.
    zh: "留意在读请求查询期间完成的写入，对比这一行在缓存和数据库里的版本。第一个策略中，读请求把旧版本填了回去，之后读到的都是旧值；第二个策略中，这次回填被拒绝。"
try:
  - strategies: [cache_aside, double_short]
    set: ['database.query_time=20ms']
    ask:
      en: >-
        Cut the query time from 150 ms to 20 ms. Is a second delete after 20 ms late enough?
      zh: "把查询耗时从 150 毫秒降到 20 毫秒。20 毫秒后的第二次删除够晚了吗？"
  - strategies: [cache_aside]
    set: ['cache.ttl=1s']
    ask:
      en: >-
        Shorten the TTL to 1 s. How long can an old row survive, and what happens to the number of queries?
      zh: "把 TTL 缩短到 1 秒。旧值最多能存在多久？回源次数会怎样变化？"

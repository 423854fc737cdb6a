story:
  en: >-
    Users read 1,000 cached keys 2,000 times a second and give up after 300 ms. The database can serve 500 queries a
    second. A separate writer stores 500 keys a second in Redis, which are looked up when the run ends. At 3 s Redis
    crashes, and it restarts a second later; while it is down, the app returns errors.
  zh: '用户每秒读取 2,000 次，分布在 1,000 个已缓存的键上，最多等 300 毫秒。数据库每秒能处理 500 次查询。另有一个写入者每秒向 Redis 写入 500 个键，运行结束时逐个核对。第 3 秒 Redis 崩溃，1 秒后重启；宕机期间应用直接报错。'
strategies:
  no_persistence:
    how:
      en: >-
        Redis saves nothing to disk, and every cache miss queries the database.
      zh: 'Redis 不向磁盘保存任何数据，每次未命中都查询数据库。'
    why:
      en: >-
        Redis came back empty, and the database received four times what it can serve. Queries ended after their
        callers had timed out, so the cache never refilled.
      zh: 'Redis 重启后是空的，数据库收到了四倍于容量的查询。查询结束时调用方已经超时，缓存一直填不回来。'
  rdb:
    how:
      en: >-
        Redis writes a snapshot to disk every second or two, and reads the latest one when it starts.
      zh: 'Redis 每一两秒向磁盘写一次快照，启动时读取最新的一份。'
    why:
      en: >-
        The snapshot restored the cached rows, so the outage ended with the downtime. Writes since the last snapshot
        were lost, and each snapshot paused Redis for a fork.
      zh: '快照恢复了缓存的数据，Redis 一启动故障就结束了。最后一次快照之后的写入丢了，而且每次快照都要 fork，Redis 会短暂停顿。'
  aof_everysec:
    how:
      en: >-
        Redis appends every write to a log, syncs the log to disk once a second, and replays it when it starts.
      zh: 'Redis 把每次写入追加到日志，每秒刷盘一次，启动时重放日志。'
    why:
      en: >-
        The log restored every acknowledged write, because only the process died, and the database received no
        queries. The price is disk I/O during normal operation.
      zh: '因为只是进程崩溃，日志恢复了所有已确认的写入，数据库没有收到任何查询。代价是平时就有磁盘 I/O。'
  aof_always:
    how:
      en: >-
        Redis appends every write to a log, and syncs the log to disk before it acknowledges the write.
      zh: 'Redis 把每次写入追加到日志，刷盘之后才确认写入。'
    why:
      en: >-
        It restored as much as syncing once a second did. Every write waited for a disk sync, whose cost depends on
        the disk, so measure it on yours.
      zh: '恢复的数据与每秒刷盘一样完整。但每次写入都要等待刷盘，开销取决于磁盘，需要在自己的机器上实测。'
  prewarm:
    how:
      en: >-
        When the app finds Redis empty, it caches the 1,000 hottest keys from a list, and rejects cache misses until
        it has finished.
      zh: '应用发现 Redis 为空时，按名单预热最热的 1,000 个键，预热完成之前拒绝未命中的请求。'
    why:
      en: >-
        The warm-up had the database to itself and needed about one query for each key. Misses were rejected
        meanwhile, and the writer's earlier keys were gone.
      zh: '预热独占了数据库，每个键大约只需回源一次。其间未命中的请求都被拒绝，写入者先前写的键也找不回来。'
  admission:
    how:
      en: >-
        When the app finds Redis empty, it lets a growing share of the keys be queried, from none to all in three
        seconds. Other misses are rejected.
      zh: '应用发现 Redis 为空时，逐步放开允许回源的键，3 秒内从零放到全部。其余未命中的请求会被拒绝。'
    why:
      en: >-
        A thousand keys in three seconds is within the database's capacity, so the cache refilled steadily.
        Rejections lasted the whole three seconds, and the writer's earlier keys were gone.
      zh: '3 秒回源 1,000 个键在数据库的容量之内，缓存稳步填了回来。但这 3 秒里一直有请求被拒绝，写入者先前写的键也找不回来。'
reason:
  en: >-
    A Redis that restarts empty is a cold cache, and the flood of misses can hurt far longer than the downtime did.
    Persistence brings the data back, at a cost that is paid during normal operation. Cache warming and gradual
    admission instead refill the cache at a pace that the database can sustain, and reject requests meanwhile. None
    of them shortens the downtime itself.
  zh: '空着重启的 Redis 是一个冷缓存，随之而来的大量回源，影响可能比宕机本身持久得多。持久化能找回数据，代价要在平时支付。缓存预热和逐步放量则按数据库承受得了的速度回填缓存，其间拒绝一部分请求。这些办法都不能缩短宕机本身的时间。'
ship:
  en: >-
    If the database cannot survive a cold cache, turn on AOF with `appendfsync everysec`, and keep a controlled way
    to warm the cache for when the disk is lost too. Persistence costs disk I/O and forks. It is the wrong choice if
    old entries must not return, because an invalidation sent during the downtime never reaches the saved data.
  zh: '如果数据库扛不住冷缓存，就开启 AOF 并使用 `appendfsync everysec`，同时准备一套可控的预热手段，以防磁盘也丢失。持久化的代价是磁盘 I/O 和 fork。如果不能容忍旧值重新出现，就不要依赖它，因为宕机期间发出的缓存删除不会作用到已保存的数据上。'
assumes:
  en: >-
    Without persistence the service stays down because this app drops late query results; one that finishes every
    request recovers a few seconds after the restart. Only the process dies here, whereas a power cut would cost
    `everysec` up to a second of writes. Snapshots in production are usually minutes apart, and a real list of hot
    keys is less complete than this one.
  zh: '不做持久化时服务一直无法恢复，是因为这个应用会丢弃迟到的查询结果；会把每个请求处理完的应用，重启后几秒就能恢复。这里只是进程崩溃，如果是断电，`everysec` 最多会丢 1 秒的写入。生产环境的快照通常相隔数分钟，真实的热点键名单也不会像这里这样完整。'
watch:
  pair: [no_persistence, aof_everysec]
  at: 3.95s
  look:
    en: >-
      Requests fail in both until Redis returns at about 4 s. In the first they then miss and crowd the queue for a
      database connection, while in the second they are answered from Redis again.
    zh: 'Redis 在第 4 秒左右恢复，此前两个策略的请求都在失败。之后，第一个策略的请求纷纷未命中，挤进等待数据库连接的队列；第二个策略的请求则重新由 Redis 返回。'
try:
  - strategies: [aof_everysec, prewarm, admission]
    set: ['faults.crash.from=empty']
    ask:
      en: >-
        Restart Redis on a new, empty disk. Which of these strategies still recover?
      zh: '让 Redis 在一块全新的空磁盘上重启。这几个策略中哪些还能恢复？'
  - strategies: [prewarm, admission]
    set: ['traffic.users.keys.count=3000']
    ask:
      en: >-
        Spread the reads over 3,000 keys, with the same list of 1,000 hot keys and the same three seconds of
        admission. Does either still protect the database?
      zh: '把读请求分散到 3,000 个键，热点名单仍是 1,000 个，放量时间仍是 3 秒。这两种办法还能保护数据库吗？'
  - strategies: [no_persistence]
    set: ['app.workers=32', 'app.after_timeout=finish']
    ask:
      en: >-
        Give each instance 32 workers that finish every request, even after a timeout. Does an empty Redis refill by
        itself?
      zh: '让每个实例有 32 个工作线程，超时后也把请求处理完。空的 Redis 能自己填回来吗？'

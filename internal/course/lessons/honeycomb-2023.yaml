story:
  en: >-
    In July 2023, the updates that kept a schema cache warm at Honeycomb stopped, and nobody noticed. In this model, 30 keys
    with a TTL of 2 s are read 1,800 times a second, and a background refresher renews them before they expire. The database
    can serve 120 queries a second, and callers wait up to 350 ms. The refresher stops at 0.5 s.
  zh: 2023 年 7 月，Honeycomb 用来持续预热表结构缓存的更新停止了，却无人察觉。在这个模型里，30 个键的 TTL 都是 2 秒，每秒共被读取 1,800 次，后台刷新任务会在过期前为它们续期。数据库每秒能处理 120 次查询，调用方最多等待 350 毫秒。刷新任务在第 0.5 秒停止。
strategies:
  wait:
    how:
      en: >-
        The refresher stays stopped, and the operator does nothing. A reader that misses the cache queries the database itself.
      zh: 刷新任务一直停着，运维人员不做处理。未命中的请求自己回源查询数据库。
    why:
      en: >-
        Nothing failed until the keys expired. Then every reader of a missing key sent a query, and the queries ended too late to refill the cache.
      zh: 键过期之前一切正常。过期之后，每个未命中的请求都去回源，查询完成得太晚，无法回填缓存。
  restart:
    how:
      en: >-
        At 4 s, the operator starts the refresher again.
      zh: 第 4 秒，运维人员重新启动刷新任务。
    why:
      en: >-
        The refresher renews only keys that are still cached, and most had gone. Its own queries also waited in the overloaded queue, so the outage went on.
      zh: 刷新任务只给仍在缓存里的键续期，而大多数键已经没了。它自己的查询也要排在过载的队列里，所以故障仍在持续。
  reload_first:
    how:
      en: >-
        At 4 s, the operator restarts the refresher and rejects all misses with a circuit breaker. A script reloads the keys
        from 4.7 s, and misses are allowed again at 5.5 s.
      zh: 第 4 秒，运维人员重启刷新任务，并用熔断拒绝所有未命中的请求。第 4.7 秒起用脚本重新加载这些键，第 5.5 秒再放开回源。
    why:
      en: >-
        Rejecting the misses freed the database, so the script could warm the cache before they returned. The price was those
        rejected requests. Honeycomb also reloaded its cache before readmitting traffic.
      zh: 拒绝回源让数据库空了出来，脚本得以在放开之前完成预热。代价是这段时间被拒绝的请求。Honeycomb 当时也是先重新加载缓存，再放流量回来。
  never_stops:
    how:
      en: >-
        In this control, the refresher keeps running for the whole trial.
      zh: 对照组：刷新任务自始至终都在运行。
    why:
      en: >-
        The keys were renewed before they expired, so readers did not stampede. The database served only the refresher's queries, well within its capacity.
      zh: 键在过期前就得到了续期，读请求不会并发回源。数据库只需处理刷新任务的查询，远低于它的容量。
reason:
  en: >-
    Refresh-ahead hides how much the service depends on its cache: here the traffic is 15 times the database's capacity.
    When the refresher stops, the database gets quieter at first, and the stampede comes only when the keys expire. That
    overload sustains itself as a metastable failure, so removing its cause does not end it. The cache has to be warmed again.
  zh: 提前刷新掩盖了服务对缓存的依赖：这里的流量是数据库容量的 15 倍。刷新任务停止后，数据库起初反而更清闲，等到键过期才爆发缓存雪崩。这种过载会自我维持，成为亚稳态故障，所以消除起因并不能结束它，必须重新预热缓存。
ship:
  en: >-
    Alert on the time since the last successful refresh, because error rates show nothing until the keys expire. Keep a
    switch that rejects misses and a script that warms the cache, and rehearse both. Requests are rejected during the
    reload, so this suits a set of hot keys that is small enough to load quickly.
  zh: 要对“距上次成功刷新的时间”设置告警，因为键过期之前，错误率看不出任何异常。备好拒绝回源的开关和预热脚本，并定期演练。重新加载期间请求会被拒绝，所以这个办法适合热点键不多、很快就能加载完的场景。
assumes:
  en: >-
    The database stays overloaded because the app discards a query's result once the caller has timed out
    (`after_timeout: cancel`). In an app that caches late results, every completed query would put a key back.
  zh: "数据库之所以持续过载，是因为调用方超时后，应用会丢弃查询结果（`after_timeout: cancel`）。如果应用会缓存迟到的结果，每一次完成的查询都能填回一个键。"
watch:
  pair: [restart, reload_first]
  at: 3.95s
  look:
    en: >-
      After 4 s, the first keeps its long queue for a connection, while the second rejects misses and its queue empties.
      The refresher and the reload script are not drawn, so you see the reload only as fresh answers returning after 4.7 s.
    zh: 第 4 秒之后，第一个策略等待连接的队列依然很长；第二个策略开始拒绝未命中的请求，队列随之排空。刷新任务和加载脚本不会画出来，只能从第 4.7 秒之后正常应答重新增多看出加载的效果。
try:
  - strategies: [wait]
    set: ['strategies.wait.use=[{refresh_ahead: {hottest: 30, ahead: 1.4s}}, mutex]']
    ask:
      en: >-
        Add a lock in Redis, so that only one reader rebuilds each missing key. Does the stopped refresher still cause a lasting outage?
      zh: 加上 Redis 互斥锁，让每个缺失的键只由一个请求重建。刷新任务停止后，还会出现持续的故障吗？
  - strategies: [wait, restart]
    set: ['app.workers=32', 'app.after_timeout=finish']
    ask:
      en: >-
        Give each instance 32 workers, and let it cache results that arrive after the timeout. Does the service recover without a reload, and does it stay up?
      zh: 给每个实例 32 个工作线程，并让它缓存超时后才返回的结果。不重新加载，服务能恢复吗？恢复后能稳住吗？
source:
  en: >-
    The source is Honeycomb's
    [Incident Review: What Comes Up Must First Go Down](https://www.honeycomb.io/blog/incident-review-what-comes-up-must-first-go-down/).
    We read a copy of the post, and not the longer report to which it links. On 24 July 2023, a switch between two clusters
    stopped the timestamp updates that told a schema cache what to keep warm. At first, ingest was only a little slower.
    The next day, the extra reads overloaded MySQL, which deadlocked, and everything was down from 13:40 to 14:48 UTC.
    Honeycomb rejected all ingest traffic, failed over the database, had the cache reloaded, and only then let the traffic back.


    This lesson models the mechanism and does not measure Honeycomb's system. All its numbers are ours, as is the idea of
    only restarting the refresher. The keys expire together here, whereas Honeycomb's cache drained over hours, and the
    lab's database does not deadlock. The circuit breaker rejects only the misses, whereas Honeycomb rejected all ingest.
  zh: "资料来自 Honeycomb 的 [Incident Review: What Comes Up Must First Go Down](https://www.honeycomb.io/blog/incident-review-what-comes-up-must-first-go-down/)。我们读的是这篇文章的副本，没有读它所链接的完整报告。2023 年 7 月 24 日，两个集群之间的一次切换使时间戳停止更新，而表结构缓存正是靠这些时间戳来决定预热哪些数据。起初，数据接入只是稍微变慢。第二天，多出来的读请求压垮了 MySQL 并引发死锁，全部服务从 13:40 中断到 14:48（UTC）。Honeycomb 拒绝了所有数据接入流量，对数据库做了故障转移，重新加载缓存，然后才放流量回来。\n\n本课只是这一机制的模型，不是对 Honeycomb 系统的测量。所有数字都是我们设定的，“只重启刷新任务”也是我们的设想。模型里的键同时过期，而 Honeycomb 的缓存是在几个小时里逐渐变空的；实验的数据库也不会死锁。模型的熔断只拒绝未命中的请求，而 Honeycomb 拒绝了全部数据接入。"

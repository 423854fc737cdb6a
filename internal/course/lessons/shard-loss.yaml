story:
  en: >-
    A Redis Cluster has three shards, each with a master and a replica. Users send 1,500 reads a second and give up
    after 300 ms. When a Redis call fails, the app queries the database, which can serve 375 queries a second. At
    1.5 s one shard loses both its master and its replica, and they do not come back.
  zh: '一个 Redis 集群有三个分片，每个分片一主一从。用户每秒发来 1,500 次读请求，最多等 300 毫秒。Redis 调用失败时，应用改查数据库，数据库每秒能处理 375 次查询。第 1.5 秒，一个分片的主节点和从节点同时宕机，而且不再恢复。'
strategies:
  full_coverage:
    how:
      en: >-
        The Cluster keeps Redis's default, `cluster-require-full-coverage yes`, so it serves requests only while
        every hash slot has a master.
      zh: '集群保持 Redis 的默认配置 `cluster-require-full-coverage yes`：每个槽位都有主节点负责时才提供服务。'
    why:
      en: >-
        Once the shard was declared failed, the two healthy shards refused reads too. The database received all the
        traffic, four times its capacity.
      zh: '这个分片被判定故障后，另外两个健康的分片也开始拒绝读取。全部流量压到数据库上，是其容量的四倍。'
  partial_coverage:
    how:
      en: >-
        With `cluster-require-full-coverage no`, each shard serves its own keys whatever the state of the others.
      zh: '配置 `cluster-require-full-coverage no`：不管其他分片状态如何，每个分片都继续提供自己的键。'
    why:
      en: >-
        The healthy shards kept answering about two thirds of the reads. The lost third had nowhere to be cached,
        and was still more than the database could serve.
      zh: '健康的分片继续承担了大约三分之二的读请求。丢失的那三分之一无处缓存，仍然超出了数据库的容量。'
  gutter:
    how:
      en: >-
        The Cluster allows partial coverage. When a Redis call fails, the app tries a small spare Redis, called a
        gutter, whose entries live for 10 s.
      zh: '集群允许部分槽位不可用。Redis 调用失败时，应用改用一个小的备用 Redis（gutter），其中的键只保留 10 秒。'
    why:
      en: >-
        The spare filled with the lost shard's keys and took those reads off the database. The price is one more
        server, which starts each outage empty.
      zh: '备用 Redis 很快缓存了丢失分片的键，替数据库接下了这部分读请求。代价是要多运维一台服务器，而且每次故障开始时它都是空的。'
  master_slow_reload:
    how:
      en: >-
        In this control only the shard's master dies. The client reloads the Cluster's topology every 60 s, which is
        the default in go-redis.
      zh: '这个对照组只有分片的主节点宕机。客户端每 60 秒刷新一次集群拓扑，这是 go-redis 的默认值。'
    why:
      en: >-
        The replica took over within seconds, but the client kept calling the dead master. For the app, the shard
        stayed lost.
      zh: '从节点几秒内就完成了接管，客户端却还在访问已经宕机的主节点。对应用来说，这个分片始终没有回来。'
  master_fast_reload:
    how:
      en: >-
        In this control only the shard's master dies, and the client reloads the topology every 500 ms.
      zh: '这个对照组只有分片的主节点宕机，客户端每 500 毫秒刷新一次拓扑。'
    why:
      en: >-
        The replica took over with the data, and the client found it at its next reload, so the reads hit the cache
        again.
      zh: '从节点带着数据完成接管，客户端在下一次刷新时找到了它，读请求重新命中缓存。'
  returns_empty:
    how:
      en: >-
        In this control the whole shard restarts after half a second, without its data.
      zh: '这个对照组的整个分片在半秒后重启，但数据是空的。'
    why:
      en: >-
        The shard answered again, but its misses kept the database so busy that most results came too late to refill
        it.
      zh: '分片恢复了响应，但它的未命中让数据库一直过载，大多数查询结果来得太晚，没能回填缓存。'
reason:
  en: >-
    Sharding limits the blast radius of a failure only if the other shards keep serving and something can absorb the
    lost shard's reads. By default, a Redis Cluster stops entirely when any slot has no master. Partial coverage
    keeps the healthy shards working, but every read of a lost key is still a query. A gutter pool gives those keys
    a temporary cache.
  zh: '分片要想缩小故障的影响范围，需要两个条件：其他分片继续服务，丢失分片的读请求也有地方可去。默认情况下，只要有一个槽位没有主节点，整个 Redis 集群就停止服务。允许部分槽位不可用能保住健康的分片，但丢失的键每读一次仍要回源一次。备用缓存池（gutter）给了这些键一个临时的去处。'
ship:
  en: >-
    For a cache, set `cluster-require-full-coverage no`, make the client reload the topology often, and monitor each
    shard, since the Cluster will still report itself healthy. Add a gutter if the database cannot carry one shard's
    reads. It costs a server, may serve values as old as its TTL, and does nothing for a shard that answers but is
    empty.
  zh: '用作缓存的集群应配置 `cluster-require-full-coverage no`，让客户端勤刷新拓扑，并单独监控每个分片，因为缺了分片的集群仍会报告状态正常。如果数据库扛不住一个分片的读流量，再加备用 Redis。它要多占一台服务器，在 TTL 之内可能返回旧值，对能响应但数据为空的分片也不起作用。'
assumes:
  en: >-
    This app has no limit on workers and stops a request when its caller leaves. With 32 workers an instance that
    finish every request, reads of the lost shard tie up all the workers, so partial coverage alone saves almost
    nothing. In that app the gutter still works, and a shard that returns empty does refill.
  zh: '这个应用的工作线程数没有上限，调用方离开后就停止处理请求。如果每个实例有 32 个工作线程，并把每个请求处理完，读丢失分片的请求会占满所有线程，只允许部分槽位不可用就几乎没有效果。在那种应用里，备用 Redis 依然有效，空着恢复的分片也能重新填满。'
watch:
  pair: [partial_coverage, gutter]
  at: 1.45s
  look:
    en: >-
      After 1.5 s, the lost shard's reads go to the database in both. In the first, the queue for a connection grows
      until they time out; in the second, fewer and fewer need the database as the spare Redis fills.
    zh: '第 1.5 秒之后，两个策略中丢失分片的读请求都开始回源。第一个策略里，等待连接的队列不断变长，直到请求超时；第二个策略里，随着备用 Redis 逐渐填满，回源的请求越来越少。'
try:
  - strategies: [full_coverage, partial_coverage, gutter]
    set: ['app.workers=32', 'app.after_timeout=finish']
    ask:
      en: >-
        Give each instance 32 workers that finish every request. Do reads of the two healthy shards still succeed
        under partial coverage?
      zh: '让每个实例只有 32 个工作线程，并把每个请求处理完。允许部分槽位不可用时，读另外两个健康分片的请求还能成功吗？'
  - strategies: [gutter]
    set: ['traffic.users.keys.count=10000']
    ask:
      en: >-
        Spread the reads over 10,000 keys instead of 1,000. Can the spare Redis fill before the database is
        overloaded?
      zh: '把读请求从 1,000 个键分散到 10,000 个键。备用 Redis 能赶在数据库过载之前填好吗？'
  - strategies: [gutter]
    set: ['faults.loss.type=pause']
    ask:
      en: >-
        Freeze the shard instead of killing it. How long does a read wait before it can try the spare Redis?
      zh: '不杀死分片，而是让它卡死。读请求要等多久才能转向备用 Redis？'

story:
  en: >-
    Users send 1,500 reads a second and give up after 300 ms. When a Redis call fails, the app queries the database,
    which can serve 500 queries a second. At 1.5 s the Redis master is killed. Sentinel and Cluster are set to
    declare a master failed after 1 s without an answer.
  zh: '用户每秒发来 1,500 次读请求，最多等 300 毫秒。Redis 调用失败时，应用改查数据库，而数据库每秒能处理 500 次查询。第 1.5 秒，Redis 主节点被杀死。哨兵和集群都设置为主节点 1 秒无响应即判定故障。'
strategies:
  standalone:
    how:
      en: >-
        There is one Redis server, with no replica and no persistence. A supervisor restarts it two seconds after it
        dies.
      zh: '只有一台 Redis，没有从节点，也不做持久化。宕机两秒后由守护进程重新拉起。'
    why:
      en: >-
        Redis came back empty. The overloaded database answered too late for its results to be cached, so the outage
        continued with Redis running.
      zh: 'Redis 重启后是空的。数据库已经过载，查询结果来得太晚，写不进缓存，所以 Redis 虽然恢复了，故障却还在继续。'
  sentinel:
    how:
      en: >-
        Three Sentinels watch one master and its two replicas, and promote a replica when the master fails.
      zh: '三个哨兵监控一主两从，主节点故障时把一个从节点提升为主节点。'
    why:
      en: >-
        Every read went to the database until the client found the promoted replica, which had the data. The
        election has random delays, and a split vote can postpone it beyond the end of the run.
      zh: '在客户端找到新的主节点之前，所有读请求都在回源；新的主节点带着数据，找到后服务就恢复了。选举有随机延迟，如果选票分散，还可能拖到运行结束之后。'
  cluster:
    how:
      en: >-
        Three masters each hold a third of the keys and have one replica. The client reloads the list of masters
        every 500 ms.
      zh: '三个主节点各保存三分之一的键，各带一个从节点。客户端每 500 毫秒刷新一次拓扑。'
    why:
      en: >-
        At first only a third of the keys were unreachable, which is about what this database can carry. Once the
        master was declared failed, `cluster-require-full-coverage` made every shard refuse reads until a replica
        was elected.
      zh: '起初只有三分之一的键读不到，这大致是数据库扛得住的量。主节点被判定故障后，`cluster-require-full-coverage` 让所有分片都拒绝读取，直到选出新的主节点。'
  sentinel_guarded:
    how:
      en: >-
        The app uses Sentinel, and each instance also keeps 1,000 keys in a local cache. A circuit breaker rejects
        requests that need Redis while Redis keeps failing.
      zh: '在哨兵的基础上，每个实例再用本地缓存保存 1,000 个键。Redis 连续出错时，熔断器会拒绝需要访问 Redis 的请求。'
    why:
      en: >-
        Hot keys were answered from memory and the breaker rejected the rest, so the database was spared. The price
        was the rejected requests, and local copies that may be 10 s old.
      zh: '热点键由本地缓存返回，其余请求被熔断器拒绝，数据库因此没有过载。代价是这些被拒绝的请求，以及本地副本最多可能落后 10 秒。'
reason:
  en: >-
    A failover has three steps: the failure is detected, a replica is promoted, and the client finds the new master.
    Replication keeps the cached data, so the outage ends with the last step. No topology protects the database
    before then. Every read that Redis fails becomes a query, unless the app answers it from a local cache or
    rejects it.
  zh: '故障转移分三步：发现故障、提升从节点、客户端找到新的主节点。主从复制保住了缓存数据，所以最后一步完成，故障就结束了。但在此之前，任何部署方式都保护不了数据库：Redis 处理不了的读请求都会回源，除非应用用本地缓存返回，或者直接拒绝。'
ship:
  en: >-
    Run Sentinel or Cluster so that the data outlives a master, and check how soon your client learns of a new one.
    If the database cannot carry the traffic during a failover, add a circuit breaker and a local cache for hot
    keys. Replicas cost more servers, and a local cache is wrong for data that must always be current.
  zh: '用哨兵或集群，让数据不随主节点一起丢失，并确认客户端多久才能发现新的主节点。如果数据库扛不住切换期间的流量，就加上熔断，并为热点键加本地缓存。从节点需要更多机器；必须实时准确的数据不适合放进本地缓存。'
assumes:
  en: >-
    The failure timeout is 1 s to keep the lesson short; with Redis's defaults, nothing fails over for 15 s in a
    Cluster or 30 s with Sentinel. The single Redis stays empty because this app drops query results that arrive
    after a timeout. An app that caches them recovers several seconds after the restart.
  zh: '为了缩短实验，故障判定超时设为 1 秒；按 Redis 的默认值，集群要等 15 秒、哨兵要等 30 秒才会开始切换。单机 Redis 一直填不满，是因为这个应用会丢弃超时后才返回的查询结果。如果应用仍把结果写入缓存，重启后再过几秒就能恢复。'
watch:
  pair: [sentinel, sentinel_guarded]
  at: 1.45s
  look:
    en: >-
      After the kill at 1.5 s, every request in the first heads for the database and the queue for a connection
      grows. In the second, requests are answered inside the app or rejected, and few reach the database.
    zh: '第 1.5 秒主节点被杀死后，第一个策略的请求全部涌向数据库，等待连接的队列越来越长。在第二个策略中，请求要么在应用内得到回答，要么被拒绝，很少到达数据库。'
try:
  - strategies: [cluster]
    set: ['redis.failure_timeout=15s', 'duration=30s']
    ask:
      en: >-
        Give the Cluster Redis's default failure timeout of 15 s, and run for 30 s. When does the service recover,
        and what does the database carry until then?
      zh: '把集群的故障判定超时改回 Redis 默认的 15 秒，运行 30 秒。服务什么时候恢复？在此之前数据库要承担多少流量？'
  - strategies: [cluster]
    set: ['app.topology_refresh=60s']
    ask:
      en: >-
        Let the client reload the list of masters every 60 s, which is the default in go-redis. Does the app recover
        when the Cluster does?
      zh: '让客户端每 60 秒才刷新一次拓扑，这是 go-redis 的默认值。集群恢复时，应用也会跟着恢复吗？'
  - strategies: [sentinel, sentinel_guarded]
    set: ['faults.crash.type=pause']
    ask:
      en: >-
        Freeze the master instead of killing it, so that its connections stay open. What does each request pay
        before it can fall back?
      zh: '不杀死主节点，而是让它卡死，连接保持不断。每个请求在降级之前要多付出什么？'

story:
  en: >-
    Redis runs under Sentinel, 10 ms from the app, and every cache miss takes a lock before it queries the database.
    At 1.8 s the master is cut off from its replicas. At 2 s a reader takes the lock for a hot key and starts a 5 s
    rebuild. At 2.3 s the master dies, and Sentinel begins a failover.
  zh: "Redis 采用哨兵部署，到应用的延迟是 10 毫秒；每次未命中都要先加锁再回源。第 1.8 秒，主节点与从节点断开。第 2 秒，一个读请求拿到热点键的锁，开始一次 5 秒的重建。第 2.3 秒，主节点宕机，哨兵开始故障转移。"
strategies:
  mutex:
    how:
      en: >-
        The lock is one key on the cache's own master, and it expires after 10 s.
      zh: "锁就是缓存主节点上的一个键，租期 10 秒。"
    why:
      en: >-
        The lock never reached the replicas. The promoted replica granted it again while the first rebuild was still
        running, so it had two holders.
      zh: "这把锁没来得及复制到从节点。新的主节点又发放了一次，而第一次重建还没结束，于是锁有了两个持有者。"
  redlock:
    how:
      en: >-
        A holder needs the 10 s lock on two of three independent masters, which are 10, 20 and 30 ms away. The
        nearest one also dies at 2.3 s.
      zh: "要在三个独立主节点中的两个上加锁成功才算持有，租期 10 秒。三个节点的延迟分别是 10、20 和 30 毫秒，最近的那个也在第 2.3 秒宕机。"
    why:
      en: >-
        The surviving masters still had the lock, so nobody else won a majority. Every cache miss was slower, since
        locking and unlocking wait for the second nearest master.
      zh: "存活的节点上还有这把锁，别人凑不够多数。代价是每次未命中都更慢：加锁和解锁都要等第二近的节点响应。"
  redlock_stalled:
    how:
      en: >-
        This control uses Redlock with a 2 s lease for the same 5 s rebuild, and no server fails.
      zh: "对照组：使用 Redlock，重建同样要 5 秒，但租期只有 2 秒，也没有任何节点故障。"
    why:
      en: >-
        The lease expired on every master while its holder was still working, so another reader took the lock. A
        majority cannot tell a slow holder from a dead one.
      zh: "持有者还在重建，锁却已在所有节点上过期，被另一个读请求拿走。多数派也分不清持有者是慢了还是挂了。"
reason:
  en: >-
    Redis replicates asynchronously, so a master can grant a lock and die before any replica hears of it. After the
    failover, the new master grants the same lock again. Redlock survives this by requiring a quorum of independent
    masters. It still relies on an expiry time, so a holder that stalls for too long loses mutual exclusion.
  zh: "Redis 的主从复制是异步的，主节点可能刚发放锁就宕机，而从节点毫不知情。故障转移之后，新的主节点会把同一把锁再发放一次。Redlock 要求在多数独立主节点上加锁，所以不怕这种情况。但它仍然依赖过期时间，持有者卡顿太久，互斥照样失效。"
ship:
  en: >-
    For rebuilding a cache entry, a lock on one master is usually enough, because a second holder costs only one
    extra query. Redlock needs at least three more servers and slows every cache miss. If two holders would corrupt
    data, rely on neither: have the database enforce the rule with a transaction or a fencing token.
  zh: "如果只是重建缓存，单个主节点上的锁通常就够了，多一个持有者不过是多查一次数据库。Redlock 至少要多三个节点，还会拖慢每一次未命中。如果两个持有者会写坏数据，这两种锁都不能依赖，应该由数据库用事务或防护令牌来把关。"
assumes:
  en: >-
    The lock is granted after replication has stopped, and the rebuild outlasts the failover; a lock that reaches
    the replicas first survives. Requests fail while Redis is unreachable, under either lock. An app that fell back
    to the database would query it with no lock at all.
  zh: "锁是在复制中断之后发放的，而且重建比故障转移更久；如果锁先复制到了从节点，就不会丢。无论用哪种锁，Redis 不可用期间请求都直接失败。如果应用改为降级查数据库，这些查询就完全不受锁的约束。"
watch:
  pair: [mutex, redlock]
  at: 4s
  look:
    en: >-
      The first rebuild is still on a database connection, and requests fail until the app finds the new master.
      Then another ringed request starts a query in the first strategy, while all newcomers wait in the second.
    zh: "第一次重建还占着数据库连接，应用找到新的主节点之前，请求都会失败。之后，第一个策略里会有另一个带圆环的请求开始查询，第二个策略里新来的请求都在等待。"
try:
  - strategies: [mutex]
    set: ['faults.cut.at=2.1s']
    ask:
      en: >-
        Cut off the replicas at 2.1 s, just after the lock is granted. How many holders does the lock have after the
        failover?
      zh: "把主从断开改到第 2.1 秒，也就是锁刚发放之后。故障转移后，这把锁有几个持有者？"

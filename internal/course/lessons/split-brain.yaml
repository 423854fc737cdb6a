story:
  en: >-
    Three Sentinels watch a Redis master and its two replicas, and declare the master failed after 4 s without an
    answer. Users read 300 times a second, while a separate writer stores 200 numbered keys a second, which are
    looked up when the run ends. At 1 s the network cuts the master off from its replicas and Sentinels, but the app
    and the writer can still reach it.
  zh: '三个哨兵监控一主两从，主节点 4 秒无响应即判定故障。用户每秒读取 300 次，另有一个写入者每秒写入 200 个带编号的键，运行结束时逐个核对。第 1 秒，主节点与从节点、哨兵之间的网络断开，但应用和写入者仍然连得上它。'
strategies:
  unguarded:
    how:
      en: >-
        Redis has its default settings, so the master acknowledges a write without waiting for any replica.
      zh: 'Redis 使用默认配置，主节点不等从节点就确认写入。'
    why:
      en: >-
        The isolated master kept acknowledging writes while the Sentinels promoted a replica that never received
        them. Those writes were lost, although the app looked healthy.
      zh: '被隔离的主节点继续确认写入，哨兵却提升了一个从未收到这些写入的从节点。应用看上去一切正常，这些写入却丢了。'
  min_replicas:
    how:
      en: >-
        With `min-replicas-to-write 1` and `min-replicas-max-lag 1`, the master refuses writes once no replica has
        answered for over a second.
      zh: '配置 `min-replicas-to-write 1` 和 `min-replicas-max-lag 1`：超过 1 秒没有任何从节点应答，主节点就拒绝写入。'
    why:
      en: >-
        The master soon began to refuse writes, so the writer got errors instead of false acknowledgements. The
        writes that it accepted before then were still lost.
      zh: '主节点很快开始拒绝写入，写入者收到的是报错，而不是靠不住的确认。但在此之前已经接受的写入仍然丢了。'
  default_lag:
    how:
      en: >-
        The master has `min-replicas-to-write 1`, with `min-replicas-max-lag` left at Redis's default of 10 s.
      zh: '主节点配置了 `min-replicas-to-write 1`，`min-replicas-max-lag` 保持 Redis 默认的 10 秒。'
    why:
      en: >-
        The failover was over before the 10 s had passed, so the setting never took effect. Its loss differs from
        that of default Redis only by the chance timing of the failover.
      zh: '10 秒还没到，故障转移就已完成，这项配置根本没有生效。它与默认配置丢失数量的差别，只来自切换时机的偶然波动。'
  no_quorum:
    how:
      en: >-
        This control has no network cut. Two of the three Sentinels are killed at 0.5 s, and the master is killed at
        1 s.
      zh: '这个对照组没有断网。三个哨兵中有两个在第 0.5 秒被杀死，主节点在第 1 秒被杀死。'
    why:
      en: >-
        The last Sentinel saw the master die, but could not form a majority. No replica was promoted, and the
        service stayed down.
      zh: '剩下的那个哨兵发现了主节点宕机，却凑不够多数票。没有从节点被提升，服务一直没有恢复。'
reason:
  en: >-
    Redis replicates asynchronously, so an acknowledgement means only that one server has the write. In a network
    partition, the old master can keep accepting writes while the other side elects a new one, which is called split
    brain. Everything that the old master accepted after the cut is lost. `min-replicas-to-write` shortens that
    period by giving up availability, but cannot remove it.
  zh: 'Redis 的主从复制是异步的，写入得到确认，只说明有一台服务器收到了它。发生网络分区时，旧主节点还在接受写入，另一侧却选出了新的主节点，这就是脑裂。旧主节点在断网之后接受的写入会全部丢失。`min-replicas-to-write` 用可用性换取更短的丢失窗口，但无法消除它。'
ship:
  en: >-
    If lost writes matter, set `min-replicas-to-write` with a lag well below the failover time, and run three
    Sentinels that do not fail together. The master then refuses writes whenever too few replicas keep up, which is
    a poor trade for values that you can rebuild. Keep data that must never be lost in the database.
  zh: '如果在意写入丢失，就配置 `min-replicas-to-write`，把允许的滞后设得远小于故障转移的耗时，并让三个哨兵不会同时故障。代价是跟得上的从节点不够时，主节点就会拒绝写入；对可以重建的缓存值来说，这并不划算。绝不能丢的数据要放在数据库里。'
assumes:
  en: >-
    The writer can still reach the isolated master, and the failure timeout of 4 s is longer than the 1 s of allowed
    lag. If the writer is cut off too, it gets errors and loses almost nothing. A limit on the app's workers does
    not change the finding.
  zh: '前提是写入者仍能连上被隔离的主节点，而且 4 秒的故障判定超时长于允许的 1 秒滞后。如果写入者也被断开，它会收到报错，几乎不丢写入。限制应用的工作线程数不影响结论。'
watch:
  pair: [unguarded, min_replicas]
  at: 950ms
  look:
    en: >-
      Reads keep succeeding in both after the cut at 1 s, which is why split brain is easy to miss. The writer's
      requests are not drawn, so look at the counts of lost and refused cache writes in the results.
    zh: '第 1 秒断网之后，两个策略的读请求都照常成功，这正是脑裂不容易被发现的原因。回放不显示写入者的请求，请在结果中查看丢失和被拒绝的缓存写入数。'
try:
  - strategies: [unguarded]
    set: ['faults.cut.from=both']
    ask:
      en: >-
        Cut the master off from the app and the writer as well. Are more writes lost or fewer, and what do users
        see?
      zh: '让应用和写入者也连不上主节点。丢失的写入会变多还是变少？用户会看到什么？'
  - strategies: [unguarded, min_replicas]
    set: ['redis.failure_timeout=1s']
    ask:
      en: >-
        Let the Sentinels declare a failure after 1 s instead of 4 s. How much does `min-replicas-to-write` still
        save?
      zh: '把哨兵的故障判定超时从 4 秒改为 1 秒。`min-replicas-to-write` 还能挽回多少写入？'

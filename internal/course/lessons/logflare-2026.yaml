story:
  en: >-
    Logflare invalidates its caches from PostgreSQL's write-ahead log and refills them from read replicas, a design that
    came up in a code review in August 2026. In this model, 200 rows with a TTL of four hours are read 800 times a second,
    and the replica is 200 ms behind the primary. From 0.5 s to 2.5 s, writers update 50 rows a second.
  zh: Logflare 根据 PostgreSQL 的预写日志使缓存失效，再读从库回填；2026 年 8 月的一次代码评审讨论了这个设计。在这个模型里，200 行数据每秒共被读取 800 次，TTL 为四小时，从库比主库滞后 200 毫秒。从第 0.5 秒到第 2.5 秒，每秒有 50 次更新。
strategies:
  replica:
    how:
      en: >-
        Change data capture (CDC) deletes a row's key after each commit on the primary. The next cache miss reads the replica and fills the key.
      zh: 主库每次提交后，由订阅变更日志（CDC）的程序删除对应的键。下一次未命中时读从库并回填。
    why:
      en: >-
        A miss in the 200 ms after a write read the old row and cached it. Unless the row was written again, it stayed stale for the rest of the run.
      zh: 写入后 200 毫秒内的未命中会读到旧值并把它缓存起来。除非这一行再次被写入，否则旧值会一直留到运行结束。
  fenced:
    how:
      en: >-
        Misses still read the replica, but each takes a lease first. The cache refuses the fill if the key was invalidated while the query ran.
      zh: 未命中时仍然读从库，但要先取得租约。如果查询期间这个键被删除过，缓存就拒绝这次回填。
    why:
      en: >-
        These queries began after the invalidation, so their leases were valid and the old rows went in. One Logflare
        proposal also guarded the fill and kept reading the replicas.
      zh: 这些查询是在缓存失效之后才开始的，租约完全有效，旧值照样被填了进去。Logflare 的一个提案也是在回填时做校验，但仍然读从库。
  double_delete:
    how:
      en: >-
        The writer deletes the key after its commit, and again 600 ms later. Misses read the replica.
      zh: 写入方提交后删除缓存键，600 毫秒后再删一次。未命中时读从库。
    why:
      en: >-
        Old rows still got into the cache, but the second delete removed them after the replica had caught up. Readers got stale answers until then.
      zh: 旧值仍然会进入缓存，但从库追上之后，第二次删除把它们清掉了。在此之前，读请求会读到旧值。
  primary:
    how:
      en: >-
        CDC deletes the key and each miss takes a lease, but the miss reads the primary instead of the replica.
      zh: 仍由 CDC 删除缓存键，未命中时也先取得租约，但读的是主库而不是从库。
    why:
      en: >-
        The primary already had each write, so no old row stayed cached. The price is that every miss queries the primary.
        Another Logflare proposal moved a cache warmer there.
      zh: 主库上已经有每一次写入，所以没有旧值留在缓存里。代价是每次回源都落到主库上。Logflare 的另一个提案就是让缓存预热程序改读主库。
reason:
  en: >-
    With replication lag, an invalidation can reach the cache before the write reaches the replica. The next miss then caches
    the old row, so 200 ms of lag becomes up to four hours of staleness. A lease stops the slow reader of `stale-write`,
    whose query began before the invalidation, but it cannot tell that a later query read old data.
  zh: 存在主从延迟时，缓存可能已经失效，而写入还没有同步到从库。下一次未命中就会把旧值填回缓存，200 毫秒的延迟由此变成最长四小时的不一致。租约能挡住 `stale-write` 一课里的慢读，因为那种查询开始于缓存失效之前；但之后才开始的查询读到了旧值，租约是看不出来的。
ship:
  en: >-
    Refill from the primary, with leases, wherever a stale row does harm. That gives up the relief that the replica was for.
    If the primary cannot take the misses, use a delayed double delete whose delay exceeds your worst lag, and accept stale answers until the second delete.
  zh: 凡是读到旧值会造成损失的数据，都应读主库回填，并加上租约，代价是从库无法再分担这部分压力。如果主库扛不住回源，就用延迟双删，让延迟大于最坏情况下的主从延迟，并接受第二次删除之前会读到旧值。
assumes:
  en: >-
    The lag is a constant 200 ms, so a second delete after 600 ms always comes late enough. Real lag has spikes, and a
    second delete that comes before the replica has caught up lets the old row back in.
  zh: 主从延迟恒定为 200 毫秒，所以 600 毫秒后的第二次删除总是足够晚。真实的延迟会有尖峰；如果第二次删除时从库还没追上，旧值就会再次被填回去。
watch:
  pair: [fenced, primary]
  at: 0.45s
  look:
    en: >-
      Requests move alike in both, so watch the bins: after 0.5 s, stale answers collect in the first, and go on after the
      writes stop. The deletes from CDC and the replica's lag are not drawn.
    zh: 两个策略里请求的走向差不多，要看的是结果：第 0.5 秒之后，第一个策略的旧值应答越来越多，写入停止后也不停。CDC 的删除和从库的延迟不会画出来。
try:
  - strategies: [double_delete]
    set: ['database.replica_lag=1s']
    ask:
      en: >-
        Let the replica fall 1 s behind, which is longer than the delay of 600 ms. Does the second delete still clear the old rows?
      zh: 让从库滞后 1 秒，超过 600 毫秒的删除延迟。第二次删除还能清掉旧值吗？
  - strategies: [replica]
    set: ['database.replica_lag=20ms']
    ask:
      en: >-
        Cut the lag to 20 ms. Do fewer rows go stale, and does a stale row get corrected any sooner?
      zh: 把主从延迟降到 20 毫秒。变成旧值的行会减少吗？已经缓存的旧值会更快得到纠正吗？
source:
  en: >-
    The sources are Logflare's pull requests [3883](https://github.com/Logflare/logflare/pull/3883),
    [3924](https://github.com/Logflare/logflare/pull/3924) and [3914](https://github.com/Logflare/logflare/pull/3914), of
    which we read excerpts. They are a code review, and we found no report of an outage. In August 2026, a reviewer warned
    that an invalidation can come before the replica has the change, so that a read puts the old value back. Two later pull
    requests proposed to refuse a fill that an invalidation has overtaken. One kept reading the replicas, and the other moved
    a cache warmer to the primary because of the lag. Both were closed unmerged, and we do not know what the team did in the end.


    This lesson models the mechanism and does not measure Logflare's system. All its numbers are ours, as is the idea of a
    second delete. Logflare's caches are in each node's memory, whereas the lab's cache is Redis. A real replica is held at
    a constant lag and the rows are hot, so the race is far more common here than the reviewer expected it to be at Logflare.
  zh: "资料来自 Logflare 的合并请求 [3883](https://github.com/Logflare/logflare/pull/3883)、[3924](https://github.com/Logflare/logflare/pull/3924) 和 [3914](https://github.com/Logflare/logflare/pull/3914)，我们读的是其中的片段。这是一次代码评审，我们没有找到发生故障的报告。2026 年 8 月，一位评审者提醒：缓存失效时，从库可能还没有收到这次修改，读请求会把旧值填回去。之后的两个合并请求都提议，回源期间缓存若已失效，就放弃回填。其中一个仍然读从库，另一个因为主从延迟，让缓存预热程序改读主库。两者都未合并就关闭了，我们不知道团队最终是怎么做的。\n\n本课只是这一机制的模型，不是对 Logflare 系统的测量。所有数字都是我们设定的，“再删一次”也是我们的设想。Logflare 的缓存在每个节点的内存里，而实验用的是 Redis。实验让一个真实的从库保持恒定的延迟，数据又都是热点，所以这种竞争比评审者预计在 Logflare 出现的要频繁得多。"

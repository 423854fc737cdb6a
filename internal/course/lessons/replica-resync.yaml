story:
  en: >-
    A Redis master with one replica holds 20,000 cached rows of 2 KB each. Users read 500 times a second, and a
    separate writer sends the master 1 MB a second. At 1 s the network cuts the replica off for four seconds. That
    is longer than the replication timeout of 2 s, so both servers drop the link and must reconnect.
  zh: '一个 Redis 主节点带一个从节点，缓存了 20,000 行数据，每行 2 KB。用户每秒读取 500 次，另有一个写入者每秒向主节点写入 1 MB。第 1 秒，从节点断网 4 秒。这超过了 2 秒的复制超时，所以双方都会断开链路，之后必须重连。'
strategies:
  small_backlog:
    how:
      en: >-
        The master keeps the latest 1 MB of writes in its replication backlog, which is Redis's default.
      zh: '主节点在复制积压缓冲区里保留最近 1 MB 的写入，这是 Redis 的默认值。'
    why:
      en: >-
        The replica had missed about 4 MB, more than the backlog held. The master had to fork and send its whole
        data set.
      zh: '从节点错过了大约 4 MB 的写入，超出了缓冲区的大小。主节点只好 fork，再发送全部数据。'
  large_backlog:
    how:
      en: >-
        The master keeps the latest 16 MB of writes in its replication backlog.
      zh: '主节点在复制积压缓冲区里保留最近 16 MB 的写入。'
    why:
      en: >-
        The backlog still held everything that the replica had missed, so the master sent only that, with no fork.
        The price is 16 MB of memory.
      zh: '从节点错过的写入都还在缓冲区里，主节点只需补发这一部分，不用 fork。代价是 16 MB 内存。'
  brief_cut:
    how:
      en: >-
        In this control the cut lasts only 500 ms, which is shorter than the replication timeout.
      zh: '这个对照组只断网 500 毫秒，短于复制超时。'
    why:
      en: >-
        The link never timed out, so TCP delivered the delayed writes and no resync was needed.
      zh: '链路没有超时，积压的写入由 TCP 照常送达，不需要重新同步。'
reason:
  en: >-
    A replica that reconnects asks for the writes that it missed. If they are still in the master's replication
    backlog, the master sends only those, which is a partial resync. Otherwise it forks and sends all its data,
    which is a full resync. The backlog therefore has to hold the write rate multiplied by the length of the outage.
  zh: '从节点重连后，会向主节点索要错过的写入。如果这些写入还在复制积压缓冲区里，主节点只补发这一部分，这叫增量同步；否则就要 fork 并发送全部数据，这叫全量同步。所以缓冲区至少要装得下写入速率乘以断开时长的数据量。'
ship:
  en: >-
    Set `repl-backlog-size` to your peak write rate multiplied by the longest disconnection that you expect, with
    room to spare, and alert on full resyncs. The backlog costs that much memory on the master. With few writes or a
    small data set, the default may be enough.
  zh: '把 `repl-backlog-size` 设为峰值写入速率乘以预计的最长断开时间，再留些余量，并对全量同步设置告警。代价是主节点要多占这么多内存。如果写入很少或数据量很小，默认值可能就够用了。'
assumes:
  en: >-
    `repl-timeout` is 2 s here to keep the lesson short; with Redis's default of 60 s, a cut of four seconds would
    not drop the link. The data set is small and users read only from the master, so the full resync costs them
    little. A limit on the app's workers does not change the finding.
  zh: '为了缩短实验，`repl-timeout` 设为 2 秒；按 Redis 默认的 60 秒，断网 4 秒并不会使链路断开。这里数据量小，用户又只读主节点，所以全量同步对用户影响很小。限制应用的工作线程数不影响结论。'
watch:
  pair: [small_backlog, large_backlog]
  at: 4.95s
  look:
    en: >-
      The cut ends at 5 s, and reads look the same in both because the master answers them throughout. Replication
      is not drawn, so look at the full resyncs and the data sent to replicas in the results.
    zh: '网络在第 5 秒恢复。读请求始终由主节点处理，所以两个策略看上去没有区别。回放不显示主从复制，请在结果中查看全量同步次数和发给从节点的数据量。'
try:
  - strategies: [small_backlog, large_backlog]
    set: ['cache_writer.rate=2000', 'cache_writer.value_size=4kb']
    ask:
      en: >-
        Write 8 MB a second instead of 1 MB. Is a backlog of 16 MB still enough?
      zh: '把写入量从每秒 1 MB 提高到 8 MB。16 MB 的缓冲区还够用吗？'
  - strategies: [small_backlog]
    set: ['cache_writer.rate=100']
    ask:
      en: >-
        Write only 200 KB a second. Does the default backlog cover the four seconds?
      zh: '每秒只写入 200 KB。默认大小的缓冲区撑得过这 4 秒吗？'

story:
  en: >-
    In July 2016, a configuration mistake added 115 empty nodes to a cache of user data at Twitter. In this model, users
    send 2,000 reads a second and wait up to 300 ms, and 99.8% of the reads hit the cache. The database can serve 100
    queries a second. At 1 s, 16% of the keys move to empty nodes.
  zh: 2016 年 7 月，一次配置失误给 Twitter 的用户数据缓存加入了 115 个空节点。在这个模型里，用户每秒发来 2,000 次读取，最多等待 300 毫秒，缓存命中率为 99.8%。数据库每秒能处理 100 次查询。第 1 秒，16% 的键被分到了空节点上。
strategies:
  loose_limit:
    how:
      en: >-
        A rate limit allows 1,000 queries a second from the start, and rejects any misses beyond that. The operator changes nothing.
      zh: 从一开始就限流，每秒最多放行 1,000 次查询，超出的未命中请求直接拒绝。运维人员不做任何调整。
    why:
      en: >-
        About 320 misses a second stayed far below the limit, and far above the database's capacity. Queries ended after
        their callers had gone, so the cache did not refill.
      zh: 每秒约 320 次未命中远低于限流阈值，却远高于数据库的容量。查询完成时调用方早已超时，缓存得不到回填。
  lower_limit:
    how:
      en: >-
        At 3 s, the operator sets the rate limit to 200 queries a second.
      zh: 第 3 秒，运维人员把限流阈值设为每秒 200 次查询。
    why:
      en: >-
        The limit rejected some misses, but still admitted twice the database's capacity. The queue stayed long, so the admitted queries timed out as before.
      zh: 限流拒绝了一部分请求，但放行的量仍是数据库容量的两倍。队列依旧很长，放行的查询照样超时。
  strict_limit:
    how:
      en: >-
        At 3 s, the operator sets the rate limit to 80 queries a second.
      zh: 第 3 秒，运维人员把限流阈值设为每秒 80 次查询。
    why:
      en: >-
        Below capacity, the queue drained, and the admitted queries ended in time to refill the cache. The price was
        rejected misses during the refill. Twitter also set strict limits.
      zh: 阈值低于容量后，队列排空，放行的查询都能及时完成并回填缓存。代价是回填期间有未命中的请求被拒绝。Twitter 当时也改用了严格的限流。
  late_rows_fill:
    how:
      en: >-
        This control keeps the limit of 1,000 a second, but its app finishes a request after the caller has timed out, and caches the result.
      zh: 对照组：限流阈值仍是每秒 1,000 次，但应用在调用方超时后会继续处理请求，并把结果写入缓存。
    why:
      en: >-
        Callers still timed out, but even a late query filled its key. The hit ratio therefore recovered with no help from the operator.
      zh: 调用方仍然会超时，但迟到的查询也能回填自己的键，所以不用运维人员介入，命中率就恢复了。
reason:
  en: >-
    When the hit ratio falls from 99.8% to 84%, the misses grow 80-fold. If they queue for longer than callers wait, the
    database works flat out and fills nothing, which is a metastable failure. Load shedding ends it only when the limit is
    below the database's capacity. A limit above capacity rejects requests without saving any.
  zh: 命中率从 99.8% 降到 84%，回源量就变成原来的 80 倍。排队时间一旦超过调用方的等待时间，数据库满负荷运转却填不回任何键，这就是亚稳态故障。只有阈值低于数据库的容量，限流才能结束故障；高于容量的阈值只会拒绝请求，一个也救不回来。
ship:
  en: >-
    Measure the database's capacity, set the limit on queries below it, and add cache nodes gradually. A fixed limit also
    rejects traffic that has grown for a good reason, so review it whenever the capacity or the traffic changes.
  zh: 先测出数据库的容量，把回源限流的阈值设在容量之下，扩容缓存时逐个加入节点。固定的阈值也会拒绝正常增长的流量，所以容量或流量变化时要重新评估。
assumes:
  en: >-
    The outage lasts only because the app discards a query's result once the caller has timed out (`after_timeout: cancel`).
    An app that caches late results recovers by itself, as the control shows.
  zh: "故障之所以持续，只是因为调用方超时后，应用会丢弃查询结果（`after_timeout: cancel`）。如对照组所示，会用迟到的结果回填缓存的应用能够自行恢复。"
watch:
  pair: [lower_limit, strict_limit]
  at: 2.95s
  look:
    en: >-
      Both start to reject misses soon after 3 s. In the first, requests still time out before their queries end. In the
      second, the queue for a connection drains, and the admitted misses end as fresh answers.
    zh: 第 3 秒过后不久，两个策略都开始拒绝未命中的请求。在第一个里，请求仍然等不到查询结束就超时；在第二个里，等待连接的队列排空，放行的请求得到正常应答。
try:
  - strategies: [strict_limit]
    set: ['strategies.strict_limit.actions.enable.layer.rate_limit.rate=120']
    ask:
      en: >-
        Set the limit to 120 queries a second, only a fifth above the database's capacity. Does the cache refill?
      zh: 把阈值设为每秒 120 次查询，只比数据库的容量高两成。缓存还能填回来吗？
  - strategies: [loose_limit]
    set: ['faults.delete.share=4%']
    ask:
      en: >-
        Move only 4% of the keys, as a gradual rollout would. How many misses a second is that, and does the limit of 1,000 still matter?
      zh: 像逐步扩容那样，只迁走 4% 的键。这相当于每秒多少次未命中？阈值设成 1,000 还有影响吗？
source:
  en: >-
    The source is the section "2016-07" of
    [A decade of major cache incidents at Twitter](https://danluu.com/cache-incidents/) by Dan Luu and Yao Yue, which we
    read in a copy. A configuration mistake added 115 cache instances as fast as they could start, instead of one every
    20 minutes. The hit ratio fell from 99.8% to 84%, and no miss succeeded at the overloaded database, whose rate limits
    were too high to trigger. Sign-ups failed for about half an hour. The operators restored the old configuration,
    restarted the database and set strict limits. Those limits then rejected some requests in another data centre, which had taken over the traffic.


    This lesson models the mechanism and does not measure Twitter's system. It keeps the source's two hit ratios. All other
    numbers are ours, as is the idea of a lower limit that is still above capacity. Deleted keys stand for the empty nodes,
    so the model has no rollback, which at Twitter raised the hit ratio at once.
  zh: "资料来自 Dan Luu 和 Yao Yue 的 [A decade of major cache incidents at Twitter](https://danluu.com/cache-incidents/) 中“2016-07”一节，我们读的是它的副本。一次配置失误让 115 个缓存实例以最快的速度加入，而原计划是每 20 分钟加入一个。命中率从 99.8% 降到 84%，未命中的请求在过载的数据库上全部失败，而数据库的限流阈值太高，没有触发。用户注册中断了约半小时。运维人员恢复了旧配置，重启数据库，并设置了严格的限流。随后，这些限流又在接管流量的另一个数据中心拒绝了一部分请求。\n\n本课只是这一机制的模型，不是对 Twitter 系统的测量。模型沿用了原文的两个命中率，其余数字都是我们设定的，“调低但仍高于容量的阈值”也是我们的设想。模型用删除键来代替空节点，因此无法回滚，而在 Twitter，回滚立刻就抬高了命中率。"

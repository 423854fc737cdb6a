story:
  en: >-
    A Redis Cluster has three shards, and each node can send 2 MB a second. Ordinary users, called the neighbours,
    send 300 requests a second for 600 rows of 4 KB each, and a tenth of those requests are writes. From 2 s, one
    row is also read 600 times a second. A request times out after 300 ms.
  zh: "Redis 集群有三个分片，每个节点每秒最多发送 2 MB。普通用户（neighbours）每秒发 300 个请求，访问 600 行数据，每行 4 KB，其中十分之一是写入。从第 2 秒起，有一行每秒被额外读取 600 次。请求的超时时间是 300 毫秒。"
strategies:
  naive:
    how:
      en: >-
        Every read goes to the master of the shard that owns its key.
      zh: "每个读请求都发给键所在分片的主节点。"
    why:
      en: >-
        The hot key alone needs 2.4 MB a second, so replies queued on its shard's link. Neighbours whose keys share
        that shard suffered too, while the other shards stayed fast.
      zh: "光是热点键每秒就需要 2.4 MB，响应都堵在这个分片的链路上。键在同一分片上的其他用户跟着遭殃，别的分片依然很快。"
  local_cache:
    how:
      en: >-
        Each app instance keeps up to 100 rows in its own memory for 1 s.
      zh: "每个应用实例在内存里最多缓存 100 行，保留 1 秒。"
    why:
      en: >-
        Each instance fetched the hot row about once a second, so almost none of that traffic reached Redis. A local
        copy can be up to 1 s out of date.
      zh: "每个实例大约每秒才取一次热点数据，这部分流量几乎到不了 Redis。代价是本地副本最多可能滞后 1 秒。"
  key_replicas:
    how:
      en: >-
        The hot row is stored under eight different keys, and each reader picks one at random.
      zh: "把热点数据存到八个不同的键下，读请求随机选一个。"
    why:
      en: >-
        The copies hashed to different shards, which shared the traffic. You must know in advance which key is hot,
        and every write must delete all eight copies.
      zh: "副本散列到不同的分片上，分摊了流量。代价是必须事先知道哪个键是热点，每次写入还要删除全部八个副本。"
  replica_reads:
    how:
      en: >-
        Half of each shard's reads go to its replica instead of its master.
      zh: "每个分片有一半的读请求发给从节点，而不是主节点。"
    why:
      en: >-
        The master and its replica each carried half of the hot key's traffic, which fits their links. Answers are
        stale whenever the replica lags.
      zh: "主从节点各承担热点键一半的流量，带宽就够用了。代价是从节点一旦滞后，就会读到旧值。"
  lagging_replica:
    how:
      en: >-
        This control sends half of its reads to the replica of a single master, with no bandwidth limit. At 1 s the
        replica is cut off from the master.
      zh: "对照组：只有一主一从，不限带宽，一半的读请求发给从节点。第 1 秒，从节点与主节点断开。"
    why:
      en: >-
        The replica kept answering but received no more deletes, so it served old rows for seconds and reported no
        error.
      zh: "从节点照常响应，却再也收不到删除，于是连续几秒返回旧值，而且不报任何错误。"
reason:
  en: >-
    Sharding spreads keys over nodes, but one key always lives on one shard, so adding shards does not help a hot
    key. Here the hot key saturates its shard's network link, and the third of all other keys that live there become
    slow with it. Each remedy serves the hot row from more places: the app's memory, other shards or replicas.
  zh: "分片能把不同的键分散到各个节点，但同一个键只会落在一个分片上，所以加分片解决不了热点键问题。本课中，热点键占满了所在分片的带宽，同在这个分片上的三分之一的键都跟着变慢。几种解法都是让更多地方来提供这份数据：应用内存、其他分片或者从节点。"
ship:
  en: >-
    Start with a small local cache with a short TTL, because it takes the traffic off Redis and needs no list of hot
    keys. If a second of staleness is too much, keep several copies of the known hot keys and pay for it on writes.
    Reading from replicas adds only as much bandwidth as the shard has replicas, and you must monitor their lag.
  zh: "首选容量小、TTL 短的本地缓存：它能把流量挡在 Redis 之外，也不需要事先知道热点。如果连一秒的旧值都不能接受，就给已知的热点键存多个副本，代价是写入变重。读从节点能增加的带宽受限于从节点的数量，还必须监控复制延迟。"
assumes:
  en: >-
    This app has no limit on workers, so the harm stays on one shard. With 32 workers in each instance, requests for
    the saturated shard hold all the workers, and keys on every shard suffer. The strategy that copies the hot key
    is also told exactly which key that is.
  zh: "这个应用的工作线程数没有上限，所以影响只限于一个分片。如果每个实例只有 32 个工作线程，访问该分片的请求会占满所有线程，每个分片上的键都会受影响。另外，多副本策略事先就准确知道哪个键是热点。"
watch:
  pair: [naive, local_cache]
  at: 1.95s
  look:
    en: >-
      From 2 s, requests pile up at Redis in the first strategy and soon begin to fail. In the second, most reads of
      the hot key are answered in the app and never reach Redis.
    zh: "从第 2 秒起，第一个策略的请求在 Redis 处越积越多，很快开始失败。第二个策略里，热点键的读请求大多在应用内就得到了响应，不用访问 Redis。"
try:
  - strategies: [naive]
    set: ['redis.shards=6']
    ask:
      en: >-
        Double the Cluster to six shards. Do the reads of the hot key get any faster?
      zh: "把集群扩大一倍，变成六个分片。读热点键会变快吗？"
  - strategies: [naive, local_cache]
    set: ['app.workers=32']
    ask:
      en: >-
        Limit each instance to 32 workers. What happens to requests for keys on the other two shards?
      zh: "把每个实例的工作线程限制为 32 个。访问另外两个分片的请求会怎样？"
  - strategies: [key_replicas]
    set: ['strategies.key_replicas.use.key_replicas.copies=2']
    ask:
      en: >-
        Keep two copies of the hot key instead of eight. Is that enough, when hashing decides which shard gets each
        copy?
      zh: "热点键只存两个副本，而不是八个。副本落在哪个分片由哈希决定，两个够用吗？"

story:
  en: >-
    Users send 1,500 reads a second to a Redis Cluster with three masters, and every key is cached. At 1 s a fourth
    master starts to take over a quarter of the hash slots with their keys, while the reads continue. Each round
    trip to Redis is set to take 30 ms.
  zh: '用户每秒向一个有三个主节点的 Redis 集群发来 1,500 次读请求，所有键都已缓存。第 1 秒，第四个主节点开始接手四分之一的槽位及其中的键，读请求照常进行。到 Redis 的每次往返设为 30 毫秒。'
strategies:
  at_once:
    how:
      en: >-
        The slots move to the new master as fast as Redis can move them.
      zh: '以 Redis 能达到的最快速度，把槽位迁到新的主节点。'
    why:
      en: >-
        No request failed or reached the database. A few asked a slot's old owner and were redirected, which cost
        them a second round trip.
      zh: '没有请求失败，也没有请求回源。少数请求问到了槽位原来的主节点，被重定向，多花了一次往返。'
  paced:
    how:
      en: >-
        The same slots move in small batches, spread over three seconds.
      zh: '同样的槽位分成小批，用 3 秒迁完。'
    why:
      en: >-
        No request failed here either, and a few were still redirected. An instance learns of a move only from a
        redirect, so its last one can come well after the move.
      zh: '同样没有请求失败，也同样有少数请求被重定向。实例要被重定向才知道槽位迁走了，所以最后一次重定向可能在迁移结束一段时间后才出现。'
  drain:
    how:
      en: >-
        This control removes a master instead: all its slots move to the other masters over three seconds.
      zh: '这个对照组改为缩容：用 3 秒把一个主节点的全部槽位迁给其他主节点。'
    why:
      en: >-
        Draining uses the same redirects as adding a master, so it lost no key and slowed only a few requests.
      zh: '迁空主节点和扩容用的是同一套重定向机制，所以没有丢键，只有少数请求变慢。'
  still:
    how:
      en: >-
        In this control no slot moves.
      zh: '这个对照组不迁移任何槽位。'
    why:
      en: >-
        No request was redirected, so its latency is the baseline of one round trip.
      zh: '没有请求被重定向，它的延迟就是一次往返的基线。'
reason:
  en: >-
    Redis Cluster moves keys together with their slots, so resharding causes no cache misses. A client that asks the
    old owner gets a `MOVED` or `ASK` redirect and repeats the command at the new one. Only a small share of
    requests pay for that second round trip, so it shows in tail latency and leaves the median alone.
  zh: 'Redis 集群迁移槽位时会连同键一起迁走，所以不会造成缓存未命中。客户端问到原来的主节点，会收到 `MOVED` 或 `ASK` 重定向，再向新的主节点重发命令。只有一小部分请求要多花这一次往返，所以影响只体现在长尾延迟上，中位数不变。'
ship:
  en: >-
    Reshard online, with a client that follows redirects and reloads the topology when it gets one, and leave room
    in your timeouts for a second round trip. Pacing makes the move take longer and does not remove the redirects.
    Look for big keys first, because moving one blocks the masters involved.
  zh: '可以在线迁移，但客户端要能跟随重定向并随即刷新拓扑，超时设置也要留出多一次往返的余量。放慢节奏会拉长迁移时间，并不能消除重定向。迁移之前先排查大键，因为迁移大键会阻塞相关的主节点。'
assumes:
  en: >-
    The values are small, and no node fails during the move. Redis is placed 30 ms away so that a redirect can be
    measured; on a nearby network its cost is lost in the noise. A limit on the app's workers does not change the
    finding.
  zh: '这里的值都很小，迁移期间也没有节点故障。把往返设为 30 毫秒是为了能测出重定向的开销；网络很近时，这点开销会淹没在噪声里。限制应用的工作线程数不影响结论。'
watch:
  pair: [at_once, still]
  at: 950ms
  look:
    en: >-
      The two look almost the same, and no request reaches the database. A redirected request in the first stays at
      Redis twice as long, but redirects are so rare that the sample may hold none.
    zh: '两个策略看上去几乎一样，都没有请求到达数据库。第一个策略中被重定向的请求会在 Redis 处多停留一倍的时间，但重定向很少，采样里可能一个也没有。'
try:
  - set: ['faults.distance.delay=1ms']
    ask:
      en: >-
        Bring Redis from 30 ms away to 1 ms. Can you still find the redirects in the tail latency?
      zh: '把到 Redis 的延迟从 30 毫秒降到 1 毫秒。还能从长尾延迟里看出重定向吗？'
  - strategies: [at_once, paced]
    set: ['database.value_size=1mb', 'database.rows=500', 'traffic.users.rate=50']
    ask:
      en: >-
        Move 1 MB values instead, with 500 rows and 50 reads a second. What appears in Redis's slow log?
      zh: '改为迁移 1 MB 的值，共 500 行，每秒读取 50 次。Redis 的慢日志里会出现什么？'

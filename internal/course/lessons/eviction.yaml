story:
  en: >-
    Redis has room for about a quarter of a table's 10,000 rows. Users send 1,500 reads a second, and some rows are
    far more popular than others. From 7 s, a batch job reads the table in order through the same cache, at 1,400
    rows a second. More users join at 10 s, and their hit ratio is measured separately.
  zh: "一张表有 10,000 行，Redis 大约只装得下四分之一。用户每秒读 1,500 次，少数行远比其他行热门。从第 7 秒起，一个批处理任务经由同一个缓存按顺序扫表，每秒 1,400 行。第 10 秒又来了一批用户，他们的命中率单独统计。"
strategies:
  lru:
    how:
      en: >-
        With `allkeys-lru`, a full Redis samples a few keys and evicts the one that was used least recently.
      zh: "使用 `allkeys-lru`：内存满了以后，Redis 抽样几个键，淘汰其中最久没被访问的。"
    why:
      en: >-
        Before the scan, the hit ratio was close to what Che's approximation predicts for a true LRU. Then each
        scanned row counted as recently used, and pushed out users' keys.
      zh: "扫描之前，命中率接近 Che 近似公式对理想 LRU 的预测。扫描开始后，每一行都算作刚被访问过，把用户的键挤了出去。"
  lfu:
    how:
      en: >-
        With `allkeys-lfu`, a full Redis samples a few keys and evicts the one that is used least often.
      zh: "使用 `allkeys-lfu`：内存满了以后，Redis 抽样几个键，淘汰其中访问频率最低的。"
    why:
      en: >-
        A scanned row was read only once, so it was evicted before the popular keys. The price is that once-popular
        keys linger after they have gone cold.
      zh: "扫描到的行只被读过一次，会先于热门的键被淘汰。代价是曾经的热点键变冷之后还会占着内存。"
  random:
    how:
      en: >-
        With `allkeys-random`, a full Redis evicts any key at random.
      zh: "使用 `allkeys-random`：内存满了以后，Redis 随机淘汰一个键。"
    why:
      en: >-
        Popular keys were as likely to be evicted as any others, so the hit ratio was below LRU's even before the
        scan.
      zh: "热门的键和其他键一样容易被淘汰，所以扫描还没开始，命中率就已经低于 LRU。"
  volatile_lru:
    how:
      en: >-
        With `volatile-lru`, Redis applies LRU only to keys that have a TTL. Here every cached row has one.
      zh: "使用 `volatile-lru`：只在设置了 TTL 的键里按 LRU 淘汰。这里每个缓存项都有 TTL。"
    why:
      en: >-
        Every key could be evicted, so this policy behaved like `allkeys-lru` and suffered from the scan in the same
        way.
      zh: "所有的键都可以被淘汰，所以表现和 `allkeys-lru` 一样，同样受到扫描的冲击。"
  volatile_no_ttl:
    how:
      en: >-
        This control uses `volatile-lru` and starts empty. Its rows have no TTL in Redis, because the app tracks
        expiry itself (stale-while-revalidate).
      zh: "对照组：使用 `volatile-lru`，缓存一开始是空的。应用采用逻辑过期，所以键在 Redis 里没有 TTL。"
    why:
      en: >-
        No key could be evicted, so the full Redis refused every new fill. The scan seems harmless only because the
        cache was frozen with the keys that came first.
      zh: "没有一个键可以淘汰，Redis 写满之后就拒绝所有回填。看似不怕扫描，其实只是缓存被最先进来的键占死了。"
  noeviction:
    how:
      en: >-
        This control uses `noeviction`, which is Redis's default policy, and starts empty.
      zh: "对照组：使用 Redis 的默认策略 `noeviction`，缓存一开始是空的。"
    why:
      en: >-
        Once Redis was full, every fill was an error. The cache kept the keys that came first, so it could not
        follow a change in what is popular.
      zh: "Redis 写满之后，每次回填都报错。缓存里只有最先进来的那些键，热点一变就跟不上了。"
reason:
  en: >-
    In a full cache, every new key evicts another. A scan brings in many rows that are read once, and LRU keeps them
    in place of popular rows because they are recent; this is called cache pollution. LFU resists scans because it
    counts how often a key is used. A policy that cannot evict anything freezes the cache instead.
  zh: "缓存满了以后，每进来一个键就要挤走一个。扫描带来大量只读一次的数据，LRU 因为它们刚被访问过而留下它们，反倒淘汰了热门数据，这就是缓存污染。LFU 看的是访问频率，所以不怕扫描。而淘汰不了任何键的策略，只会让缓存再也无法更新。"
ship:
  en: >-
    Set `maxmemory` and choose the policy yourself: `allkeys-lfu` suits a pure cache whose popular keys are stable.
    LFU adapts slowly, so LRU can suit data whose popularity changes quickly. Let batch jobs bypass the cache where
    you can, and use a volatile policy only if your cache entries have TTLs.
  zh: "设置 `maxmemory`，并明确指定淘汰策略：热点稳定的纯缓存适合用 `allkeys-lfu`。LFU 对变化反应较慢，热点更替快的数据可能更适合 LRU。批处理任务尽量绕过缓存；只有缓存项都带 TTL 时，才用 volatile 系列策略。"
assumes:
  en: >-
    Popularity is skewed (a Zipf distribution with exponent 0.9) and never changes, which favours LFU and flatters
    the frozen caches. If every row were equally popular, no policy would do better than random eviction. The
    database is fast here, so a lower hit ratio costs queries and causes no outage.
  zh: "访问热度是倾斜的（指数为 0.9 的 Zipf 分布），而且始终不变，这对 LFU 有利，也让写满后不再更新的缓存显得不错。如果每一行都同样热门，哪种策略都不会好过随机淘汰。这里数据库很快，命中率下降只是多了回源，不会造成故障。"
watch:
  pair: [lru, lfu]
  at: 9.95s
  look:
    en: >-
      Evictions are not drawn, and the scan's own cache misses appear in both strategies. Somewhat more requests go
      on to the database in the first, but the hit ratio chart shows the gap more clearly.
    zh: "回放不会画出淘汰，扫描本身的未命中在两个策略里都有。第一个策略回源的请求略多一些，但这个差距在命中率图表上看得更清楚。"
try:
  - strategies: [lru, lfu, random]
    set: ['traffic.users.keys.skew=0', 'traffic.late_users.keys.skew=0']
    ask:
      en: >-
        Make every row equally popular. Does LRU or LFU still do better than random eviction?
      zh: "让每一行都同样热门。LRU 或 LFU 还会好过随机淘汰吗？"
  - strategies: [lru, lfu]
    set: ['redis.config.maxmemory=64mb']
    ask:
      en: >-
        Give Redis room for the whole table. Does the scan still lower anyone's hit ratio?
      zh: "让 Redis 装得下整张表。扫描还会拉低命中率吗？"

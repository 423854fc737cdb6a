story:
  en: >-
    Users read small cached rows 300 times a second from a single Redis server. The same server holds a hash with a
    million fields, which they never read. At 1 s, another client removes that hash. The controls compare two ways
    to list a million keys, and several ways to store large rows or rows with many fields.
  zh: "用户每秒从单机 Redis 读取 300 次已缓存的小数据。同一个 Redis 里还有一个一百万字段的哈希，用户从不读它。第 1 秒，另一个客户端删除了这个哈希。对照组比较遍历一百万个键的两种方法，以及大数据行和多字段数据行的几种存法。"
strategies:
  del:
    how:
      en: >-
        The other client removes the hash with `DEL`.
      zh: "另一个客户端用 `DEL` 删除这个哈希。"
    why:
      en: >-
        `DEL` freed a million fields on the thread that runs all commands, so every user's read waited until it had
        finished.
      zh: "`DEL` 在执行命令的主线程上逐个释放一百万个字段，所有用户的读请求都得等它做完。"
  unlink:
    how:
      en: >-
        The other client removes the hash with `UNLINK`.
      zh: "另一个客户端用 `UNLINK` 删除这个哈希。"
    why:
      en: >-
        `UNLINK` removed the key at once and freed its memory on a background thread, so users' reads did not wait.
        The memory comes back a little later.
      zh: "`UNLINK` 立即摘除这个键，内存交给后台线程释放，所以读请求不用等。只是内存要稍后才回收。"
  keys:
    how:
      en: >-
        In this control, the other client instead searches a million keys with one `KEYS` command.
      zh: "对照组：另一个客户端改用一条 `KEYS` 命令遍历一百万个键。"
    why:
      en: >-
        `KEYS` examined every key in one command, and all other clients waited, as they did for `DEL`.
      zh: "`KEYS` 在一条命令里查完所有的键，其他客户端只能等待，和 `DEL` 一样。"
  scan:
    how:
      en: >-
        In this control, the other client searches the same keys with `SCAN`, 1,000 at a time.
      zh: "对照组：另一个客户端用 `SCAN` 遍历同样的键，每次 1,000 个。"
    why:
      en: >-
        The search took about a thousand short calls, and users' reads ran between them.
      zh: "遍历被拆成大约一千次短调用，用户的读请求可以穿插执行。"
  whole:
    how:
      en: >-
        This control has no fault, and stores each 64 KB row as one string.
      zh: "对照组：没有故障，每行 64 KB，整个存成一个字符串。"
    why:
      en: >-
        Each read took one round trip, and Redis held every byte. This is the baseline for splitting and
        compression.
      zh: "每次读取只要一次往返，Redis 存下了全部字节。它是拆分和压缩的比较基准。"
  split:
    how:
      en: >-
        This control has no fault, and cuts each 64 KB row into eight parts under separate keys.
      zh: "对照组：没有故障，把每行 64 KB 拆成八份，分别存到不同的键下。"
    why:
      en: >-
        On one server, splitting saved no memory and made reads slower, because each part costs another round trip.
      zh: "在单机上拆分省不了内存，读取还更慢了，因为每一份都要多一次往返。"
  compressed:
    how:
      en: >-
        This control has no fault, and compresses each 64 KB row with Zstandard.
      zh: "对照组：没有故障，用 Zstandard 压缩每行 64 KB 的数据。"
    why:
      en: >-
        Memory use fell as far as the data allowed, and these rows are made to compress to a quarter. Every cache
        hit costs the app CPU time to decompress.
      zh: "能省多少内存取决于数据，这里的数据被设定为能压缩到四分之一。代价是每次命中都要消耗应用的 CPU 来解压。"
  json:
    how:
      en: >-
        This control has no fault, and stores ten fields of 20 bytes as one JSON string.
      zh: "对照组：没有故障，把十个 20 字节的字段存成一个 JSON 字符串。"
    why:
      en: >-
        JSON spends bytes on quotes and punctuation, so it used a little more memory than the small hash.
      zh: "JSON 的引号和标点也占空间，所以比小哈希略费内存。"
  hash:
    how:
      en: >-
        This control has no fault, and stores the same ten fields as a Redis hash.
      zh: "对照组：没有故障，把同样的十个字段存成 Redis 哈希。"
    why:
      en: >-
        Redis packs a small hash into a compact listpack, so it used a little less memory than JSON.
      zh: "Redis 用紧凑的 listpack 编码保存小哈希，所以比 JSON 略省内存。"
  wide_json:
    how:
      en: >-
        This control has no fault, and stores 600 fields of 2 bytes as one JSON string.
      zh: "对照组：没有故障，把 600 个 2 字节的字段存成一个 JSON 字符串。"
    why:
      en: >-
        A string costs Redis no bookkeeping for each field, so JSON used less memory than the hash with the same
        fields.
      zh: "字符串不需要 Redis 为每个字段额外维护结构，所以比同样字段的哈希更省内存。"
  wide_hash:
    how:
      en: >-
        This control has no fault, and stores the same 600 fields as a Redis hash.
      zh: "对照组：没有故障，把同样的 600 个字段存成 Redis 哈希。"
    why:
      en: >-
        Redis packs a hash only up to `hash-max-listpack-entries` fields of at most 64 bytes each. This one became a
        full hash table, and used more memory than JSON.
      zh: "只有字段数不超过 `hash-max-listpack-entries`、每个字段不超过 64 字节时，Redis 才使用紧凑编码。这个哈希转成了哈希表，比 JSON 更费内存。"
reason:
  en: >-
    Redis runs commands one at a time, so a slow command delays every client, even those that never touch its key.
    This is head-of-line blocking. `DEL` on a big key and `KEYS` on a big keyspace take time in proportion to their
    size. `UNLINK` moves that work to a background thread, and `SCAN` cuts it into short steps.
  zh: "Redis 逐条执行命令，一条慢命令会拖住所有客户端，哪怕它们根本不访问那个键，这就是队头阻塞。对大键执行 `DEL`，或者在键很多时执行 `KEYS`，耗时都与数据量成正比。`UNLINK` 把这些工作交给后台线程，`SCAN` 则把它拆成许多小步。"
ship:
  en: >-
    Remove keys with `UNLINK` or turn on `lazyfree-lazy-user-del`, and use `SCAN` instead of `KEYS`, allowing for
    keys that it returns twice. Neither makes a big key cheap to read whole, so limit the size of your collections.
    Measure your own data before you compress it, split it or move it into hashes.
  zh: "删除键用 `UNLINK`，或者开启 `lazyfree-lazy-user-del`；遍历用 `SCAN` 代替 `KEYS`，并注意它可能重复返回同一个键。这些都不能降低整个读取大键的开销，所以还要限制集合的大小。压缩、拆分或改用哈希之前，先用自己的数据测一测。"
assumes:
  en: >-
    The lesson sets `lazyfree-lazy-user-del` to `no`, which is Redis's default; with Valkey's default of `yes`,
    `DEL` behaves like `UNLINK`. The timeouts are 2 s, so the stall shows up as latency. With a timeout shorter than
    the stall, the waiting Redis calls would fail instead.
  zh: "本课把 `lazyfree-lazy-user-del` 设为 Redis 的默认值 `no`；Valkey 默认是 `yes`，那时 `DEL` 和 `UNLINK` 效果相同。这里的超时是 2 秒，所以卡顿只表现为延迟。如果超时短于卡顿的时间，等待中的 Redis 调用就会失败。"
watch:
  pair: [del, unlink]
  at: 0.95s
  look:
    en: >-
      At 1 s, reads pile up at Redis in the first strategy and then all finish together, while they keep flowing in
      the second. The other client's command is not drawn.
    zh: "第 1 秒，第一个策略的读请求堆积在 Redis 处，随后一起完成；第二个策略的读请求始终畅通。另一个客户端的命令不会画出。"
try:
  - strategies: [del, unlink]
    set: ['redis.config.lazyfree-lazy-user-del=yes']
    ask:
      en: >-
        Turn on `lazyfree-lazy-user-del`, as Valkey does by default. Can you still tell `DEL` from `UNLINK`?
      zh: "像 Valkey 的默认配置那样开启 `lazyfree-lazy-user-del`。`DEL` 和 `UNLINK` 还有区别吗？"
  - strategies: [whole, compressed]
    set: ['database.compresses_to=50%']
    ask:
      en: >-
        Use rows that compress only to half their size. How much memory does compression save then?
      zh: "换成只能压缩到一半大小的数据。这时压缩能省多少内存？"

story:
  en: >-
    A hot key is read 120 times a second, and frequent writes keep deleting it. One reader at a time should rebuild
    it, in 200 ms, under a Redis lock that expires after a set time, called its lease. Around 1 s, one rebuild takes
    850 ms. At 4.1 s, all app instances crash and restart while one of them holds the lock.
  zh: "一个热点键每秒被读 120 次，又因为频繁写入而不断被删除。重建一次要 200 毫秒，由 Redis 锁保证同一时刻只有一个读请求重建；锁到期会自动释放，这段时间叫租期。第 1 秒前后，有一次重建花了 850 毫秒。第 4.1 秒，所有应用实例崩溃重启，其中一个当时正持有锁。"
strategies:
  blind:
    how:
      en: >-
        The lock has a 300 ms lease, and its holder releases it with a plain `DEL`.
      zh: "锁的租期是 300 毫秒，持有者直接用 `DEL` 释放。"
    why:
      en: >-
        The slow holder's lease expired, and it later deleted another holder's lock. Each holder then freed the next
        one's lock, so rebuilds overlapped long after the slow query.
      zh: "慢的持有者租期已过，回来后删掉了别人的锁。此后每个持有者都误删下一个的锁，慢查询早已结束，重建却一直在重叠。"
  owner:
    how:
      en: >-
        The lock has a 300 ms lease. Its holder releases it with a script that first checks that the lock is still
        its own.
      zh: "锁的租期是 300 毫秒。释放时用脚本先校验锁是否仍属于自己。"
    why:
      en: >-
        The lock had two holders during the slow rebuild, and returned to one afterwards. The late holder still
        stored its old row in the cache.
      zh: "慢重建期间锁有两个持有者，之后恢复为一个。但迟到的持有者仍把旧值写进了缓存。"
  fenced:
    how:
      en: >-
        This adds a fencing token to the 300 ms lease and the owner check. Holders are numbered, and Redis refuses a
        fill once a later holder has filled.
      zh: "在 300 毫秒租期和持有者校验之上再加防护令牌（fencing token）：每个持有者都有递增的编号，编号更大的回填过之后，Redis 就拒绝编号小的回填。"
    why:
      en: >-
        Two rebuilds still ran at once, but Redis refused the late holder's old row. Fencing protects the data and
        does not prevent the duplicate query.
      zh: "仍然有两次重建同时进行，但迟到的旧值被 Redis 拒绝了。防护令牌保护的是数据，避免不了重复回源。"
  long_lease:
    how:
      en: >-
        The lock has a 10 s lease, and its holder checks ownership before releasing it.
      zh: "锁的租期是 10 秒，释放前校验持有者。"
    why:
      en: >-
        The lease covered the slow rebuild, so there was one holder. After the crash, the dead holder's lock stayed
        in Redis, and readers timed out waiting for it.
      zh: "租期盖过了慢重建，所以始终只有一个持有者。但崩溃之后，没人释放的锁一直留在 Redis 里，读请求全都等到超时。"
  watchdog:
    how:
      en: >-
        The lock has a 300 ms lease, and a background task in the holder's instance renews it every 100 ms until the
        rebuild ends.
      zh: "锁的租期是 300 毫秒，持有者所在实例的后台任务每 100 毫秒续期一次，直到重建结束。"
    why:
      en: >-
        Renewals kept the lock through the slow rebuild. They stopped with the crash, so the lock expired within 300
        ms and another reader took over.
      zh: "慢重建期间，续期让锁一直有效。崩溃后续期随之停止，锁在 300 毫秒内过期，由另一个读请求接手。"
reason:
  en: >-
    The lease of a distributed lock is a guess at how long its holder needs. A short lease admits a second holder,
    and a long one blocks everyone after a crash; a watchdog avoids the choice by renewing a short lease. No lock
    here keeps answers fresh, because writers do not take it. That needs a token that a write removes, as in
    `stale-write`.
  zh: "分布式锁的租期只是对持有者耗时的估计。租期短了会出现第二个持有者，长了又会在崩溃后挡住所有人；看门狗不断为短租期续期，避开了这个两难。不过写请求并不加锁，所以这里哪种锁都防不住旧值。那需要一个会被写入清除的令牌，见 `stale-write` 一课。"
ship:
  en: >-
    Use a short lease with a watchdog, and always check ownership when you release the lock. The cost is a
    background task and a renewal call to Redis for each third of the lease. A process that freezes also stops
    renewing, so add a fencing token wherever a late holder could damage data.
  zh: "用短租期加看门狗续期，释放时一定要校验持有者。代价是多一个后台任务，每过三分之一租期就要调用一次 Redis。进程卡住时续期也会停，所以只要迟到的持有者可能写坏数据，就还要加上防护令牌。"
assumes:
  en: >-
    The request timeout of 3 s is longer than the slowest rebuild. With a shorter timeout, this app releases the
    lock when the holder times out, while its query is still running, so even the 10 s lease allows two queries at
    once. An app that finishes its requests after a timeout keeps the lock until the query ends.
  zh: "请求的超时时间是 3 秒，长于最慢的重建。如果超时更短，这个应用会在持有者超时的那一刻释放锁，而查询还在执行，于是连 10 秒租期也会出现两次查询并发。超时后仍把请求处理完的应用，则会一直持锁到查询结束。"
watch:
  pair: [owner, watchdog]
  at: 1.15s
  look:
    en: >-
      The slow rebuild is already on a database connection. In the first strategy its lease runs out and another
      ringed request starts a query beside it; in the second, the other readers keep waiting.
    zh: "慢重建此时已经占着一个数据库连接。第一个策略里，它的租期一到，另一个带圆环的请求就开始同时查询；第二个策略里，其他读请求继续等待。"
try:
  - strategies: [long_lease, watchdog]
    set: ['app.timeout=400ms']
    ask:
      en: >-
        Cut the request timeout to 400 ms, which is less than the slow rebuild needs. Does either lock still keep to
        one query at a time?
      zh: "把请求超时降到 400 毫秒，短于那次慢重建。这两种锁还能保证同一时刻只有一次查询吗？"
  - set: ['faults.slow.delay=50ms']
    ask:
      en: >-
        Make the slow rebuild take 250 ms, so that it fits in the short lease. Can you tell the five locks apart
        before the crash?
      zh: "让慢重建只花 250 毫秒，不超过短租期。在崩溃之前，五种锁还看得出区别吗？"

story:
  en: >-
    Four app instances serve 1,000 requests a second, of which 30% are writes. A database write takes 20 ms. At 3.95
    s every instance crashes and is restarted at once, while Redis and the database stay up. When the run ends, the
    database is checked for every write that the app acknowledged.
  zh: "四个应用实例每秒处理 1,000 个请求，其中 30% 是写入。写一次数据库要 20 毫秒。第 3.95 秒，所有实例同时崩溃并立即重启，Redis 和数据库不受影响。运行结束时，会到数据库里逐一核对应用确认过的写入。"
strategies:
  cache_aside:
    how:
      en: >-
        A write commits to the database, deletes the key, and is then acknowledged.
      zh: "写请求先提交数据库，再删除缓存，然后才确认。"
    why:
      en: >-
        The crash failed the requests in flight, but every acknowledged write was already committed. A crash between
        a commit and its delete can still leave an old row cached.
      zh: "崩溃让处理中的请求失败了，但确认过的写入都已提交。不过，如果恰好崩溃在提交和删除之间，缓存里仍会留下旧值。"
  write_through:
    how:
      en: >-
        A write takes a lock on its key, commits, stores the new row in Redis, and is then acknowledged.
      zh: "写请求先对键加锁，提交数据库，把新值写入 Redis，然后才确认。"
    why:
      en: >-
        No acknowledged write was lost, because each one waited for the database. A write that the crash interrupts
        can still leave Redis and the database different.
      zh: "每次写入都等数据库提交后才确认，所以一条也没丢。不过，被崩溃打断的写入仍可能让 Redis 和数据库不一致。"
  behind_200ms:
    how:
      en: >-
        A write is acknowledged once it is in Redis and in the instance's memory. Each instance saves its buffered
        writes to the database every 200 ms.
      zh: "新值写入 Redis 和实例内存里的缓冲区后就确认。各实例每 200 毫秒把缓冲区批量落库。"
    why:
      en: >-
        Writes were quick, but the crash lost those buffered since the last flush. A shorter interval makes the loss
        smaller and does not remove it.
      zh: "写入很快，但上次落库之后缓冲的写入都随崩溃丢失了。缩短间隔只能少丢，不能不丢。"
  behind_2s:
    how:
      en: >-
        This is the same write-behind, but each instance saves its buffered writes every 2 s.
      zh: "同样是异步回写，但各实例每 2 秒才落库一次。"
    why:
      en: >-
        The crash came just before a flush and lost almost 2 s of acknowledged writes. Readers could not tell,
        because Redis still held the rows that the database never received.
      zh: "崩溃发生在落库前夕，将近 2 秒内确认过的写入全部丢失。读请求察觉不到，因为这些没能落库的数据还在 Redis 里。"
  no_crash:
    how:
      en: >-
        This control is write-behind with the 2 s interval, in a run where no instance crashes.
      zh: "对照组：同样每 2 秒落库一次，但没有实例崩溃。"
    why:
      en: >-
        Every buffer reached the database, so nothing was lost. A test without a crash shows only the benefits of
        write-behind.
      zh: "所有缓冲区都落了库，没有任何丢失。不包含崩溃的测试，只能看到异步回写的好处。"
reason:
  en: >-
    Write-behind, also called write-back, is fast because it acknowledges a write before that write is durable. A
    crash loses about the write rate times the age of the buffer: 300 writes a second for 1.95 s is nearly 600
    writes. The loss is silent, because the cache keeps serving the lost values until they expire or are evicted.
  zh: "异步回写（write-behind）之所以快，是因为数据还没持久化就确认了。一次崩溃丢失的写入，约等于写入速率乘以缓冲的时长：每秒 300 次，缓冲 1.95 秒，就是将近 600 次。这种丢失悄无声息，因为在过期或被淘汰之前，缓存会一直返回那些没落库的值。"
ship:
  en: >-
    For orders, balances and anything else that you cannot lose, commit to the database before you acknowledge, and
    accept its latency on every write. Use write-behind only for data such as view counts. Choose its interval by
    how much you can afford to lose, and flush the buffer on shutdown.
  zh: "订单、余额这类丢不起的数据，必须先提交数据库再确认，并接受每次写入都要等数据库。异步回写只适合浏览量之类的数据。按能承受的丢失量来定落库间隔，并在正常停机时把缓冲区落库。"
assumes:
  en: >-
    The buffer lives only in each instance's memory, and all instances crash late in an interval, which is close to
    the worst case. A crash of one instance, or one just after a flush, loses less. A buffer in a durable queue
    would survive the crash, and this lesson does not model one.
  zh: "缓冲区只存在于各实例的内存里，而且所有实例都在周期快结束时崩溃，这已接近最坏情况。只崩溃一个实例，或者刚落库就崩溃，丢得都会少一些。如果缓冲区放在持久化的队列里，就能挺过崩溃，本课没有模拟这种做法。"
watch:
  pair: [behind_2s, write_through]
  at: 3.9s
  look:
    en: >-
      Writes in the first strategy finish at Redis, while writes in the second also hold a database connection. The
      requests do not show the loss: flushes are not drawn, and reads after the crash still look fresh.
    zh: "第一个策略的写请求到 Redis 就结束了，第二个策略的还要占用数据库连接。从请求上看不出丢失：落库不会画出，崩溃之后读到的也仍是新值。"
try:
  - strategies: [behind_200ms, behind_2s]
    set: ['faults.crash.at=2.1s']
    ask:
      en: >-
        Move the crash to 2.1 s, just after a flush. Does the 2 s interval still lose far more than the 200 ms
        interval?
      zh: "把崩溃改到第 2.1 秒，也就是刚落库之后。2 秒的间隔还会比 200 毫秒的间隔多丢很多吗？"
  - strategies: [behind_2s]
    set: ['faults.crash.target=instance']
    ask:
      en: >-
        Crash one instance instead of all four. What share of the loss remains?
      zh: "只让一个实例崩溃，而不是四个。丢失量会降到原来的几分之几？"

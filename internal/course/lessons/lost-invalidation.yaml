story:
  en: >-
    Four app instances serve 1,500 reads and 200 writes a second on 400 cached rows. From 1 s to 2 s, one instance
    cannot reach Redis, but it can still reach the database and keeps taking requests. The writes stop at 2.5 s.
    When the run ends at 5 s, every cached copy is compared with the database.
  zh: "四个应用实例每秒处理 1,500 次读和 200 次写，涉及 400 行已缓存的数据。从第 1 秒到第 2 秒，有一个实例连不上 Redis，但仍连得上数据库，也照常接收请求。写入在第 2.5 秒停止。第 5 秒运行结束时，缓存里的每份副本都会与数据库核对。"
strategies:
  cache_aside:
    how:
      en: >-
        A write commits and then deletes the key. If the delete fails, the write is acknowledged anyway.
      zh: "写请求先提交数据库，再删除缓存。即使删除失败，写入也照常确认。"
    why:
      en: >-
        Requests kept succeeding, but the disconnected instance's deletes were lost. Redis served those old rows
        long after the connection came back.
      zh: "请求照常成功，但断连实例的缓存删除都丢了。连接恢复很久之后，Redis 还在返回这些旧值。"
  retry:
    how:
      en: >-
        This is cache-aside in which each instance keeps its failed deletes in memory and retries them every 100 ms.
      zh: "在旁路缓存的基础上，各实例把失败的删除记在内存里，每 100 毫秒重试一次。"
    why:
      en: >-
        Answers were stale while the connection was down, and then the retries removed the old rows. A crash of that
        instance would have lost the pending deletes.
      zh: "断连期间会读到旧值，连接恢复后，重试把旧值清掉了。不过这个实例要是崩溃，待重试的删除也就丢了。"
  cdc:
    how:
      en: >-
        A write only commits. A relay copies the database's change log into a Redis Stream, and consumers delete the
        changed keys.
      zh: "写请求只提交数据库。转发程序把数据库的变更日志写入 Redis Stream，再由消费者删除对应的缓存。"
    why:
      en: >-
        The relay runs in the disconnected instance, so the deletes for every instance's writes had to wait. The log
        kept them, and the cache caught up afterwards.
      zh: "转发程序恰好运行在断连的实例上，所以全部实例的缓存删除都被耽搁了。但变更都留在日志里，连接恢复后缓存就追上了。"
  local_none:
    how:
      en: >-
        Failed deletes are retried, and each instance also keeps rows in memory for one minute. A write drops only
        its own instance's copy.
      zh: "失败的删除会重试，各实例另有一份保留一分钟的本地缓存。写请求只清除本实例的副本。"
    why:
      en: >-
        Every write left the other instances' copies stale, with or without the fault. Only the local TTL limits how
        long such copies are served.
      zh: "不管有没有故障，每次写入都会让其他实例的副本变成旧值，只能等本地缓存的 TTL 到期。"
  local_pubsub:
    how:
      en: >-
        This has the same retries and local cache. A write also publishes its key over Redis Pub/Sub, and each
        subscriber drops its copy.
      zh: "重试和本地缓存同上。写请求还会通过 Redis Pub/Sub 广播这个键，订阅者收到后清除自己的副本。"
    why:
      en: >-
        Pub/Sub keeps no messages for a subscriber that is away. The disconnected instance missed a second of
        invalidations and kept serving those old copies.
      zh: "Pub/Sub 不会为掉线的订阅者保留消息。断连的实例错过了一秒钟的失效通知，之后一直返回那些旧副本。"
  local_stream:
    how:
      en: >-
        This has the same retries and local cache. A write also appends its key to a Redis Stream, which every
        instance reads.
      zh: "重试和本地缓存同上。写请求还会把这个键追加到 Redis Stream，每个实例都读取这个 Stream。"
    why:
      en: >-
        The instance reconnected, read on from its last position and dropped its old copies. It served stale answers
        until then, and Redis must keep enough of the Stream.
      zh: "实例重连后从上次的位置接着读，清掉了旧副本。在此之前仍会读到旧值，而且 Stream 必须保留足够多的消息。"
  local_tracking:
    how:
      en: >-
        This has the same retries and local cache. Redis itself tells every instance which keys have changed,
        through `CLIENT TRACKING`.
      zh: "重试和本地缓存同上。由 Redis 通过 `CLIENT TRACKING` 主动通知各实例哪些键变了。"
    why:
      en: >-
        The instance dropped its whole local cache when its connection broke, so missed messages did not matter. It
        then had to fill that cache again.
      zh: "连接一断，实例就清空整个本地缓存，所以错过通知也没关系。代价是之后要重新填充本地缓存。"
reason:
  en: >-
    A commit and a cache delete are a dual write: one can succeed while the other fails, and the caller sees no
    error. Invalidation therefore needs at-least-once delivery, through retries or a durable log. Local caches have
    the same problem, because Pub/Sub delivers at most once. An instance that has missed messages must replay them
    or drop its copies.
  zh: "提交数据库和删除缓存是一次双写：可能一个成功、一个失败，而调用方看不到任何错误。所以缓存失效必须做到至少送达一次，靠重试或者持久化的日志。本地缓存也有同样的问题，因为 Pub/Sub 最多只送达一次。错过通知的实例，要么补读，要么清空自己的副本。"
ship:
  en: >-
    Retry failed deletes, and keep a TTL as the last defence. If deletes must survive an app crash, drive them from
    the database's change log, which means running a change data capture pipeline. Invalidate local caches through a
    Stream or tracking, and do not use one for data that must never be stale, since the message can arrive after the
    write is acknowledged.
  zh: "删除失败要重试，并用 TTL 兜底。如果应用崩溃时也不能丢删除，就改由数据库的变更日志驱动，代价是多运维一条 CDC 链路。本地缓存用 Stream 或 tracking 做失效通知；通知可能晚于写入确认，所以绝不能读到旧值的数据不要放进本地缓存。"
assumes:
  en: >-
    The app acknowledges a write even when its delete fails. An app that fails such a write leaves the same old row
    in Redis, but the caller knows, and the row does not count as stale. The disconnected instance also stays alive,
    which retries held in memory depend on.
  zh: "这个应用在删除失败时仍然确认写入。如果改为让写入失败，Redis 里同样会留下旧行，只是调用方知道出了错，这一行也不计为旧值。另外，断连的实例始终没有崩溃，内存里的重试全靠这一点。"
watch:
  pair: [cache_aside, retry]
  at: 1.95s
  look:
    en: >-
      The connection returns at 2 s. Reads keep ending as stale in the first strategy and soon stop doing so in the
      second; the retried deletes are background work and are not drawn.
    zh: "连接在第 2 秒恢复。第一个策略里仍不断有请求读到旧值，第二个策略里旧值很快消失。重试删除在后台执行，回放中不会画出。"
try:
  - strategies: [cache_aside, retry, cdc]
    set: ['faults.drop.target=app']
    ask:
      en: >-
        Disconnect all four instances instead of one. Do retries and change data capture still repair the cache
        afterwards?
      zh: "让四个实例全部断连，而不只是一个。重试和 CDC 事后还能把缓存纠正过来吗？"
  - strategies: [cache_aside]
    set: ['app.on_cache_error=fail']
    ask:
      en: >-
        Make a request fail whenever its Redis call fails. What happens to stale answers and to success, and does
        Redis match the database at the end?
      zh: "Redis 调用一失败，就让请求也失败。读到旧值的次数和成功率会怎样变化？结束时 Redis 和数据库一致吗？"

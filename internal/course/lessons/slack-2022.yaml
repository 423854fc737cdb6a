story:
  en: >-
    In February 2022, a rollout at Slack replaced cache nodes with empty ones. In this model, 250 clients start up each
    second, and each reads 20 keys, fetching any missing ones in one 100 ms query. Connected users send 750 reads a second,
    whose misses take 5 ms. Both share 10 database connections and a 300 ms timeout, and at 1 s a quarter of the keys are lost.
  zh: 2022 年 2 月，Slack 的一次发布导致部分缓存节点被空节点替换。在这个模型里，每秒有 250 个客户端启动，每次启动读取 20 个键，未命中的键用一次 100 毫秒的查询取回。已连接的用户每秒发来 750 次读取，未命中时查询只需 5 毫秒。两类请求共用 10 个数据库连接，超时都是 300 毫秒；第 1 秒，四分之一的键丢失。
strategies:
  wait:
    how:
      en: >-
        The operator pauses the rollout, so that no more keys are lost, and does nothing else.
      zh: 运维人员暂停发布，不再有键继续丢失，此外不做处理。
    why:
      en: >-
        Nearly every start-up had a miss, which asked the database for 2.5 times its capacity. The queries timed out and
        filled nothing, and connected users' misses failed in the same queue.
      zh: 几乎每次启动都有键未命中，回源量达到数据库容量的 2.5 倍。查询纷纷超时，无法回填，已连接用户的回源也在同一个队列里失败。
  coalesce:
    how:
      en: >-
        At 3 s, the operator switches on request coalescing (singleflight), so that concurrent misses of one key in an instance share a query.
      zh: 第 3 秒，运维人员开启请求合并（singleflight），同一实例里对同一个键的并发未命中共用一次查询。
    why:
      en: >-
        Different start-ups missed different keys, so most of them still needed a query of their own. The database stayed overloaded.
      zh: 每次启动缺的键各不相同，大多数启动仍然要自己查询一次，数据库依旧过载。
  throttle_starts:
    how:
      en: >-
        At 3 s, the operator limits start-ups to 70 queries a second, and rejects their other misses. Connected users have no limit.
      zh: 第 3 秒，运维人员把启动请求的查询限制在每秒 70 次，超出的直接拒绝。已连接的用户不受限制。
    why:
      en: >-
        The admitted queries ended in time and refilled the cache. Some start-ups were rejected meanwhile, but no connected
        user was. Slack also throttled client start-up.
      zh: 放行的查询及时完成，把缓存填了回去。其间有一部分启动请求被拒绝，但已连接的用户一个也没有被拒绝。Slack 当时也是对客户端启动限流。
  throttle_all:
    how:
      en: >-
        In this control, the limit of 70 queries a second that starts at 3 s covers start-ups and connected users together.
      zh: 对照组：同样从第 3 秒起每秒限 70 次查询，但启动请求和已连接的用户共用这个额度。
    why:
      en: >-
        The limit relieved the database, but it counted a cheap query the same as a costly one. Connected users alone need
        150 queries a second, so it kept rejecting them.
      zh: 限流减轻了数据库的压力，却不区分查询的开销。光是已连接的用户每秒就需要 150 次查询，所以他们一直被拒绝。
  cheap_query:
    how:
      en: >-
        In this control, a start-up's query takes 5 ms instead of 100 ms, and there is no limit.
      zh: 对照组：启动请求的查询只需 5 毫秒而不是 100 毫秒，不做限流。
    why:
      en: >-
        The database absorbed the same misses without an outage, which shows that the query's cost was the cause. Slack went on to make its query cheaper.
      zh: 同样的未命中，数据库轻松扛了下来，可见原因在于查询的开销。Slack 随后也降低了这条查询的开销。
reason:
  en: >-
    Reading many keys at once amplifies misses: with a quarter of the keys gone, more than 99% of batches of 20 need a query.
    When those costly queries time out, the cache cannot refill, which is a metastable failure. Load shedding aimed at the
    costly requests lets the cache refill and leaves room for the cheap ones.
  zh: 批量读取会放大未命中：丢了四分之一的键，每批 20 个键的读取就有 99% 以上需要回源。这些高开销的查询一旦超时，缓存就无法回填，形成亚稳态故障。只对高开销的请求限流，既能让缓存填回来，又给低开销的请求留出了余量。
ship:
  en: >-
    Give each costly kind of request its own limit, which an operator can change during an incident, and make its query
    cheap enough for a cold cache. The limit rejects those requests while the cache refills, so it is a poor fit when they are the ones that matter most.
  zh: 给每一类高开销的请求单独设置限流，并让运维人员能在故障期间调整；同时优化查询，使数据库在缓存变冷时也扛得住。回填期间这类请求会被拒绝，如果它们恰恰是最重要的请求，这个办法就不合适。
assumes:
  en: >-
    The outage lasts only because the app discards a query's result once the caller has timed out (`after_timeout: cancel`).
    In an app that caches late results, every completed query would help to refill the cache.
  zh: "故障之所以持续，只是因为调用方超时后，应用会丢弃查询结果（`after_timeout: cancel`）。如果应用会缓存迟到的结果，每一次完成的查询都能帮助回填。"
watch:
  pair: [wait, throttle_starts]
  at: 2.95s
  look:
    en: >-
      Before 3 s, misses in both time out in one queue for a connection. Afterwards, the second rejects some start-ups,
      its queue drains, and the remaining misses end as fresh answers.
    zh: 第 3 秒之前，两个策略里未命中的请求都在等待连接的队列里超时。此后第二个策略开始拒绝一部分启动请求，队列排空，其余未命中的请求得到正常应答。
try:
  - strategies: [wait]
    set: ['traffic.starting.reads.group.count=1']
    ask:
      en: >-
        Let a start-up read one key instead of 20. What share of the start-ups needs a query, and can the database serve them?
      zh: 让每次启动只读 1 个键而不是 20 个。有多大比例的启动需要回源？数据库扛得住吗？
  - strategies: [wait, throttle_starts]
    set: ['app.workers=32', 'app.after_timeout=finish', 'duration=12s']
    ask:
      en: >-
        Give each instance 32 workers, let it cache results that arrive after the timeout, and run for 12 s. Is the throttle still needed?
      zh: 给每个实例 32 个工作线程，让它缓存超时后才返回的结果，并运行 12 秒。这时还需要限流吗？
source:
  en: >-
    The source is Laura Nolan's [Slack's Incident on 2-22-22](https://slack.engineering/slacks-incident-on-2-22-22/). We read
    its opening, and the rest second hand, in [a summary](https://postmortems.app/postmortem/a50e7b06-2f2c-4d13-a340-9a1e7eed59d7).
    An upgrade of the Consul agents made memcached nodes leave the service catalog for a moment, and each was replaced by an
    empty one. A starting client that missed a group conversation in the cache queried every shard of the database. Those
    queries timed out, so the cache did not refill. Slack paused the upgrade and throttled client start-up, which let the
    connected users work. It then made the query read only what was missing, and from replicas too, and raised the limit slowly.


    This lesson models the mechanism and does not measure Slack's system. All its numbers are ours, as is the idea of
    coalescing the misses. The keys are deleted at one moment. The lab's database has no shards, so a 100 ms query stands
    for one that visits them all, and it reads only the missing rows, as Slack's did only after the change. The limit rejects
    only the start-ups that miss, whereas Slack's rejected them at the API. It also ends this outage by itself, whereas Slack changed the query as well.
  zh: "资料来自 Laura Nolan 的 [Slack's Incident on 2-22-22](https://slack.engineering/slacks-incident-on-2-22-22/)。我们读了它的开头，其余内容来自[一份摘要](https://postmortems.app/postmortem/a50e7b06-2f2c-4d13-a340-9a1e7eed59d7)。升级 Consul agent 时，memcached 节点会短暂地从服务目录中消失，随即被空节点替换。客户端启动时，只要有一个群聊未命中，就要查询数据库的每个分片。这些查询纷纷超时，缓存因此无法回填。Slack 暂停了升级，并对客户端启动限流，已连接的用户得以继续使用。随后它把查询改为只读缺失的数据，并且也可以读从库，再逐步放宽限流。\n\n本课只是这一机制的模型，不是对 Slack 系统的测量。所有数字都是我们设定的，“合并未命中的请求”也是我们的设想。模型里的键在同一时刻被删除。实验的数据库没有分片，所以用一次 100 毫秒的查询代表遍历所有分片的查询；它只读缺失的行，而 Slack 是修改之后才做到这一点的。模型的限流只拒绝未命中的启动请求，Slack 则是在 API 层拒绝。模型里单靠限流就能结束故障，而 Slack 还修改了查询。"

story:
  en: >-
    In January 2020, breaking news brought Wikimedia a surge of edits and page views. In this model, an app with 32 workers
    reads from three cache nodes, each with a network link of 4 MB a second. From 1 s, a crowd requests one 64 KB page 200
    times a second, and the page is edited once a second. Other readers never ask for that page.
  zh: 2020 年 1 月，突发新闻给维基媒体带来大量编辑和访问。在这个模型里，应用有 32 个工作线程，从三个缓存节点读取数据，每个节点的带宽是每秒 4 MB。从第 1 秒起，大量用户以每秒 200 次的频率访问同一个 64 KB 的页面，该页面每秒被编辑一次。其他读者从不访问这个页面。
strategies:
  lock:
    how:
      en: >-
        When the hot page is missing from the cache, one request takes a lock in Redis and rebuilds it in 100 ms. The others wait.
      zh: 热点页面不在缓存里时，由一个请求在 Redis 里加锁，用 100 毫秒重建它，其他请求等待。
    why:
      en: >-
        The lock protected the database, but the crowd asked for three times what the link could carry. Every worker ended
        up waiting for that link, so other readers failed too.
      zh: 锁保护了数据库，但热点流量是节点带宽的三倍。所有工作线程最终都堵在这条链路上，其他读者的请求也跟着失败。
  short_wait:
    how:
      en: >-
        The app uses the same lock, but rejects a request that has waited 60 ms for it.
      zh: 使用同样的锁，但等锁超过 60 毫秒的请求会被拒绝。
    why:
      en: >-
        The workers were waiting for the page to cross the full link. A shorter wait for the lock did nothing about that, so the outage went on.
      zh: 工作线程等的是页面通过已被占满的链路。缩短等锁时间对此毫无帮助，故障照样持续。
  on_host:
    how:
      en: >-
        The app uses the same lock, and each of its four instances also keeps the hot page in memory for 500 ms.
      zh: 使用同样的锁，另外四个应用实例各自把热点页面在内存里缓存 500 毫秒。
    why:
      en: >-
        Most views never crossed the link, so there was no outage. The price was stale answers until a local copy expired.
        Wikimedia later added a cache on each application server.
      zh: 绝大多数访问不再经过那条链路，服务没有中断。代价是本地副本过期之前可能读到旧值。维基媒体后来也给每台应用服务器加了缓存。
  fast_links:
    how:
      en: >-
        This control uses only the lock, but each cache node's link carries 40 MB a second.
      zh: 对照组：只用锁，但每个缓存节点的带宽是每秒 40 MB。
    why:
      en: >-
        The crowd's 12.5 MB a second fitted in the link, so no local copies were needed. Wikimedia later made its links ten times as fast, too.
      zh: 每秒 12.5 MB 的热点流量占不满带宽，也就不需要本地副本。维基媒体后来也把带宽提高到了十倍。
reason:
  en: >-
    A hot key that is also a big key can saturate a node's network even when nearly every read is a cache hit. One key lives
    on one node, so more shards do not help. With a limit on workers, the requests that wait for that node take every
    worker, and the outage spreads to unrelated pages while the database is idle.
  zh: 一个键既是热点键又是大键时，即使几乎每次读取都命中，也能占满节点的带宽。一个键只存放在一个节点上，增加分片没有用。工作线程有限时，等待该节点的请求会占住所有线程，故障就蔓延到无关的页面，而数据库一直是空闲的。
ship:
  en: >-
    Keep large, hot values in a local cache with a short TTL, and monitor the bandwidth of each cache node. A local cache
    costs memory in every instance, and is the wrong choice for data whose readers must see each write at once.
  zh: 把又大又热的值放进 TTL 很短的本地缓存，并监控每个缓存节点的带宽。本地缓存要占用每个实例的内存；如果数据写入后必须立刻被读到，就不适合用它。
assumes:
  en: >-
    The full link alone causes this model's outage, because the query that stands for parsing the page takes only 100 ms.
    With a slow parse, the lock could tie up the workers too, so do not conclude that it was harmless at Wikimedia.
  zh: 模型里的故障完全由带宽占满造成，因为代表页面解析的那次查询只需 100 毫秒。解析如果很慢，等锁同样可能占住工作线程，所以不能据此认为锁在维基媒体的故障中是无害的。
watch:
  pair: [lock, on_host]
  at: 0.95s
  look:
    en: >-
      After 1 s, requests in the first pile up at Redis, and then in the queue for a worker, while the database stays almost
      empty. In the second, they keep moving, and some end as stale answers.
    zh: 第 1 秒之后，第一个策略的请求先堆在 Redis，再堆到等待工作线程的队列里，而数据库几乎空着。第二个策略的请求一直很顺畅，其中一些读到了旧值。
try:
  - strategies: [lock]
    set: ['keyspaces.page.value_size=8kb']
    ask:
      en: >-
        Shrink the page from 64 KB to 8 KB, as compression might. Does the same crowd still fill the link?
      zh: 把页面从 64 KB 缩小到 8 KB，相当于做了压缩。同样的访问量还会占满带宽吗？
  - strategies: [lock, short_wait]
    set: ['faults.links.rate=40mb', 'keyspaces.page.query_time=800ms']
    ask:
      en: >-
        Make the links ten times as fast, and let a parse take 800 ms. Does a short wait for the lock help the readers of other pages this time?
      zh: 把带宽增至十倍，同时让一次解析耗时 800 毫秒。这一次，缩短等锁时间能帮到其他页面的读者吗？
source:
  en: >-
    The source is Wikitech's
    [Incidents/2020-01-26 app server latency](https://wikitech.wikimedia.org/wiki/Incidents/20200126-app_server_latency),
    of which we read the summary. On 26 January 2020, many workers blocked on the lock that guards parsing, and the parsing
    filled the network links of two memcached servers, which made about a ninth of the keys unavailable. The application
    servers were almost wholly unavailable for an hour. Wikimedia later moved memcached to links ten times as fast, put a
    cache for parsed pages on each application server, and added a gutter pool of spare cache servers.
    [Task T321634](https://phabricator.wikimedia.org/T321634) lists these as remedies for full links in general, and not for this day alone.


    This lesson models the mechanism and does not measure Wikimedia's system. All other numbers are ours, as is the idea of
    a shorter wait for the lock. Page views fill the link here, whereas the report names edits and parsing, and one node of
    three stands for two of many. The remedies are in place from the start. The model leaves out the gutter pool, and the
    calls to Wikimedia's own API that the misses set off.
  zh: "资料来自 Wikitech 的 [Incidents/2020-01-26 app server latency](https://wikitech.wikimedia.org/wiki/Incidents/20200126-app_server_latency)，我们读的是其中的摘要。2020 年 1 月 26 日，大量工作线程阻塞在解析锁上，解析产生的流量占满了两台 memcached 服务器的带宽，约九分之一的键因此不可用。应用服务器在一小时里几乎完全不可用。维基媒体后来把 memcached 的带宽提高到十倍，在每台应用服务器上缓存解析后的页面，并增加了备用缓存池（gutter）。[任务 T321634](https://phabricator.wikimedia.org/T321634) 列出了这些措施，它们针对的是带宽占满这一类问题，而不只是这一天的故障。\n\n本课只是这一机制的模型，不是对维基媒体系统的测量。其余数字都是我们设定的，“缩短等锁时间”也是我们的设想。模型里占满带宽的是页面访问，而报告说的是编辑和解析；模型用三个节点中的一个代表众多节点中的两个。各项措施从一开始就已生效。模型没有包含备用缓存池，也没有包含未命中所触发的对维基媒体自身 API 的调用。"

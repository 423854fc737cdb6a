story:
  en: >-
    In May 2013, a faulty switch cut off one of Wikimedia's memcached servers. In this model, an app with 16 workers serves
    600 reads a second from three cache nodes, and the database can serve 4,000 queries a second. At 1 s, one node goes
    silent. A call to it times out after 500 ms, and the app then queries the database.
  zh: 2013 年 5 月，交换机故障使维基媒体的一台 memcached 服务器失联。在这个模型里，应用有 16 个工作线程，每秒处理 600 次读取，数据分布在三个缓存节点上；数据库每秒能处理 4,000 次查询。第 1 秒，其中一个节点不再响应。对它的调用在 500 毫秒后超时，应用随后回源查询数据库。
strategies:
  wait:
    how:
      en: >-
        The silent node stays in the pool, and the app goes on calling it for a third of the keys.
      zh: 失联的节点留在节点池里，三分之一的键仍然发往它。
    why:
      en: >-
        Calls to the silent node held every worker. Requests for the healthy nodes timed out in the queue for a worker,
        while the database was nearly idle.
      zh: 对失联节点的调用占住了所有工作线程。访问健康节点的请求也在等待线程时超时，而数据库几乎是空闲的。
  more_workers:
    how:
      en: >-
        The app has 32 workers instead of 16 from the start, and the silent node stays in the pool.
      zh: 工作线程从一开始就是 32 个而不是 16 个，失联的节点仍留在节点池里。
    why:
      en: >-
        The calls to the silent node alone needed 100 workers. With 32, the queue grew a little more slowly, and the site still went down.
      zh: 光是调用失联节点就需要 100 个工作线程。32 个线程只是让队列增长得稍慢一些，网站照样瘫痪。
  remove_node:
    how:
      en: >-
        At 4 s, the operator takes the node out. Calls to it then fail at once, and its keys are read from the database.
      zh: 第 4 秒，运维人员摘除该节点。此后对它的调用立即失败，它上面的键改从数据库读取。
    why:
      en: >-
        A call that fails at once holds no worker, so the queue drained. The price was a third of the reads going to the
        database. Wikimedia also removed the node.
      zh: 立即失败的调用不会占住工作线程，积压的请求很快处理完。代价是三分之一的读取落到了数据库上。维基媒体当时也是摘除了节点。
  spare_workers:
    how:
      en: >-
        In this control, the app has 400 workers, and the silent node stays in the pool.
      zh: 对照组：应用有 400 个工作线程，失联的节点仍留在节点池里。
    why:
      en: >-
        A third of the requests were slow, but free workers remained for the rest, and there was no outage. The shortage of workers was the cause.
      zh: 三分之一的请求变慢了，但其余请求总有空闲线程可用，服务没有中断。可见故障的原因是工作线程不够。
reason:
  en: >-
    By Little's law, the workers that you need are the request rate times the wait. Here, 200 calls a second that each wait
    500 ms need 100 workers. Once the workers run out, requests for healthy nodes queue too, so the loss of one node takes
    down the whole site. This is called thread pool exhaustion.
  zh: 根据利特尔法则，所需的工作线程数等于请求速率乘以等待时间。这里每秒 200 次调用，每次等 500 毫秒，就需要 100 个线程。线程一旦用完，访问健康节点的请求也得排队，一个节点失联就拖垮了整个网站。这叫做线程池耗尽。
ship:
  en: >-
    Set the cache timeout so that the call rate times the timeout fits in your workers, and eject silent nodes automatically,
    for example with a circuit breaker for each node. Both send that node's reads to the database, so they are the wrong choice if the database cannot carry them.
  zh: 设置缓存超时时，要保证调用速率乘以超时时间不超过工作线程数；同时自动摘除失联的节点，例如给每个节点配一个熔断器。这两种做法都会把该节点的读取转给数据库，数据库扛不住时就不适用。
assumes:
  en: >-
    Taking the node out works here because the database can serve a third of the traffic. With a smaller database, the
    workers would wait for its connections instead.
  zh: 摘除节点之所以有效，是因为数据库扛得住三分之一的流量。数据库如果更小，工作线程就会转而堵在等待数据库连接上。
watch:
  pair: [wait, remove_node]
  at: 3.95s
  look:
    en: >-
      In both, a few requests sit at Redis while a long queue waits for a worker, and the database is almost empty.
      After 4 s, the queue drains in the second and keeps growing in the first.
    zh: 两个策略里都只有少数请求停在 Redis，大量请求在等工作线程，数据库几乎空着。第 4 秒之后，第二个策略的队列排空，第一个的还在变长。
try:
  - strategies: [wait]
    set: ['app.redis_timeout=50ms']
    ask:
      en: >-
        Leave the node in, and cut the cache timeout from 500 ms to 50 ms. How many workers do the silent calls need, and are 16 enough?
      zh: 不摘除节点，只把缓存超时从 500 毫秒缩短到 50 毫秒。调用失联节点需要多少个工作线程？16 个够不够？
  - strategies: [remove_node]
    set: ['database.query_time=200ms']
    ask:
      en: >-
        Make each query take 200 ms, so that the database can serve only 100 a second. Does taking the node out still bring the site back?
      zh: 让每次查询耗时 200 毫秒，数据库每秒就只能处理 100 次。摘除节点还能让网站恢复吗？
source:
  en: >-
    The source is Wikitech's
    [Incident documentation/20130508-memcached](https://wikitech.wikimedia.org/wiki/Incident_documentation/20130508-memcached).
    We read its account of the outage, and only the start of the follow-up about twemproxy. At 13:30 UTC on 8 May 2013, a
    fault in a switch left one memcached server unreachable, and all the application servers blocked on it. An engineer
    removed the server from the pool at 13:58, and the sites were back two minutes later.


    This lesson models the mechanism and does not measure Wikimedia's system. All other numbers are ours, as is the idea of
    doubling the workers. The lab cannot remove a node from the clients' list, so it stops the node instead. That step is
    written as a fault, so the run's report warns that the strategies have different faults. The chart draws each request
    at its start, so requests that were still waiting when the node was taken out appear as successes just before that moment.
    The lesson `workers` compares other defences.
  zh: "资料来自 Wikitech 的 [Incident documentation/20130508-memcached](https://wikitech.wikimedia.org/wiki/Incident_documentation/20130508-memcached)。我们读了故障经过，关于 twemproxy 的后续部分只读了开头。2013 年 5 月 8 日 13:30（UTC），交换机故障使一台 memcached 服务器无法访问，所有应用服务器都阻塞在它上面。13:58，工程师把它从节点池中摘除，两分钟后各站点恢复。\n\n本课只是这一机制的模型，不是对维基媒体系统的测量。其余数字都是我们设定的，“工作线程加倍”也是我们的设想。实验无法把节点从客户端的列表里去掉，所以改为直接停掉该节点。这一步是按故障来写的，因此运行报告会提示各策略遇到的故障不同。图表按开始时间绘制每个请求，所以摘除节点时仍在等待的请求，会显示为摘除之前的成功请求。`workers` 一课比较了其他防护手段。"

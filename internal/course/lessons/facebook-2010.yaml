story:
  en: >-
    In September 2010, a bad configuration value sent all of Facebook's clients to one database cluster. In this model,
    clients read 20 keys 1,500 times a second, the database can serve 80 queries a second, and a client that gets a
    database error deletes the cached key. The keys are lost at 1 s, and no query succeeds until the value is corrected at 2 s.
  zh: 2010 年 9 月，一个错误的配置值让 Facebook 的所有客户端都去查询同一个数据库集群。在这个模型里，客户端每秒读取 1,500 次，共涉及 20 个键；数据库每秒能处理 80 次查询；客户端一收到数据库错误，就删除对应的缓存键。第 1 秒这些键全部丢失，此后没有查询能成功，直到第 2 秒配置值被改正。
strategies:
  wait:
    how:
      en: >-
        The operator corrects the value and does nothing else.
      zh: 运维人员只改正配置值，不做其他处理。
    why:
      en: >-
        The outage outlived its cause. Each successful query filled a key, and the next query that gave up waiting for a
        connection deleted that key again.
      zh: 起因消失了，故障却没有结束。每次成功的查询刚回填一个键，下一个等不到连接而报错的查询又把它删掉。
  all_at_once:
    how:
      en: >-
        At 3 s, the operator opens a circuit breaker that stops all queries. At 4 s, the operator lets them all through again.
      zh: 第 3 秒，运维人员用熔断切断所有查询；第 4 秒再一次性全部放开。
    why:
      en: >-
        The pause emptied the database's queue, but the cache was still cold. The returning stampede built a new queue,
        whose errors restarted the loop.
      zh: 断流清空了数据库的队列，但缓存仍是空的。流量一回来又排起长队，排队产生的错误让循环重新开始。
  slowly:
    how:
      en: >-
        At 3 s, the operator stops all queries. From 4 s, a rate limit lets 20 queries a second through and rejects the other misses.
      zh: 第 3 秒，运维人员切断所有查询；从第 4 秒起限流，每秒只放行 20 次查询，其余未命中的请求直接拒绝。
    why:
      en: >-
        The few admitted queries caused no errors, so the keys that they filled stayed cached. The price was rejected
        requests during the refill. Facebook also readmitted its traffic slowly.
      zh: 放行的查询很少，不会出错，回填的键也就留在了缓存里。代价是回填期间有请求被拒绝。Facebook 当时也是慢慢放回流量的。
  no_delete:
    how:
      en: >-
        In this control, a database error fails the request and leaves the cached key alone. The operator only corrects the value.
      zh: 对照组：数据库出错时只让请求失败，不动缓存键。运维人员只改正配置值。
    why:
      en: >-
        One successful query for each key was enough, because nothing deleted the key afterwards. The same fault healed without further help.
      zh: 每个键只要有一次查询成功就够了，因为之后没有谁再删它。同样的故障无需进一步干预就恢复了。
reason:
  en: >-
    An error handler that deletes the cached key creates a feedback loop. Overload causes errors, the errors delete keys,
    and the missing keys cause another stampede. An outage that sustains itself after its trigger has gone is called a
    metastable failure. To end this one, the database must run without errors for long enough to refill the cache.
  zh: 出错就删缓存键的处理逻辑会形成正反馈：过载导致报错，报错删掉键，缺失的键又引发新一轮并发回源。起因消失后仍能自我维持的故障，叫做亚稳态故障。要结束这次故障，必须让数据库有一段不出错的时间，把缓存填回去。
ship:
  en: >-
    Treat a failed query as saying nothing about the cached value, and leave the key alone. Also deploy a switch that stops
    queries and readmits them gradually. The switch rejects requests while it is on, and it cannot help if its rate is above the database's capacity.
  zh: 查询失败并不说明缓存里的值有问题，不要因此删键。另外要提前上线一个能切断查询、再逐步放量的开关。开关生效期间会拒绝请求；如果放行速率高于数据库的容量，它就起不了作用。
assumes:
  en: >-
    The loop needs overload to show up as errors: here, a wait of more than 250 ms for a connection is a database error.
    Late query results do fill the cache in this app, and that is not enough while errors delete them again.
  zh: 循环成立的前提是过载会表现为报错：在这里，等待连接超过 250 毫秒就算数据库错误。这个应用会用迟到的查询结果回填缓存，但只要报错还会删键，这就不足以让它恢复。
watch:
  pair: [all_at_once, slowly]
  at: 3.95s
  look:
    en: >-
      Queries are allowed again at 4 s. In the first, the queue for a connection fills at once and requests fail there.
      In the second, most misses are rejected, and fresh answers gradually take over.
    zh: 第 4 秒重新放行查询。在第一个策略里，等待连接的队列立刻排满，请求在队列里失败；在第二个策略里，大部分未命中的请求被拒绝，正常应答逐渐增多。
try:
  - strategies: [wait]
    set: ['strategies.wait.use=[singleflight]']
    ask:
      en: >-
        Add request coalescing, so that each instance sends only one query at a time for a key. Errors still delete keys. Does the loop survive?
      zh: 加上请求合并，让每个实例对同一个键同时只发一次查询，出错时仍然删键。循环还能维持下去吗？
  - strategies: [wait]
    set: ['traffic.clients.rate=60']
    ask:
      en: >-
        Lower the traffic to 60 reads a second, which the database could serve with no cache. Is correcting the value enough?
      zh: 把流量降到每秒 60 次读取，即使没有缓存，数据库也扛得住。这时只改正配置值够不够？
source:
  en: >-
    Robert Johnson describes the outage of 23 September 2010 in
    [More Details on Today's Outage](https://www.facebook.com/notes/facebook-engineering/more-details-on-todays-outage/431441338919).
    We read it second hand, in a
    [partial reprint](https://docs.microsoft.com/en-us/archive/blogs/architectsrule/facebook-more-details-on-todays-outage)
    and in [press quotations](https://www.alphr.com/news/361408/facebook-hit-by-worst-outage-in-four-years/).
    Clients took a configuration value for invalid, and queried one database cluster hundreds of thousands of times a second.
    A client that got an error deleted the cached key, so the queries went on after the value was corrected. The site was
    down for about 2.5 hours. Facebook stopped all traffic to the cluster, let people back slowly, and switched off the
    system that corrected such values.


    This lesson models the mechanism and does not measure Facebook's system. All other numbers are ours, as is the idea of
    readmitting everyone at once. The lab has no invalid values, so a flush and a locked table stand for one. A circuit
    breaker and a rate limit stop and readmit queries, whereas Facebook turned away whole users.
  zh: "Robert Johnson 在 [More Details on Today's Outage](https://www.facebook.com/notes/facebook-engineering/more-details-on-todays-outage/431441338919) 中记述了 2010 年 9 月 23 日的故障。我们读到的是二手材料：一份[部分转载](https://docs.microsoft.com/en-us/archive/blogs/architectsrule/facebook-more-details-on-todays-outage)和[媒体的引述](https://www.alphr.com/news/361408/facebook-hit-by-worst-outage-in-four-years/)。客户端认为某个配置值无效，于是以每秒数十万次的频率查询同一个数据库集群。收到错误的客户端会删除缓存键，所以配置值改正之后查询仍未停止。网站中断约 2.5 小时。Facebook 切断了发往该集群的全部流量，再慢慢放用户回来，并关闭了自动修正这类配置值的系统。\n\n本课只是这一机制的模型，不是对 Facebook 系统的测量。其余数字都是我们设定的，“一次放开”也是我们的设想。实验里没有无效值，所以用清空缓存加锁表来代替。模型用熔断和限流来切断、放行查询，而 Facebook 挡住的是整个用户的访问。"

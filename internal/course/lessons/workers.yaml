story:
  en: >-
    An app with 32 workers, 8 in each of four instances, serves 600 reads a second from Redis. Each worker handles
    one request at a time, and callers wait for up to 1 s. From 1 s to 4 s, every reply from Redis arrives 200 ms
    late. The database can serve 2,000 queries a second.
  zh: "应用有四个实例，每个实例 8 个工作线程，共 32 个，每秒处理 600 个读 Redis 的请求。每个工作线程一次只处理一个请求，调用方最多等 1 秒。从第 1 秒到第 4 秒，Redis 的每个响应都晚到 200 毫秒。数据库每秒能处理 2,000 次查询。"
strategies:
  wait:
    how:
      en: >-
        A request waits up to 1 s for Redis, and queries the database only if that call fails.
      zh: "请求最多等 Redis 1 秒，只有调用失败才去查数据库。"
    why:
      en: >-
        No Redis call failed, but the traffic needed 120 workers and had 32. Requests timed out in the backlog,
        except those that arrived near the start or the end of the fault.
      zh: "Redis 调用一次也没失败，但这些流量需要 120 个工作线程，而应用只有 32 个。除了故障刚开始和快结束时到达的，请求都在排队中超时了。"
  short_timeout:
    how:
      en: >-
        A request gives up on Redis after 100 ms and queries the database instead.
      zh: "请求等 Redis 100 毫秒就放弃，改查数据库。"
    why:
      en: >-
        Each request still held a worker for 110 ms, counting its query. That needs 66 workers, so the backlog grew
        and requests still timed out.
      zh: "算上查询，每个请求仍要占用工作线程 110 毫秒。这需要 66 个线程，所以队列照样变长，请求照样超时。"
  more_workers:
    how:
      en: >-
        The app has 256 workers, 64 in each instance, and still waits up to 1 s for Redis.
      zh: "应用有 256 个工作线程，每个实例 64 个，仍然最多等 Redis 1 秒。"
    why:
      en: >-
        There were enough workers, so requests succeeded, each 200 ms late. At this rate, 256 workers last only
        until the delay reaches about 425 ms.
      zh: "工作线程够用，请求都能成功，只是都慢了 200 毫秒。按这个流量，延迟一旦达到约 425 毫秒，256 个线程也会用完。"
  breaker:
    how:
      en: >-
        Redis calls time out after 100 ms. After five failures in a row, a circuit breaker sends reads straight to
        the database, and tests Redis again every 500 ms.
      zh: "Redis 调用的超时是 100 毫秒。连续失败五次就熔断，读请求直接查数据库，每 500 毫秒再试探一次 Redis。"
    why:
      en: >-
        Once the breaker opened, a request held its worker only for a 10 ms query. The database carried all the
        traffic until a test call found Redis healthy.
      zh: "熔断之后，每个请求只为一次 10 毫秒的查询占用工作线程。代价是在试探到 Redis 恢复之前，全部流量都由数据库承担。"
  dead:
    how:
      en: >-
        In this control, Redis is killed for the same 3 s instead of being slowed. The app keeps its 1 s timeout and
        has no breaker.
      zh: "对照组：同样的 3 秒里，Redis 不是变慢，而是直接宕机。应用仍用 1 秒超时，也没有熔断。"
    why:
      en: >-
        The dead server refused connections at once, so requests went straight to the database and no worker was
        left waiting.
      zh: "宕机的 Redis 立即拒绝连接，请求马上转去查数据库，没有工作线程被拖住。"
  small_database:
    how:
      en: >-
        This control has the same timeout and circuit breaker, but its database can serve only 200 queries a second.
      zh: "对照组：超时和熔断都相同，但数据库每秒只能处理 200 次查询。"
    why:
      en: >-
        The breaker sent all 600 requests a second towards a database that serves 200. The workers waited for database connections instead
        of Redis, and ran out just the same.
      zh: "熔断后，每秒 600 个请求全部转向每秒只能处理 200 次查询的数据库。工作线程从等 Redis 变成了等数据库连接，同样被占满。"
reason:
  en: >-
    By Little's law, the number of busy workers is the request rate times the time that each request holds one: 600
    a second at 0.2 s needs 120. A slow dependency can therefore exhaust the thread pool without returning a single
    error, which makes it worse than one that fails fast. The incident `wikimedia-2013` models a real outage of this
    kind.
  zh: "根据利特尔法则，忙碌的工作线程数等于请求速率乘以每个请求占用线程的时间：每秒 600 个、每个 0.2 秒，就需要 120 个。所以变慢的依赖不报任何错误就能耗尽线程池，比快速失败更危险。故障案例 `wikimedia-2013` 模拟的就是一次这样的真实事故。"
ship:
  en: >-
    Set a short Redis timeout and add a circuit breaker. A timeout alone is enough only if the request rate times
    the timeout fits in your workers, and here it does not. The breaker needs the timeout, since it counts failures and not slow replies. Falling back to the
    database is the wrong choice if the database cannot take the traffic; cap the queries and reject the excess
    instead.
  zh: "给 Redis 设置较短的超时，再加上熔断。只有请求速率乘以超时时间不超过工作线程数时，单靠超时才够用，本课并不满足这个条件。熔断器只统计失败，不统计慢响应，所以离不开这个超时。如果数据库扛不住全部流量，就不能直接降级到数据库，而应该对回源限流，拒绝超出的请求。"
assumes:
  en: >-
    The app has a fixed number of workers and finishes a request even after its caller has gone, as threaded and
    prefork servers do. An app with no limit on workers would only answer 200 ms late. One that drops abandoned
    requests would stop its backlog from growing, but would still be short of workers.
  zh: "这个应用的工作线程数是固定的，调用方离开后也会把请求处理完，多线程和多进程的服务通常如此。如果线程数没有上限，请求只会慢 200 毫秒。如果应用会丢弃调用方已放弃的请求，队列就不会一直变长，但线程依然不够用。"
watch:
  pair: [wait, breaker]
  at: 0.95s
  look:
    en: >-
      From 1 s, requests linger at Redis and a queue for workers forms. In the first strategy it keeps growing and
      its dots turn hollow; in the second, it drains once the breaker sends requests to the database.
    zh: "从第 1 秒起，请求滞留在 Redis 处，等工作线程的队列开始出现。第一个策略里，队列越来越长，圆点陆续变成空心；第二个策略里，熔断后请求转向数据库，队列随即排空。"
try:
  - strategies: [more_workers, breaker]
    set: ['faults.slow.delay=800ms']
    ask:
      en: >-
        Make Redis reply 800 ms late. Are 256 workers still enough, and does the longer delay affect the breaker?
      zh: "让 Redis 的响应晚到 800 毫秒。256 个工作线程还够用吗？更长的延迟会影响熔断的效果吗？"
  - strategies: [wait]
    set: ['app.after_timeout=cancel']
    ask:
      en: >-
        Have the app drop a request as soon as its caller gives up. What happens to the backlog, and do more
        requests succeed?
      zh: "让应用在调用方放弃时立即丢弃请求。等待队列会怎样变化？成功的请求会变多吗？"

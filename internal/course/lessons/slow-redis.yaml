story:
  en: >-
    Users send 600 reads a second and give up after 400 ms. By default, a read whose Redis call fails or times out
    goes to the database, which can serve 1,000 queries a second. From 1.5 s to 4.5 s, Redis stays up, but every
    reply arrives 600 ms late.
  zh: '用户每秒发来 600 次读请求，最多等 400 毫秒。默认情况下，Redis 调用失败或超时的请求会改查数据库，数据库每秒能处理 1,000 次查询。从第 1.5 秒到第 4.5 秒，Redis 没有宕机，但每个响应都慢了 600 毫秒。'
strategies:
  long_timeout:
    how:
      en: >-
        The app waits up to 1 s for Redis before it falls back to the database.
      zh: '应用最多等 Redis 1 秒，之后改查数据库。'
    why:
      en: >-
        Callers gave up before Redis replied and before its timeout fired. The fallback never ran, so requests
        failed while the database sat idle.
      zh: 'Redis 还没响应，Redis 超时也还没触发，调用方就已经放弃了。降级逻辑根本没有执行，数据库闲着，请求却在失败。'
  short_timeout:
    how:
      en: >-
        The app waits up to 80 ms for Redis before it falls back to the database.
      zh: '应用最多等 Redis 80 毫秒，之后改查数据库。'
    why:
      en: >-
        The timeout left enough time for a query, so requests succeeded. Each one paid the full 80 ms first, and
        kept sending work to the slow Redis.
      zh: '超时之后还来得及回源，所以请求成功了。但每个请求都要先白等 80 毫秒，而且还在继续给变慢的 Redis 加压。'
  breaker:
    how:
      en: >-
        The app has the 80 ms timeout and a circuit breaker. After five failures in a row, an instance skips Redis
        for 500 ms and queries the database directly.
      zh: '在 80 毫秒超时之外再加熔断器。连续失败五次后，实例在 500 毫秒内不再访问 Redis，直接查询数据库。'
    why:
      en: >-
        Once the breaker opened, most requests skipped the wait, although those that opened or tested it still paid
        the timeout. The database carried all the traffic.
      zh: '熔断之后，大多数请求不必再等 Redis，只有触发熔断和用于探测的请求还要等到超时。全部流量都由数据库承担。'
  fail_fast:
    how:
      en: >-
        The app waits up to 80 ms for Redis, and then returns an error without querying the database.
      zh: '应用最多等 Redis 80 毫秒，之后直接报错，不查数据库。'
    why:
      en: >-
        The database received no queries, but the app answered nobody for as long as Redis was slow.
      zh: '数据库没有收到任何查询，但 Redis 变慢期间，应用也没能回答任何请求。'
  dead:
    how:
      en: >-
        This control keeps the 1 s timeout, but Redis is killed for those three seconds instead of being slowed.
      zh: '这个对照组仍用 1 秒超时，但在这三秒里 Redis 不是变慢，而是被杀死。'
    why:
      en: >-
        A dead Redis fails each call at once, so the long timeout never mattered and the database answered in time.
      zh: 'Redis 宕机后，每次调用都立即报错，超时再长也没有影响，数据库及时接住了请求。'
  small_database:
    how:
      en: >-
        This control has the same timeout and circuit breaker, but its database can serve only 200 queries a second.
      zh: '这个对照组使用同样的超时和熔断器，但数据库每秒只能处理 200 次查询。'
    why:
      en: >-
        The breaker sent the database three times what it could serve, so requests timed out waiting for a
        connection instead.
      zh: '熔断器把三倍于容量的流量转给了数据库，请求只是换到了等待数据库连接时超时。'
reason:
  en: >-
    A slow dependency can do more harm than a dead one. A dead Redis returns an error at once, while a slow one uses
    up the request's deadline before the fallback can run. A short timeout turns slowness into an error, and a
    circuit breaker saves most requests from waiting for that error. Both move the traffic to the database.
  zh: '依赖变慢可能比宕机更糟。Redis 宕机会立即报错，而变慢的 Redis 会耗光请求的全部时间，降级逻辑来不及执行。短超时把“慢”变成“错”，熔断器又让大多数请求不必再等这个错误。两者都会把流量转移到数据库。'
ship:
  en: >-
    Set the Redis timeout well below the request's deadline, since a client's default can be several seconds, and
    add a circuit breaker. The breaker keeps avoiding a recovered Redis until its next test. Fall back to the
    database only if it can carry the traffic; otherwise cap the queries and reject the rest.
  zh: '客户端默认的 Redis 超时可能长达数秒，要把它设得远小于请求的超时，再加上熔断器。代价是 Redis 恢复后，要等熔断器下次探测才会重新使用。只有数据库扛得住时才降级到数据库，否则就要限制回源，拒绝多出来的请求。'
assumes:
  en: >-
    The fallback works because this database can serve all the traffic. The finding also holds with 32 workers an
    instance, whether or not the app finishes requests after a timeout. The `workers` lesson shows a slow Redis
    exhausting a smaller pool of workers.
  zh: '降级有效，是因为这个数据库扛得住全部流量。每个实例限制为 32 个工作线程时，无论超时后是否继续处理请求，结论都不变。Redis 变慢如何耗尽更小的线程池，见 `workers` 一课。'
watch:
  pair: [long_timeout, breaker]
  at: 1.45s
  look:
    en: >-
      From 1.5 s, requests in the first gather at Redis and time out there, while the database is idle. In the
      second, they wait at Redis only until the breaker opens, and then go straight to the database.
    zh: '从第 1.5 秒起，第一个策略的请求堆在 Redis 处直到超时，数据库却闲着。在第二个策略中，请求只在熔断之前等过 Redis，之后就直接去查数据库。'
try:
  - strategies: [short_timeout, breaker]
    set: ['traffic.users.rate=1500']
    ask:
      en: >-
        Raise the traffic to 1,500 reads a second, against a database that can serve 1,000. Does either fallback
        still work?
      zh: '把流量提高到每秒 1,500 次，而数据库每秒只能处理 1,000 次。这两种降级还有效吗？'
  - strategies: [short_timeout, breaker]
    set: ['faults.sick.delay=30ms']
    ask:
      en: >-
        Make Redis only 30 ms late. Does the breaker open, and what happens to latency?
      zh: '让 Redis 只慢 30 毫秒。熔断器会打开吗？延迟会怎样变化？'

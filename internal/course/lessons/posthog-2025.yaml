story:
  en: >-
    In October 2025, PostHog rolled back a bad deploy of its feature flags service. In this model, 80 requests a second each
    read three 16 KB values, which uses 70% of Redis's bandwidth. A Redis timeout counts as a miss, the database can serve
    80 queries a second, and a failed read is retried up to three times. The deploy makes Redis calls time out from 1 s until the rollback at 2 s.
  zh: 2025 年 10 月，PostHog 回滚了功能开关服务的一次问题发布。在这个模型里，每秒有 80 个请求，每个请求读取三个 16 KB 的值，共占用 Redis 70% 的带宽。Redis 超时按未命中处理，数据库每秒能处理 80 次查询，失败的读取最多重试三次。从第 1 秒起，这次发布使 Redis 调用超时，直到第 2 秒回滚。
strategies:
  rollback:
    how:
      en: >-
        The operator only rolls back the deploy. Failed reads are retried at once.
      zh: 运维人员只回滚发布。读取失败后立即重试。
    why:
      en: >-
        Reads that timed out went to the small database, mostly failed there, and were retried. The retries asked Redis for
        more than it could send, so its reads kept timing out.
      zh: 超时的读取转向容量很小的数据库，大多在那里失败，然后重试。重试的流量超过了 Redis 的带宽，于是 Redis 读取继续超时。
  backoff:
    how:
      en: >-
        At 4 s, the operator adds exponential backoff with jitter, so that a failed read waits before each retry.
      zh: 第 4 秒，运维人员开启带随机抖动的指数退避，每次重试之前先等一会儿。
    why:
      en: >-
        Backoff delayed the retries but still sent them all, while new requests arrived at the same rate. Redis stayed overloaded.
      zh: 退避只是推迟了重试，一次也没有少发，而新请求仍以同样的速率到来。Redis 依旧过载。
  throttle:
    how:
      en: >-
        At 4 s, the operator limits the queries that refill the cache to 60 a second, and adds a retry budget of 10% of reads.
      zh: 第 4 秒，运维人员把回源查询限制在每秒 60 次，并加上重试预算，重试量不得超过读取量的 10%。
    why:
      en: >-
        A rejected read is not retried, so Redis caught up, at the price of those rejections. PostHog throttled connections
        and Redis writes, and limited its retries afterwards.
      zh: 被拒绝的读取不会重试，Redis 得以消化积压，代价就是这些被拒绝的请求。PostHog 当时限制了连接和 Redis 写入，事后又限制了重试。
  no_retries:
    how:
      en: >-
        In this control, the app never retries a failed read. It still tries to refill the cache after a Redis timeout.
      zh: 对照组：应用从不重试失败的读取，但 Redis 超时后仍会尝试回填缓存。
    why:
      en: >-
        Without retries, the reads never exceeded Redis's bandwidth, so the service recovered by itself after the rollback.
      zh: 没有重试，读取的流量就不会超过 Redis 的带宽，回滚之后服务自行恢复了。
  no_refill:
    how:
      en: >-
        In this control, a read that times out in Redis queries the database but does not write the result back. Failed reads are still retried.
      zh: 对照组：Redis 超时后仍然查询数据库，但不把结果写回缓存。失败的读取照样重试。
    why:
      en: >-
        The service stayed down without the refills, which shows that the retries sustain the overload in this model.
      zh: 去掉回填，服务仍然无法恢复，可见在这个模型里维持过载的是重试。
reason:
  en: >-
    Three retries can turn one read into four, so a Redis that is normally 70% busy is asked for up to 280% of its bandwidth.
    The timeouts then cause the retries that cause the timeouts. This retry storm is a metastable failure, which a rollback
    does not end. The number of attempts has to fall, and backoff only moves them in time.
  zh: 三次重试能把一次读取变成四次，平时只用 70% 带宽的 Redis，最多要面对 280% 的需求。于是超时引发重试，重试又造成超时。这种重试风暴是一种亚稳态故障，回滚结束不了它。必须减少尝试的次数，而退避只是把它们往后挪。
ship:
  en: >-
    Give every tier that retries a retry budget, including the load balancer, and limit the queries that a cache timeout can
    send to the database. The price is some failed requests that a retry would have saved. Backoff alone is enough only
    where callers send less while they wait.
  zh: 给每一层会重试的组件都加上重试预算，包括负载均衡器，并对缓存超时引起的回源限流。代价是一些本可以靠重试挽救的请求会失败。只有调用方在等待期间会少发请求时，单靠退避才够用。
assumes:
  en: >-
    In this model a refill uses the other direction of Redis's link, so it does not compete with the replies to reads.
    The lab models neither PostHog's shortage of CPU nor its Redis running out of memory, so do not conclude that refills are harmless.
  zh: 在这个模型里，回填走的是 Redis 链路的另一个方向，不会和读取的响应争带宽。实验既没有模拟 PostHog 的 CPU 不足，也没有模拟它的 Redis 内存耗尽，所以不能据此认为回填是无害的。
watch:
  pair: [backoff, throttle]
  at: 3.95s
  look:
    en: >-
      Two seconds after the rollback, requests in both still go back and forth between Redis and the queue for a connection.
      After 4 s, the first only adds pauses in the app, while the second rejects a burst of requests and then answers quickly again.
    zh: 回滚已经过去两秒，两个策略里的请求仍在 Redis 和等待连接的队列之间来回。第 4 秒之后，第一个策略只是让请求在应用里多停一会儿；第二个策略先拒绝一批请求，随后恢复了快速应答。
try:
  - strategies: [rollback]
    set: ['app.retries=1']
    ask:
      en: >-
        Allow one retry instead of three. Redis is normally 70% busy, so is a single retry enough to keep the storm going?
      zh: 把重试从三次减到一次。Redis 平时要用掉 70% 的带宽，一次重试就足以维持重试风暴吗？
  - strategies: [rollback]
    set: ['faults.line.rate=22mb']
    ask:
      en: >-
        Give Redis about four times the bandwidth, and keep all three retries. Is the rollback enough this time?
      zh: 把 Redis 的带宽增至约四倍，仍然重试三次。这一次只回滚够不够？
source:
  en: >-
    The source is PostHog's
    [post-mortem of the feature flags outages](https://github.com/PostHog/post-mortems/blob/main/2025-10-21-feature-flags-recurring-outages.md),
    which we read in full. On 21 October 2025, a deploy was rolled back within minutes, yet about 38% of evaluation requests
    in the US failed, in an incident of 103 minutes. The load balancer retried without a limit, each request made several
    Redis reads, and each miss copied a team's whole state from PostgreSQL to Redis. PostHog throttled connections and Redis
    writes, and afterwards limited the retries. It names too little CPU as the root cause.


    This lesson models the mechanism and does not measure PostHog's system. All other numbers are ours, as is the idea of
    backing off. That a Redis timeout counts as a miss (`on_cache_error: miss`) is our assumption. The last requests of a
    collapsed trial succeed only because the traffic stops while they are still retrying.
  zh: "资料来自 PostHog 的[功能开关故障复盘](https://github.com/PostHog/post-mortems/blob/main/2025-10-21-feature-flags-recurring-outages.md)，我们读了全文。2025 年 10 月 21 日，一次发布在几分钟内就回滚了，但故障持续了 103 分钟，美国区约 38% 的开关求值请求失败。负载均衡器不限次数地重试，每个请求要读多次 Redis，每次未命中又把一个团队的全部状态从 PostgreSQL 复制到 Redis。PostHog 限制了连接和 Redis 写入，事后又限制了重试。复盘认为根本原因是 CPU 不足。\n\n本课只是这一机制的模型，不是对 PostHog 系统的测量。其余数字都是我们设定的，“重试前退避”也是我们的设想。Redis 超时按未命中处理（`on_cache_error: miss`）是我们的假设。在没能恢复的试验里，最后一批请求之所以成功，只是因为它们还在重试时流量就停止了。"

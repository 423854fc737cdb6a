# What each layer of strategies/catalog.go does, for a learner. The workbench shows the text beside the layer.
# A layer's price is in internal/message/catalog/price.*.toml.
pipeline:
  en: Pipelining sends all the Redis lookups of one request together, so they take one round trip instead of one each.
  zh: 管道（pipeline）把一个请求要查的所有键一次性发给 Redis，只需一次网络往返，而不是每个键一次。
fan_out:
  en: Fan-out reads all the keys of one request concurrently, each with its own Redis call.
  zh: 并发读取（fan-out）同时读取一个请求要用的所有键，每个键单独调用一次 Redis。
backoff:
  en: >-
    Exponential backoff waits before each retry, and doubles the wait each time.
    Random jitter keeps callers that failed together from retrying together.
  zh: 指数退避在每次重试前先等一段时间，等待时间逐次翻倍。再加上随机抖动，同时失败的请求就不会同时重试。
retry_budget:
  en: >-
    A retry budget allows retries only up to a set share of all reads,
    so that widespread failures do not turn into a retry storm.
  zh: 重试预算把重试次数限制在读请求总数的一定比例以内，避免大面积失败演变成重试风暴。
validate:
  en: Input validation answers "not found" for a malformed id at once, without asking Redis or the database.
  zh: 参数校验对格式不合法的 id 直接返回“不存在”，既不查 Redis，也不查数据库。
local_cache:
  en: >-
    A local (in-process) cache keeps popular entries in each app instance's own memory,
    so reads of them do not go to Redis.
  zh: 本地缓存（进程内缓存）把热点数据放在每个应用实例自己的内存里，读这些数据时不必访问 Redis。
bloom:
  en: >-
    A Bloom filter is a compact record of which ids exist.
    A request for an id that certainly does not exist gets "not found" without a database query.
  zh: 布隆过滤器用很少的内存记录哪些 id 存在。对于肯定不存在的 id，直接返回“不存在”，不再回源，从而防止缓存穿透。
cuckoo:
  en: >-
    A cuckoo filter answers "not found" for ids that do not exist, without a database query.
    Unlike a Bloom filter, it can also forget a row that has been deleted.
  zh: 布谷鸟过滤器在回源之前拦下不存在的 id。与布隆过滤器不同，它还支持删除，能把已删除的行从过滤器里去掉。
refresh_ahead:
  en: Refresh-ahead finds the hottest keys and refreshes them in the background shortly before they expire.
  zh: 提前刷新（refresh-ahead）会统计出热点键，赶在它们过期之前在后台回源刷新。
xfetch:
  en: >-
    With probabilistic early expiration (XFetch), each reader has a small chance of rebuilding a key early,
    and the chance grows as the expiry nears. A hot key is therefore usually rebuilt before it expires.
  zh: 概率提前过期（XFetch）让每个读请求都有一定概率提前重建缓存，越接近过期，概率越高。这样热点键通常在过期之前就已重建。
stale_if_error:
  en: Stale-if-error keeps entries past their TTL, and serves the old value if the query for a new one fails or is slow.
  zh: 旧值兜底（stale-if-error）在缓存过期后继续保留旧值，回源失败或太慢时就返回旧值。
logical_expiry:
  en: >-
    Stale-while-revalidate, also called logical expiry, serves an expired value at once
    while one background query refreshes it.
  zh: 逻辑过期（stale-while-revalidate）把过期时间写在值里。读到已过期的值时先直接返回旧值，再由一个后台任务回源刷新。
singleflight:
  en: >-
    Request coalescing (singleflight) lets concurrent cache misses for the same key share one database query
    within each app instance.
  zh: 请求合并（singleflight）让同一实例内同时未命中同一个键的请求只回源一次，共用查询结果。
mutex:
  en: >-
    A distributed lock in Redis lets only one request across all instances rebuild a missing key.
    The others then read its result from the cache.
  zh: 互斥锁（Redis 分布式锁）让所有实例中只有拿到锁的那个请求回源重建缓存，其余请求随后从缓存读取结果，从而防止缓存击穿。
redlock:
  en: >-
    Redlock lets one request rebuild a missing key by taking a lock on a majority of independent Redis masters,
    so the lock survives the loss of one master.
  zh: Redlock（红锁）要求请求在多个相互独立的 Redis 主节点中过半加锁成功，才能回源重建缓存，因此单个主节点宕机不会丢锁。
lease:
  en: >-
    A lease is a token that gives the first request that misses the right to fill the key.
    A write cancels the token, so a slow reader cannot put an old value back in the cache.
  zh: 租约（lease）给第一个未命中的请求发一个令牌，凭令牌才能回填缓存。写入会让令牌作废，慢的读请求就无法把旧值写回缓存。
detached_fill:
  en: A detached fill stores a query's result in the cache even if the request that started the query has timed out.
  zh: 超时后仍回填：即使发起回源的请求已经超时，查询结果也照样写入缓存，供后面的请求使用。
jitter:
  en: TTL jitter adds a random amount to each TTL, so keys that were cached together do not all expire together.
  zh: TTL 随机抖动给每个键的过期时间加上一个随机值，让同时写入的键不会同时过期，从而避免缓存雪崩。
null_cache:
  en: >-
    Negative caching stores "not found" for a short time,
    so repeated requests for an id that does not exist do not reach the database.
  zh: 缓存空值把“不存在”这个结果也缓存一小段时间，反复请求同一个不存在的 id 就不会穿透到数据库。
gutter:
  en: A gutter pool is a small spare Redis that takes over lookups and fills while the main Redis is failing.
  zh: 备用缓存（gutter）是一个小容量的备用 Redis。正常使用的 Redis 出故障时，由它临时接手缓存的读取和回填。
prewarm:
  en: Cache warming refills an emptied Redis with the hottest keys first, before it lets cache misses query the database.
  zh: 缓存预热在发现 Redis 被清空后，先把最热的一批键加载进缓存，再放行未命中的请求去回源。
admission:
  en: >-
    Admission control (slow start) lets a growing share of the keys query the database after Redis is emptied,
    so the cache refills at a steady pace.
  zh: 准入控制（逐步放量）在 Redis 被清空后，逐步扩大允许回源的键的比例，让缓存匀速恢复。
breaker:
  en: >-
    A circuit breaker stops calling the database or Redis after several failures in a row, and falls back at once.
    After a pause, it lets one call through to see whether the server has recovered.
  zh: 熔断器在连续失败若干次后暂停调用数据库或 Redis，直接降级。过一段时间再放行一次调用，探测服务是否恢复。
rate_limit:
  en: A rate limiter allows only a set number of database queries a second, and rejects the cache misses beyond that.
  zh: 限流器限制每秒回源的次数，超出速率的回源请求会被直接拒绝。
adaptive_limit:
  en: >-
    An adaptive concurrency limit caps the database queries in flight.
    It raises the cap while queries are fast, and lowers it when they slow down or fail.
  zh: 自适应限流会自动调整回源的并发上限：查询快就逐步调高，查询变慢或失败就调低。
bulkhead:
  en: >-
    A bulkhead (concurrency limit) caps the database queries in flight,
    and rejects further cache misses at once instead of letting them queue.
  zh: 并发限制（舱壁隔离）限制同时回源的请求数，超出上限的请求直接拒绝，不让它们排队。
newest_first:
  en: >-
    A last-in, first-out (LIFO) queue gives the next free database connection to the newest cache miss,
    which still has time to finish before its timeout.
  zh: 后进先出（LIFO）队列把空出来的数据库连接优先分给最新的回源请求，因为它还来得及在超时之前完成。
replica_reads:
  en: Replica reads send cache lookups to Redis replicas, which takes read traffic off the master.
  zh: 读写分离把缓存的读请求发给 Redis 从节点，分担主节点的读流量。
key_replicas:
  en: >-
    Hot key replication stores each hot value under several keys and reads one of them at random,
    which spreads the traffic over the shards.
  zh: 热点键多副本把同一个热点值存到多个键下，读取时随机选一个，把流量分散到各个分片。
split:
  en: >-
    Big key splitting stores a large value as several smaller keys,
    so that no single Redis command has to move all of it.
  zh: 大键拆分把一个很大的值拆成多个小键存放，避免单条命令传输的数据太多而阻塞 Redis。
compress:
  en: Compression shrinks each value with Zstandard before it is cached, which saves Redis memory and network bandwidth.
  zh: 压缩存放先用 Zstandard 压缩再写入缓存，节省 Redis 内存和网络带宽。
fields:
  en: >-
    This layer stores a row as named fields, either in one JSON string or in a Redis hash,
    so you can compare the memory that each takes.
  zh: 按字段存放把一行数据存成 JSON 字符串或 Redis 哈希，用来比较两种方式各占多少内存。
new_format:
  en: >-
    A cache format migration has the new release of a rolling deploy cache rows in a new format.
    Its options decide how the old and the new release share the cache.
  zh: 缓存格式迁移让滚动发布的新版本改用新的缓存格式，并通过参数决定新旧版本如何共用缓存。
cache_aside:
  en: >-
    With cache-aside, a write updates the database and then deletes the cached key.
    The next read fetches the new value and caches it.
  zh: 旁路缓存（cache-aside）在写入时先更新数据库，再删除缓存，由下一次读请求回源并缓存新值。
delete_first:
  en: With delete-before-write, a write deletes the cached key first and then updates the database.
  zh: 写入时先删除缓存，再更新数据库。
update_cache:
  en: >-
    With update-on-write, a write updates the database and then stores the new value in the cache
    instead of deleting the key.
  zh: 写入时先更新数据库，再更新缓存，也就是直接写入新值，而不是删除缓存。
double_delete:
  en: >-
    Delayed double delete removes the cached key at the time of the write and again after a delay.
    The second delete clears any old value that a slow reader has put back.
  zh: 延迟双删在写入时删除一次缓存，过一段时间再删一次，清掉这期间被慢的读请求写回的旧值。
write_through:
  en: >-
    Write-through updates the database and then the cache under a lock on the key,
    and acknowledges the write only when both have the new value.
  zh: 同步写穿（write-through）先给键加锁，再依次写数据库和缓存，两边都成功才确认写入。
write_behind:
  en: >-
    Write-behind (write-back) acknowledges a write as soon as it is in the cache,
    and saves writes to the database later, in batches.
  zh: 异步回写（write-behind）写完缓存就确认写入，之后再定期批量落库。
cdc:
  en: >-
    Change data capture (CDC) follows the database's own change log and deletes the cached key of each changed row,
    so writers only have to update the database.
  zh: 变更数据捕获（CDC）订阅数据库的变更日志（如 binlog），据此删除对应的缓存，写请求只需更新数据库。
no_cache:
  en: With no cache, every read goes straight to the database. It is a baseline that never serves a stale value.
  zh: 不使用缓存，所有读请求都直接查数据库。它永远不会返回旧值，可以作为对照基准。

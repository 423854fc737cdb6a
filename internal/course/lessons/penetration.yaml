story:
  en: >-
    Ordinary users read 1,000 rows through a cache, 500 times a second, and the database can serve 1,500 queries a
    second. Three waves of 2,000 requests a second then ask for rows that do not exist. The first wave repeats 50
    ids, like a broken link. The second never repeats an id, like a scraper, and the third sends malformed ids.
  zh: '普通用户通过缓存读取 1,000 行数据，每秒 500 次，数据库每秒能处理 1,500 次查询。随后来了三波请求，每波每秒 2,000 次，查的都是不存在的行。第一波像失效的链接，反复请求 50 个 ID；第二波像爬虫，ID 从不重复；第三波发来的是非法 ID。'
strategies:
  naive:
    how:
      en: >-
        On a cache miss, the app queries the database and caches the row that it finds.
      zh: '缓存未命中时，应用查询数据库，再把查到的行写入缓存。'
    why:
      en: >-
        A missing row leaves nothing to cache, so every request in every wave became a query. Ordinary users who
        missed the cache timed out in the same queue.
      zh: '行不存在，就没有东西可以缓存，所以三波请求全部回源。未命中缓存的普通用户排在同一个队列里，也跟着超时。'
  null_cache:
    how:
      en: >-
        When a query finds no row, the app caches the answer "not found" for one minute. This is also called
        negative caching.
      zh: '查不到行时，应用把“不存在”这个结果也缓存一分钟。'
    why:
      en: >-
        The cached "not found" answers absorbed the wave that repeats its ids. An id that never repeats still cost a
        query, and left a useless key in Redis.
      zh: '缓存的空值挡住了反复请求相同 ID 的那一波。从不重复的 ID 照样每次回源，还在 Redis 里留下一个用不上的键。'
  validate:
    how:
      en: >-
        The app checks that the id is in the legal range, and answers "not found" if it is not.
      zh: '应用先校验 ID 是否在合法范围内，不合法就直接返回“不存在”。'
    why:
      en: >-
        The check stopped every malformed id. The ids of the other two waves looked legal, so they still reached the
        database.
      zh: '校验挡住了所有非法 ID。另外两波的 ID 看上去是合法的，所以照样打到了数据库。'
  bloom:
    how:
      en: >-
        Each instance keeps a Bloom filter of all existing ids, with a 1% false positive rate. It answers "not
        found" for an id that the filter rules out.
      zh: '每个实例用所有已存在的 ID 建一个误判率为 1% 的布隆过滤器。过滤器判定不存在的 ID，直接返回“不存在”。'
    why:
      en: >-
        The filter stopped all three waves, apart from its false positives, and turned away no real row. The price
        is that it must be told of every new row.
      zh: '除了少量误判，过滤器挡住了全部三波请求，也没有误伤任何真实的行。代价是每新增一行都必须更新过滤器。'
reason:
  en: >-
    A cache protects the database only from requests whose answers it holds. A request for a row that does not exist
    misses every time, which is called cache penetration. Negative caching remembers a missing id after its first
    query, so it helps only when ids repeat. A Bloom filter knows beforehand which ids exist, so it also stops ids
    that it has never seen.
  zh: '缓存只能替数据库挡住它存有答案的请求。查询不存在的行，每次都会未命中，这就是缓存穿透。缓存空值要先回源一次才能记住某个 ID 不存在，所以只对重复的 ID 有效。布隆过滤器事先就知道哪些 ID 存在，从没见过的 ID 也能挡住。'
ship:
  en: >-
    Validate ids, and cache "not found" with a short TTL. If callers can send endless new ids, add a Bloom filter
    and keep the negative cache, because a false positive passes the filter every time. A filter is the wrong choice
    if you cannot update it on every insert, since it then hides real rows.
  zh: '先校验 ID，再用较短的 TTL 缓存空值。如果调用方能不断发来新的 ID，就加上布隆过滤器，同时保留空值缓存，因为被误判的 ID 每次都能通过过滤器。如果做不到每次插入都更新过滤器，就不要用它，否则真实存在的行也会查不到。'
assumes:
  en: >-
    The filter lives in each instance's memory, and no row is inserted during the run; the `hidden-rows` lesson
    covers inserts. In an app with limited workers that finishes requests after a timeout, the waves do more harm,
    and the filter still stops them.
  zh: '过滤器放在各实例的内存里，运行期间也没有插入新行；插入的情况见 `hidden-rows` 一课。如果应用的工作线程有限，而且超时后仍把请求处理完，这几波请求的危害会更大，但过滤器依然挡得住。'
watch:
  pair: [null_cache, bloom]
  at: 2.45s
  look:
    en: >-
      At 2.5 s the wave of ids that never repeat begins. In the first, its requests pass Redis and pile up in the
      queue for a database connection; in the second, nearly all are answered inside the app.
    zh: '第 2.5 秒，ID 从不重复的那一波开始。在第一个策略中，这些请求穿过 Redis，堆积在等待数据库连接的队列里；在第二个策略中，它们几乎都在应用内就得到了回答。'
try:
  - strategies: [bloom]
    set: ['strategies.bloom.use.bloom.error_rate=20%']
    ask:
      en: >-
        Shrink the filter until its false positive rate is 20%. How many queries a second does a wave send, and can
        the database carry them?
      zh: '缩小过滤器，让误判率升到 20%。每一波请求每秒会回源多少次？数据库扛得住吗？'
  - strategies: [bloom]
    set: ['strategies.bloom.use.bloom.store=redis', 'faults=[{at: 3s, type: flush}]']
    ask:
      en: >-
        Keep the filter in Redis, and flush Redis at 3 s. What answer does a user get for a row that exists?
      zh: '把过滤器放进 Redis，并在第 3 秒清空 Redis。用户查询一个真实存在的行，会得到什么结果？'

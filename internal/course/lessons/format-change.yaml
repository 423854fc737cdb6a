story:
  en: >-
    Four app instances serve 2,400 requests a second, of which 2% are writes, in front of a database that can serve
    400 queries a second. The cache is full of rows in a binary format, with a TTL of four hours. From 1 s to 6 s, a
    rolling deploy replaces the instances one by one with a release that introduces JSON as the cache format.
  zh: "四个应用实例每秒处理 2,400 个请求，其中 2% 是写入，而数据库每秒只能处理 400 次查询。缓存里装满了二进制格式的数据，TTL 是四小时。从第 1 秒到第 6 秒进行滚动发布，实例被逐个替换为引入 JSON 缓存格式的新版本。"
strategies:
  decode_errors:
    how:
      en: >-
        Both releases use the same keys, and each knows only its own format. An entry that cannot be decoded is an
        error.
      zh: "新旧版本使用相同的键，各自只认识自己的格式。缓存项解码失败就报错。"
    why:
      en: >-
        The new release failed on every old entry, and an error does not replace the entry. Most reads failed after
        the deploy, although Redis and the database were healthy.
      zh: "新版本一读到旧格式就报错，而报错并不会替换缓存项。发布完成后大部分读请求都失败，Redis 和数据库却一切正常。"
  as_miss:
    how:
      en: >-
        Both releases treat an entry that they cannot decode as a cache miss, query the row, and store it in their
        own format.
      zh: "新旧版本都把解码失败当作未命中，回源后按自己的格式回填。"
    why:
      en: >-
        Every old entry became a cache miss, which has the same effect as flushing the cache. The database was
        overloaded, and requests kept failing after the deploy.
      zh: "所有旧格式的缓存项都成了未命中，效果等同于清空缓存。数据库被压垮，发布结束后请求仍在失败。"
  new_prefix:
    how:
      en: >-
        The new release keeps its JSON entries under a new key prefix, and leaves the old keys alone.
      zh: "新版本把 JSON 存到新的键前缀下，不碰旧的键。"
    why:
      en: >-
        The new keys started cold and overloaded the database. Answers were also stale during the deploy, because a
        write deleted only its own release's key.
      zh: "新的键是冷启动，压垮了数据库。发布期间还会读到旧值，因为写请求只删除本版本的键。"
  read_both:
    how:
      en: >-
        The new release reads both formats and writes JSON. The old release reads only the old format.
      zh: "新版本能读两种格式，回填时写 JSON。旧版本只能读旧格式。"
    why:
      en: >-
        The cache stayed warm, but old instances failed on the JSON entries that new instances had stored. The
        failures ended when the last old instance was replaced.
      zh: "缓存没有变冷，但旧实例读到新实例回填的 JSON 就会报错。直到最后一个旧实例被替换，失败才停止。"
  write_old:
    how:
      en: >-
        The new release reads both formats and still writes the old one. A later deploy would switch the writes to
        JSON.
      zh: "新版本能读两种格式，但仍然写旧格式。等下一次发布再改为写 JSON。"
    why:
      en: >-
        Every instance could read every entry, so no request failed and the cache stayed warm. The price is a second
        deploy to finish the migration.
      zh: "每个实例都读得懂每个缓存项，没有请求失败，缓存也没有变冷。代价是还要再发布一次才能完成迁移。"
reason:
  en: >-
    Cached entries outlive the code that wrote them, and during a rolling deploy two releases share one cache. A
    format change is therefore a schema migration, which needs both backward and forward compatibility. Ignoring the
    old entries or changing the key prefix amounts to a cold start. The expand-and-contract pattern avoids this by
    upgrading every reader before any writer changes.
  zh: "缓存项比写入它的代码活得更久，滚动发布期间新旧版本还共用同一个缓存。所以更改缓存格式和更改表结构一样，既要向后兼容，也要向前兼容。丢弃旧格式或者更换键前缀，都相当于冷启动，可能引发缓存雪崩。稳妥的做法是分步迁移：先让所有实例都能读新格式，再开始写新格式。"
ship:
  en: >-
    Deploy a release that reads both formats, then one that writes the new format, and remove the old decoder once
    the old entries have expired. This costs extra deploys, and you can safely roll back only one step. A new key
    prefix is simpler if the database can take a cold start, but writes must delete both keys while both releases
    run.
  zh: "先发布能读两种格式的版本，再发布写新格式的版本，等旧缓存项全部过期后再删掉旧的解码逻辑。代价是多发布几次，而且只能安全地回滚一步。如果数据库扛得住冷启动，换键前缀更简单，但新旧版本并存期间，写请求必须同时删除两个键。"
assumes:
  en: >-
    The traffic is six times the database's capacity; with a database that can take a cold start, neither a new
    prefix nor treating old entries as misses fails any request. This app also discards a query's result once its
    caller has timed out, so the overload persists. In an app that finishes its requests, treating old entries as
    misses causes the same outage, but it ends several seconds after the deploy.
  zh: "流量是数据库容量的六倍；如果数据库扛得住冷启动，换键前缀或把旧格式当作未命中都不会让请求失败。另外，这个应用在调用方超时后会丢弃查询结果，所以过载一直持续。如果应用会把请求处理完，把旧格式当作未命中同样会造成故障，但发布结束几秒后就能自行恢复。"
watch:
  pair: [decode_errors, write_old]
  at: 0.95s
  look:
    en: >-
      From 1 s, requests in the first strategy fail straight after visiting Redis, with no queue at the database,
      and their share grows with each replaced instance. In the second, the deploy changes nothing that you can see.
    zh: "从第 1 秒起，第一个策略的请求访问完 Redis 就直接失败，数据库前并没有排队；每替换一个实例，失败的比例就更高。第二个策略里，发布前后看不出任何变化。"
try:
  - strategies: [as_miss, new_prefix]
    set: ['database.connections=100']
    ask:
      en: >-
        Give the database 100 connections, enough for 2,500 queries a second. Do these two strategies still fail
        requests, and are all their answers fresh?
      zh: "把数据库连接加到 100 个，每秒能处理 2,500 次查询。这两个策略还会让请求失败吗？读到的都是新值吗？"
  - strategies: [read_both, write_old]
    set: ['traffic.users.writes=0%']
    ask:
      en: >-
        Remove the writes, so that no entry is refilled during the deploy. Would a test with this traffic reveal the
        flaw in writing the new format at once?
      zh: "去掉写请求，让发布期间没有任何回填。用这样的流量做测试，能发现直接写新格式的问题吗？"
  - strategies: [as_miss]
    set: ['app.workers=32', 'app.after_timeout=finish', 'duration=20s']
    ask:
      en: >-
        Use an app with 32 workers in each instance that finishes every request, and run for 20 s. Does the outage
        end by itself?
      zh: "换成每个实例有 32 个工作线程、会把每个请求处理完的应用，并运行 20 秒。故障会自行结束吗？"

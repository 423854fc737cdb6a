- title: {en: The classic failures, zh: 经典故障}
  about:
    en: Start here. These are the four usual ways in which a cache stops protecting its database.
    zh: 从这里开始。缓存不再保护数据库，最常见的就是这四种情形。
  lessons: [penetration, breakdown, avalanche, failover]
- title: {en: How Redis breaks, zh: Redis 自身的故障}
  about:
    en: Redis is seldom simply dead. More often it is slow, cut off, restarting or moving its data.
    zh: Redis 很少干脆地宕机，更多时候是变慢、失联、正在重启或正在迁移数据。
  lessons: [slow-redis, split-brain, shard-loss, reshard, cold-restart, replica-resync]
- title: {en: Writes and locks, zh: 写入与锁}
  about:
    en: Once rows change, a cache can give old or wrong answers while every server looks healthy.
    zh: 数据一旦会变，即使每台服务器看起来都正常，缓存也可能返回旧值或错误的结果。
  lessons: [stale-write, lost-invalidation, write-behind-crash, invalidation-herd, lock-expiry, lock-failover, hidden-rows, cancelled-leader]
- title: {en: Overload and recovery, zh: 过载与恢复}
  about:
    en: Some outages go on after their cause has gone. These lessons show why, and how to end one.
    zh: 有些故障在起因消失之后仍会持续。这几节课讲其中的原因，以及如何让它结束。
  lessons: [metastable, flash-sale-rescue, retry-storm]
- title: {en: "Keys, pools and workers", zh: 键、连接池与工作线程}
  about:
    en: One key, one pool or one deploy can limit a system that has capacity to spare everywhere else.
    zh: 即使别处容量都很充裕，一个键、一个连接池或一次发布也可能成为整个系统的瓶颈。
  lessons: [hot-key, big-key, eviction, pool-exhaustion, format-change, workers]
- title: {en: Real incidents, zh: 真实事故}
  about:
    en: Each is a small model of the mechanism in a public report. Its figures are the lab's, and not the company's.
    zh: 每个场景都是一个小模型，重现某份公开报告中的故障机制。图表中的数字来自实验，并非该公司的真实数据。
  lessons: [facebook-2010, wikimedia-2013, twitter-2016, wikimedia-2020, slack-2022, honeycomb-2023, posthog-2025, logflare-2026]

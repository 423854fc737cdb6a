story:
  en: >-
    One app instance serves a hot key whose query takes 300 ms, and the key is deleted every 800 ms. Two kinds of
    caller read it. Patient callers send 300 requests a second and wait for up to 1 s. Impatient callers send 200
    requests a second and give up after 250 ms.
  zh: "一个应用实例负责一个热点键，回源一次要 300 毫秒，这个键每 800 毫秒被删除一次。读它的调用方有两类：有耐心的每秒发 300 个请求，最多等 1 秒；没耐心的每秒发 200 个请求，等 250 毫秒就放弃。"
strategies:
  caller_context:
    how:
      en: >-
        The first reader to miss runs the query with its own request context, and later readers wait for its result.
      zh: "第一个未命中的读请求用自己的请求上下文（context）回源，后来的读请求等它的结果。"
    why:
      en: >-
        When an impatient caller led, its 250 ms deadline ended the shared call before the query returned. Every
        waiting caller got that error, including those with time to spare.
      zh: "带头的恰好是没耐心的调用方时，查询还没返回，它的 250 毫秒就到了。所有等待者都收到这个超时错误，时间还很充裕的也不例外。"
  detached:
    how:
      en: >-
        Readers that miss share one query, which has its own 1 s timeout. Each caller waits for it until that
        caller's own deadline.
      zh: "未命中的读请求共用一次查询，这次查询有独立的 1 秒超时。每个调用方最多等到自己的截止时间。"
    why:
      en: >-
        The query kept running when its leader left, so no patient caller failed. Impatient callers that arrived
        early in a query still timed out.
      zh: "带头的请求离开后查询照常进行，有耐心的调用方无一失败。来得太早的没耐心的调用方仍会超时。"
  unshared:
    how:
      en: >-
        Every reader that misses runs its own query under its own deadline.
      zh: "每个未命中的读请求都各自回源，各用各的截止时间。"
    why:
      en: >-
        No patient caller failed, since no request depended on another. But each delete caused a stampede, and
        impatient callers that missed timed out on their own queries.
      zh: "请求之间互不依赖，有耐心的调用方无一失败。但每次删除都引发缓存击穿，没耐心的调用方只要未命中就会超时。"
reason:
  en: >-
    Request coalescing (singleflight) makes many callers share one query, so they also share its failure. If that
    query runs on the first caller's context, the first caller's deadline or cancellation applies to everyone. The
    failures look random, because they depend on who happens to arrive first. Shared work needs a deadline of its
    own.
  zh: "请求合并（singleflight）让多个调用方共用一次查询，也就共担它的失败。如果查询用的是第一个调用方的上下文，这个调用方一超时或取消，所有人都跟着失败。这类故障看上去毫无规律，因为它取决于谁恰好先到。共用的查询必须有自己的截止时间。"
ship:
  en: >-
    Run the shared query on a detached context with its own timeout, and let each caller stop waiting at its own
    deadline. In Go, that is `context.WithoutCancel`, then `context.WithTimeout`, with `DoChan`. The query may then
    run on after every caller has left, and if it hangs it holds up all readers of the key, so never omit its
    timeout.
  zh: "让共用的查询脱离调用方的上下文，单独设置超时，各调用方到了自己的截止时间就不再等待。在 Go 里，就是先 `context.WithoutCancel`，再 `context.WithTimeout`，并配合 `DoChan`。代价是调用方都走了查询可能还在跑；它一旦卡住，会拖住这个键的所有读请求，所以超时绝不能省。"
assumes:
  en: >-
    The app passes each caller's deadline on to the query, as a Go service does with its request context. In an app
    that finishes every request after its caller has gone, nothing cancels the shared query, and plain singleflight
    fails no patient caller either.
  zh: "这个应用会把调用方的截止时间传给查询，就像 Go 服务传递请求的 context 那样。如果应用在调用方离开后仍把请求处理完，共用的查询就不会被取消，普通的请求合并也不会连累有耐心的调用方。"
watch:
  pair: [caller_context, detached]
  at: 2.65s
  look:
    en: >-
      After each delete, readers gather in the app behind one query. Whenever an impatient caller leads, the whole
      group fails together after 250 ms in the first strategy; in the second, only impatient callers drop out.
    zh: "每次删除之后，读请求都聚在应用里等同一次查询。只要带头的是没耐心的调用方，第一个策略里整批请求就会在 250 毫秒后一起失败；第二个策略里只有没耐心的调用方退出。"
try:
  - set: ['traffic.impatient.timeout=400ms']
    ask:
      en: >-
        Let the impatient callers wait 400 ms, which is longer than the query. Does it still matter who leads?
      zh: "让没耐心的调用方等 400 毫秒，长于查询耗时。由谁带头还有影响吗？"
  - strategies: [caller_context, detached]
    set: ['app.workers=200', 'app.after_timeout=finish']
    ask:
      en: >-
        Use an app with 200 workers that finishes every request after its caller has gone. Do patient callers still
        fail under plain singleflight?
      zh: "换成有 200 个工作线程、调用方离开后仍把请求处理完的应用。使用普通的请求合并时，有耐心的调用方还会失败吗？"

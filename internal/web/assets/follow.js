// Following one request: which are worth a look, and what happened to one, in words.
import { outcomeNames } from "./colors.js";
import { firstFrom, isDatabase } from "./trails.js";
import { t } from "./words.js";

const took = (step) => step.to - step.from;
const has = (request, test) => request.steps.some(test);
const lastOf = (request) => Math.max(request.ended, ...request.steps.map((step) => step.to));

// writesDuring are the sampled writes of a request's row that overlap it.
/** @param {Reel} reel @param {Followed} request */
function writesDuring(reel, request) {
  const end = firstFrom(reel.requests, (other) => other.at, lastOf(request));
  return reel.requests.slice(0, end).filter((other) => other.write && other !== request && other.row === request.row && other.ended > request.at);
}

/** @param {Followed} request @param {Map<number, Followed[]>} writesByRow */
function putsOldValueBack(request, writesByRow) {
  const fill = !request.write && request.steps.find((step) => step.kind === "fill" && !step.result && step.version);
  const outdates = (write) => write.ended < fill.from && has(write, (step) => step.kind === "commit" && step.version > fill.version);
  return fill && writesByRow.get(request.row)?.some(outdates);
}

// notable finds the first request of each kind, from the given time on if there is one.
/** @param {Reel} reel @param {number} from */
export function notable(reel, from) {
  const writesByRow = Map.groupBy(reel.requests.filter((request) => request.write), (write) => write.row);
  const kinds = [
    [t("a slow reader that puts an old value back"), (r) => putsOldValueBack(r, writesByRow)],
    [t("a request that holds the lock"), (r) => has(r, (step) => step.kind === "lock" && !step.result)],
    [t("a request that waits for the lock"), (r) => has(r, (step) => step.kind === "lock" && step.result === "refused")],
    [t("a query that ends after its caller has left"), (r) => has(r, (step) => step.kind === "query" && step.to > r.ended + 2)],
    [t("a request that is stuck on Redis"), (r) => has(r, (step) => step.kind === "lookup" && took(step) >= 50)],
    [t("a request that waits for a worker"), (r) => has(r, (step) => step.kind === "backlog" && took(step) >= 20)],
    [t("a cache miss"), (r) => has(r, (step) => step.result === "miss") && has(r, isDatabase)],
    [t("a stale answer"), (r) => r.outcome === "stale"],
    [t("a wrong answer"), (r) => r.outcome === "wrong"],
    [t("a rejected request"), (r) => r.outcome === "shed"],
    [t("a write"), (r) => r.write],
  ];
  const later = reel.requests.slice(firstFrom(reel.requests, (request) => request.at, from));
  return kinds.map(([label, test]) => ({ label, request: later.find(test) ?? reel.requests.find(test) })).filter((found) => found.request);
}

// A step is told when it begins, when it ends, or both.
/** @param {Step} step @param {boolean} slow */
function told({ kind, result, version, doubtful }, slow) {
  const waits = slow && t("waits for Redis");
  switch (kind) {
    case "backlog": return [t("waits for a worker"), result && t("gets no worker")];
    case "queue": return [t("queues for a connection"), result && t("gets no connection")];
    case "query": return [t("queries the database"), result ? t("the query fails") : version ? t("the query returns version {0}", version) : t("the query returns")];
    case "commit": return [t("writes to the database"), result ? t("the write fails") : t("commits version {0}", version)];
  }
  if (result === "failed") return [waits, t("the call to Redis fails")];
  if (doubtful) return [waits, t("finds an entry in the cache")];
  if (result === "hit") return [waits, version ? t("finds version {0} in the cache", version) : t("finds it in the cache")];
  return [waits, {
    lookup: t("misses the cache"), unlock: result ? t("has no lock left to release") : t("releases the lock"), delete: t("deletes the cached key"),
    lock: result ? t("finds the lock taken") : t("takes the lock"),
    fill: result ? t("leaves the key, which is filled already") : version ? t("stores version {0} in the cache", version) : t("fills the cache"),
    fill_if: t("offers its row to the cache, which may refuse it"),
  }[kind]];
}

/** @param {{steps?: Step[]}} request */
function eventsOf(request) {
  const events = request.steps.flatMap((step) => {
    const [began, ended] = told(step, took(step) >= 20);
    return [{ at: step.from, text: began }, { at: step.to, text: ended }];
  });
  return events.filter((event) => event.text);
}

// narrate lists a request's events in order, with those of any write that raced with it. A poll is told once.
/** @param {Reel} reel @param {Followed} request */
export function narrate(reel, request) {
  const writes = request.write ? [] : writesDuring(reel, request).slice(0, 2);
  const raced = writes.flatMap((write) => eventsOf({ steps: write.steps.filter((step) => step.kind !== "queue") }).slice(1))
    .map((event) => ({ at: event.at, text: t("meanwhile a write {0}", event.text), other: true }));
  const ending = request.outcome === "failed" ? t("fails for its caller") : t("ends: {0}", outcomeNames()[request.outcome]);
  const arrival = request.instance < 0 ? t("finds no instance") : t("reaches instance {0}", request.instance);
  /** @type {{at: number, text: string, other?: boolean}[]} */
  const events = [{ at: request.at, text: arrival }, ...eventsOf(request), ...raced, { at: request.ended, text: ending }].sort((a, b) => a.at - b.at);
  if (request.cut) events.push({ at: events.at(-1).at, text: t("(some of its steps were not recorded)") });
  const isRepeat = (event, i) => events.slice(Math.max(0, i - 2), i).some((earlier) => earlier.text === event.text);
  return { events: events.filter((event, i) => !isRepeat(event, i)), keys: new Set([request, ...writes].map((r) => r.key)) };
}

// rowHistory tells what the sampled requests had last seen of a row, in the cache and in the database.
/** @param {Reel} reel @param {number} id */
export function rowHistory(reel, id) {
  const steps = reel.requests.filter((request) => request.row === id && !request.rows).flatMap((request) => request.steps)
    .filter((step) => step.result !== "failed" && step.result !== "refused").sort((a, b) => a.to - b.to);
  let cached, stored;
  const history = steps.map((step) => {
    if (isDatabase(step)) stored = Math.max(stored ?? 0, step.version ?? 0);
    else if (step.kind === "delete" || step.result === "miss") cached = 0;
    else if (step.kind === "fill_if") cached = undefined;
    else if (step.kind === "fill" || step.result === "hit") cached = step.version;
    return { at: step.to, id, cached, stored };
  });
  return (time) => history[firstFrom(history, (seen) => seen.at, time + 0.01) - 1];
}

// A trail is a recorded request as a list of stays: where it was, and from when. Times are in milliseconds.

// A shorter stay is no wait: the dot only passes through.
const brief = 2;

const placeOf = { backlog: "backlog", queue: "queue", query: "connection", commit: "connection" };
export const isDatabase = (step) => placeOf[step.kind] === "connection";

// A hit that the app went past, to the database or to an error, may have been no use to it.
/** @param {Step[]} steps @param {string} outcome */
function withDoubtfulHits(steps, outcome) {
  const wentPast = (i) => steps.slice(i).some((step) => step.kind === "query") || outcome === "failed" && i === steps.length - 1;
  return steps.map((step, i) => (step.result === "hit" && wentPast(i) ? { ...step, doubtful: true } : step));
}

/** @param {string} tone @param {Step} step */
function toneAfter(tone, step) {
  if (tone === "write" || step.doubtful || step.kind !== "lookup" && step.result !== "hit") return tone;
  return step.result === "hit" && tone !== "miss" ? "hit" : "miss";
}

// trailsOf gives the request's own trail, and then one for each step that went on beside a later one.
/** @param {Recorded} recorded @param {string} key */
function trailsOf(recorded, key) {
  const ended = recorded.ended ?? recorded.at, outcome = recorded.outcome === "dropped" ? "failed" : recorded.outcome ?? "failed";
  const taken = (recorded.steps ?? []).map((step) => ({ ...step, to: step.to ?? Math.max(step.from, ended) }))
    .filter((step) => step.kind !== "queue" || step.result || step.to - step.from >= brief);
  const request = { ...recorded, key, instance: recorded.instance ?? 0, ended, outcome, steps: withDoubtfulHits(taken, outcome) };
  // Nobody waits for a step that begins after the answer, such as a second delete.
  const isLater = (step) => outcome !== "failed" && step.from > ended, steps = request.steps.filter((step) => !isLater(step));

  let tone = request.write ? "write" : "read", locked = false;
  const stays = [], asides = [];
  const stay = (place, from, to) => ({ place, from, tone, locked, waits: to - from >= brief });
  const waitInApp = (from, to) => (!stays.length || to - from >= brief) && stays.push(stay("app", from, to));
  if (steps[0]?.kind !== "backlog") waitInApp(request.at, steps[0]?.from ?? ended);
  steps.forEach((step, i) => {
    const next = steps[i + 1]?.from, place = placeOf[step.kind] ?? "redis";
    stays.push(stay(place, step.from, step.to));
    if (next < step.to) asides.push([stay(place, next, step.to), stay("gone", step.to)]);
    tone = toneAfter(tone, step);
    if (step.kind === "lock" && !step.result) locked = true;
    if (step.kind === "unlock") locked = false;
    waitInApp(step.to, next ?? ended);
  });

  for (const step of request.steps.filter(isLater)) {
    asides.push([stay(placeOf[step.kind] ?? "redis", step.from, step.to), stay("gone", step.to)]);
  }

  // Work that outlives its caller goes on where it is, while the failure goes to its bin.
  const worked = steps.at(-1)?.to ?? ended, ending = { place: outcome, from: ended, tone: outcome };
  if (worked > ended + brief) {
    stays.push(stay("gone", worked));
    asides.push([{ place: "app", from: ended, tone: outcome }, ending]);
  } else {
    stays.push({ ...ending, from: Math.max(ended, stays.at(-1).from) });
  }
  return [stays, ...asides].map((list, i) => ({ request, stays: list, aside: i > 0, last: list.at(-1).from }));
}

// firstFrom finds the first item of a sorted list whose time is not before the given one.
export function firstFrom(items, timeOf, time) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Reel is one strategy's sample, ready to be drawn at any moment.
export class Reel {
  /** @type {Trail[]} */
  trails = [];
  /** @type {Followed[]} */
  requests = [];
  every = 1;
  instances = 0;
  workers = 0;
  connections = 0;
  finishes = false;
  #longest = 0;
  #endings = {};
  #forgotten = {};

  // add takes a sample, or the next slice of one.
  /** @param {Sample} sample */
  add({ requests, every, instances, workers, connections, finishes }) {
    Object.assign(this, { every, instances, workers, connections, finishes });
    const seen = new Map();
    for (const recorded of requests) {
      // The same arrival has the same key under every strategy. Times are rounded, so several can look alike.
      const look = `${recorded.at}/${recorded.stream ?? 0}/${recorded.row}`;
      seen.set(look, (seen.get(look) ?? 0) + 1);
      const trails = trailsOf(recorded, `${look}/${seen.get(look)}`), { request } = trails[0];
      this.trails.push(...trails);
      this.requests.push(request);
      (this.#endings[request.outcome] ??= []).push(request.ended);
      for (const trail of trails) this.#longest = Math.max(this.#longest, trail.last - request.at);
    }
    for (const times of Object.values(this.#endings)) times.sort((a, b) => a - b);
    return this;
  }

  forgetBefore(time) {
    this.trails.splice(0, firstFrom(this.trails, (trail) => trail.request.at, time));
    this.requests.splice(0, firstFrom(this.requests, (request) => request.at, time));
    for (const [outcome, times] of Object.entries(this.#endings)) {
      this.#forgotten[outcome] = (this.#forgotten[outcome] ?? 0) + times.splice(0, firstFrom(times, (at) => at, time)).length;
    }
  }

  endedBy(outcome, time) {
    return (this.#forgotten[outcome] ?? 0) + firstFrom(this.#endings[outcome] ?? [], (at) => at, time + 0.01);
  }

  // dotsAt says where each request is. A real move takes no time, so each is stretched to a hop for the eye
  // to follow, and a dot may trail the record by three hops. With a hop of zero every dot is exactly where it was.
  /** @param {number} time @param {number} hop @returns {Dot[]} */
  dotsAt(time, hop) {
    const dots = [], atOf = (trail) => trail.request.at;
    const end = firstFrom(this.trails, atOf, time + 0.01);
    for (let n = firstFrom(this.trails, atOf, time - this.#longest - 4 * hop); n < end; n++) {
      const trail = this.trails[n], { stays } = trail;
      if (trail.last + 4 * hop < time || stays[0].from > time) continue;
      let i = 0, began = stays[0].from, next = Infinity;
      for (; i + 1 < stays.length; i++, began = next, next = Infinity) {
        next = Math.min(Math.max(stays[i + 1].from, began + hop), stays[i + 1].from + 3 * hop);
        if (next > time) break;
      }
      const moved = hop && !(trail.aside && i === 0) ? Math.min(1, (time - began) / Math.min(hop, next - began)) : 1;
      const over = i === stays.length - 1 && (moved === 1 || stays[i].place === "gone");
      if (!over) dots.push({ trail, stay: stays[i], before: stays[i - 1], moved });
    }
    return dots;
  }
}

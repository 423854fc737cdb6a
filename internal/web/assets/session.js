// The run that is going, or the last one. It lives in the server, and this follows it.
import { get, showProblem } from "./api.js";

/** @type {Session} */
export const session = { id: "", lanes: [], series: [] };
export const going = () => session.phase === "starting" || session.phase === "running";

const listeners = new Set();

// follow calls back now and at each change, until the signal aborts.
/** @param {() => void} listener @param {AbortSignal} [signal] */
export function follow(listener, signal) {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
  listener();
}

const longestSeries = 4000;

/** @param {Point[][]} series @param {Point[]} points */
export function addPoints(series, points) {
  for (const point of points) {
    const lane = (series[point.lane] ??= []);
    while (lane.length && lane.at(-1).at >= point.at) lane.pop(); // a second attempt
    if (lane.push({ ...point, index: lane.length }) > longestSeries) lane.shift();
  }
  return series;
}

async function ask() {
  const { points, ...now } = await get("session", { id: session.id, after: session.next ?? 0 });
  const changed = going() || now.id !== session.id;
  if (now.id !== session.id) session.series = [];
  Object.assign(session, now, { lanes: now.lanes ?? [] });
  addPoints(session.series, points ?? []);
  if (changed) for (const listener of [...listeners]) listener();
}

// Calls take turns, or two could each add the same points.
let turn = Promise.resolve();
export const refresh = () => (turn = turn.catch(() => {}).then(ask));

// Five looks a second keep the page cheap, since it shares the cores with the trial.
export async function keepFollowing() {
  for (let lost = false; ; await new Promise((wake) => setTimeout(wake, going() && !lost && !document.hidden ? 200 : 1000))) {
    try {
      await refresh();
      if (lost) showProblem("");
      lost = false;
    } catch (error) {
      lost = true;
      showProblem(error.message);
    }
  }
}

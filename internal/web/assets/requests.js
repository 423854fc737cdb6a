// The two uses of the player: a finished run's strategies side by side, and free play as it goes.
import { attempt, get } from "./api.js";
import { fill, h, prose } from "./dom.js";
import { playerView } from "./player.js";
import { Reel } from "./trails.js";
import { t } from "./words.js";

// openingPair is the lesson's own, or else the first strategy beside the prediction or the winner.
/** @param {Run} run @param {Lane[]} sampled @param {string} prediction */
function openingPair(run, sampled, prediction) {
  const names = sampled.map((lane) => lane.name), suggested = run.debrief?.pair.filter((name) => names.includes(name)) ?? [];
  const wanted = suggested.length === 2 ? suggested : [names[0], prediction, ...run.winners, ...names];
  return [...new Set(wanted.filter((name) => names.includes(name)))].slice(0, 2);
}

/** @param {Run} run @param {string} prediction @param {AbortSignal} signal */
export function requestsView(run, prediction, signal) {
  const sampled = run.lanes.filter((lane) => lane.sample);
  if (!sampled.length) {
    return h("p.lead", null, t("This run has no sample of requests. The reference runs and runs of older releases have none, and the lab cannot follow a request inside your own app."));
  }
  const firstMark = Math.min(...run.lanes.flatMap((lane) => lane.marks.map((m) => m.at)));
  const at = run.debrief?.applies ? run.debrief.at : Number.isFinite(firstMark) ? Math.max(0, firstMark - 0.05) : 0;
  const player = playerView({ span: () => [0, 1000 * run.seconds], at: 1000 * at, slowed: 10, signal });
  const pair = openingPair(run, sampled, prediction), reels = new Map(), look = h("p.look");

  const reelOf = async (lane) => {
    if (!reels.has(lane.name)) reels.set(lane.name, new Reel().add(await get(`runs/${encodeURIComponent(run.id)}/requests/${encodeURIComponent(lane.sample.file)}`)));
    return reels.get(lane.name);
  };
  const show = attempt(async (focused) => {
    const sides = await Promise.all(pair.map(async (name, side) => {
      const lane = sampled.find((l) => l.name === name);
      const heading = h("select.strategy-shown", { "aria-label": t("Strategy shown"), onchange: () => { pair[side] = heading.value; show(side); } },
        sampled.map((l) => h("option", { value: l.name, selected: l === lane }, l.label)));
      heading.style.borderLeftColor = lane.color;
      return { reel: await reelOf(lane), label: lane.label, heading, marks: () => lane.sample.marks, flaw: lane.sample.flaw };
    }));
    player.show(sides);
    sides[focused]?.heading.focus();
    fill(look, run.debrief?.applies && pair.join() === run.debrief.pair.join() && prose(run.debrief.look));
  });
  show();
  return [look, player.element, run.repeats > 1 && h("p.note", null, t("These are the requests of the first of {0} trials.", run.repeats)),
    run.scaled && h("p.note", null, t("The counts here are as they were run, and are not scaled up."))];
}

const sliceLength = 500, kept = 20_000; // ms

// liveRequests fetches free play's slices as they appear. It shows them a little late, once their requests have ended.
/** @param {() => Mark[]} marks @param {AbortSignal} signal */
export function liveRequests(marks, signal) {
  const reel = new Reel();
  let next, fetching = false, end = 0, start;
  const player = playerView({ span: () => [Math.max(start ?? 0, end - kept), end], at: 0, slowed: 1, live: { behind: 800 }, signal });

  async function update(slices) {
    if (fetching || document.hidden) return;
    fetching = true;
    try {
      // A page that has just opened, or has fallen far behind, skips to the newest.
      if (!(next >= slices - 10)) next = Math.max(0, slices - 2);
      for (; next < slices; next++) {
        reel.add(await get(`session/requests/${next}`));
        end = (next + 1) * sliceLength;
        if (start != null) continue;
        start = next * sliceLength;
        player.show([{ reel, label: t("Free play"), heading: h("span.note", null, t("These requests are about two seconds behind the figures above.")), marks }]);
      }
      reel.forgetBefore(end - kept - 2000);
    } catch {
      next = undefined; // free play has ended or been started again, which the session says
    }
    fetching = false;
  }
  return { element: player.element, update };
}

// A run that is over: its verdict, over tabs for its charts, its requests and its debrief.
import { address, get } from "./api.js";
import { debriefView, list } from "./debrief.js";
import { calm, download, fill, h } from "./dom.js";
import { lanesView } from "./lanes.js";
import { requestsView } from "./requests.js";
import { addPoints } from "./session.js";
import { tabsView } from "./tabs.js";
import { t } from "./words.js";

export const recordingTag = () => h("span.tag.recording", null, t("Recording"));
export const when = (started) => new Date(started).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "medium" });

// judgement gives the card's style and heading. A race that is too close to call makes nobody right or wrong.
/** @param {Run} run @param {string} prediction */
export function judgement(run, prediction) {
  if (!run.valid || run.certainty === "too_small") return ["unsure", t("Inconclusive")];
  const called = (name) => run.lanes.find((l) => l.name === name)?.label;
  const predicted = called(prediction), winners = run.winners.map(called).join(" · ");
  if (!run.winners.length) {
    const ranked = run.lanes.filter((l) => !l.control).length > 1;
    if (!ranked) return ["plain", t("Verdict")];
    return ["plain", predicted ? t("You predicted {0}, but no strategy is good enough to win.", predicted) : t("No strategy is good enough to win.")];
  }
  const tooClose = run.certainty === "too_close";
  if (!predicted) return ["plain", tooClose ? t("Too close to call: {0}", winners) : t("Best: {0}", winners)];
  if (!run.winners.includes(prediction)) {
    return ["wrong", tooClose ? t("You predicted {0}. Ahead of it, and too close to call: {1}", predicted, winners) : t("You predicted {0}. Best: {1}", predicted, winners)];
  }
  if (tooClose) return ["plain", t("You predicted {0}. It may be the best, but this run is too close to call.", predicted)];
  return ["right", run.winners.length > 1 ? t("You predicted {0}, and it ties for best.", predicted) : t("You predicted {0}, and it wins.", predicted)];
}

/** @param {Run} run @param {string} prediction */
function verdictCard(run, prediction) {
  const [kind, heading] = judgement(run, prediction);
  return h(`section.card.verdict.${kind}`, null, h("h2", null, heading), h("p", null, run.headline),
    run.assumptions.length > 0 && h("details", null, h("summary", null, t("What this assumes")), list(run.assumptions)));
}

// origin says where the figures come from, and what was changed.
/** @param {Run} run */
const origin = (run) => h(".chips.origin", null,
  h("span.note", null, run.recording ? t("This is a recording, not a run on your machine. It was made on {0}, on {1}.", when(run.started), run.hardware) : `${when(run.started)} · ${run.hardware}`),
  run.repeats > 1 && h("span.note", null, t("The middle one of {0} trials of each strategy is drawn.", run.repeats)));

/** @param {Run} run */
const changes = (run) => (run.overrides.length > 0 || run.scale) && h(".chips", null,
  run.scale && h("span.note", null, run.scaled || t("At {0} scale", run.scale)),
  run.overrides.length > 0 && h("span.note", null, t("Changed:")), run.overrides.map((text) => h("code.change", { title: text }, text)));

/** @param {Catalog} catalog @param {string} id @param {string} prediction @param {boolean} replaying @param {AbortSignal} signal */
export async function resultPage(catalog, id, prediction, replaying, signal) {
  /** @type {Run} */
  const run = await get(`runs/${encodeURIComponent(id)}`);
  const whole = addPoints([], run.points);
  const lanes = lanesView(signal, { panels: run.panels });
  const verdict = h("div", { id: "verdict", role: "status" }, h("section.card.verdict", null, h("p.question", null, run.question)));
  const slider = h("input", { type: "range", min: 0, max: run.seconds, step: 0.1, "aria-label": t("Time shown"), oninput: () => { clearInterval(timer); show(+slider.value); } });
  const rewind = h(".bar.rewind", null, h("button", { id: "replay", onclick: replay }, t("Replay")), slider);
  let timer, judged = false;
  signal.addEventListener("abort", () => clearInterval(timer));

  function show(until) {
    slider.value = until;
    if (!judged && until >= run.seconds) fill(verdict, verdictCard(run, prediction));
    judged ||= until >= run.seconds;
    const place = run.certainty === "too_close" ? t("too close to call") : t("best");
    const statusOf = (i) => [judged && run.winners.includes(run.lanes[i].name) && place, run.lanes[i].name === prediction && t("your prediction")].filter(Boolean).join(t(", "));
    const series = run.lanes.map((_, i) => (whole[i] ?? []).filter((p) => p.at < until));
    lanes.update({ lanes: run.lanes, series, from: 0, to: run.seconds, statusOf, withheld: !judged });
  }
  function replay() {
    clearInterval(timer);
    const began = performance.now();
    timer = setInterval(() => {
      const until = Math.min((performance.now() - began) / 1000, run.seconds);
      if (until >= run.seconds) clearInterval(timer);
      show(until);
    }, calm.matches ? 1000 : 100);
  }
  const unfolding = replaying && !calm.matches;
  show(unfolding ? 0 : run.seconds);
  if (unfolding) replay();

  const tabs = tabsView([
    ["charts", t("Charts"), () => lanes.element],
    ["requests", t("Requests"), () => requestsView(run, prediction, signal)],
    ["debrief", t("Debrief"), () => debriefView(catalog, run, prediction)],
  ], (name) => {
    rewind.classList.toggle("withheld", name !== "charts");
    if (name === "charts") return;
    clearInterval(timer);
    show(run.seconds);
  });
  return h(".result", null,
    h(".bar", null, h("h1", null, run.title || run.scenario), run.recording && recordingTag(),
      catalog.lessons.some((l) => l.name === run.scenario) && h("a.button", { href: `#lesson/${run.scenario}` }, t("Change it and run again"))),
    changes(run), verdict,
    h(".bar", null, tabs.list, rewind, h("a", { href: address(`runs/${id}/report`), target: "_blank" }, t("Open the whole report")),
      h("button.link", { onclick: () => download(`${run.scenario}.yaml`, run.yaml) }, t("Download as YAML"))),
    tabs.panels, origin(run));
}

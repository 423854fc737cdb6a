// A run that is over: its verdict, and its replay.
import { address, get } from "./api.js";
import { download, fill, h, table } from "./dom.js";
import { lanesView } from "./lanes.js";
import { addPoints } from "./session.js";
import { sourceButton } from "./source.js";
import { t } from "./words.js";

export const recordingTag = () => h("span.tag.recording", null, t("Recording"));
export const when = (started) => new Date(started).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "medium" });

function judgement(run, prediction) {
  if (!run.valid) return ["unsure", t("Inconclusive")];
  if (!run.winners.length) return ["plain", t("Verdict")];
  const winners = run.winners.join(t(", "));
  if (!run.lanes.some((l) => l.name === prediction)) return ["plain", t("Best: {0}", winners)];
  if (!run.winners.includes(prediction)) return ["wrong", t("You predicted {0}. Best: {1}", prediction, winners)];
  return ["right", run.winners.length > 1 ? t("You predicted {0}, and it ties for best.", prediction) : t("You predicted {0}, and it wins.", prediction)];
}

export async function resultPage(catalog, id, prediction, replaying, signal) {
  const run = await get(`runs/${encodeURIComponent(id)}`), whole = addPoints([], run.points);
  const lanes = lanesView(signal), verdict = h("div", { id: "verdict", role: "status" }), tables = h("div");
  const slider = h("input", { type: "range", min: 0, max: run.seconds, step: 0.1, "aria-label": t("Time shown"), oninput: () => { clearInterval(timer); show(+slider.value); } });
  let timer, judged = false;
  signal.addEventListener("abort", () => clearInterval(timer));

  function show(until) {
    slider.value = until;
    judged ||= until >= run.seconds;
    const statusOf = (i) => [judged && run.winners.includes(run.lanes[i].name) && t("best"), run.lanes[i].name === prediction && t("your prediction")].filter(Boolean).join(t(", "));
    lanes.update({ lanes: run.lanes, series: run.lanes.map((_, i) => (whole[i] ?? []).filter((p) => p.at < until)), from: 0, to: run.seconds, statusOf });
    if (judged && !verdict.firstChild) {
      const [kind, headline] = judgement(run, prediction);
      fill(verdict, h(`section.card.verdict.${kind}`, null, h("h2", null, headline), h("p", null, run.verdict)));
      fill(tables, run.tables.map(table));
    }
  }
  function replay() {
    clearInterval(timer);
    const began = performance.now();
    timer = setInterval(() => {
      const until = Math.min((performance.now() - began) / 1000, run.seconds);
      if (until >= run.seconds) clearInterval(timer);
      show(until);
    }, 100);
  }
  show(replaying ? 0 : run.seconds);
  if (replaying) replay();

  return [
    h("code.kicker", null, run.scenario),
    h(".bar", null, h("h1", null, run.title || run.scenario), run.recording && recordingTag(),
      catalog.lessons.some((l) => l.name === run.scenario) && h("a.button", { href: `#lesson/${run.scenario}` }, t("Change it and run again"))),
    h("p.note", null, run.recording ? t("This is a recording, not a run on your machine. It was made on {0}, on {1}.", when(run.started), run.hardware) : `${when(run.started)} · ${run.hardware}`),
    run.overrides.length > 0 && h(".chips", null, h("span.note", null, t("Changed:")), run.overrides.map((text) => h("code.change", { title: text }, text))),
    run.scale && h("p.note", null, t("At {0} scale", run.scale)),
    verdict,
    h(".bar.actions", null, h("button", { id: "replay", onclick: replay }, t("Replay")), slider,
      h("a.button", { href: address(`runs/${id}/report`), target: "_blank" }, t("Open the whole report")),
      h("button", { onclick: () => download(`${run.scenario}.yaml`, run.yaml) }, t("Download as YAML"))),
    lanes.element, run.repeats > 1 && h("p.note", null, t("The middle one of {0} trials of each strategy is drawn.", run.repeats)),
    run.layers.length > 0 && h(".chips", null, h("span.note", null, t("A layer's name opens its source.")), run.layers.map((type) => sourceButton(type))),
    run.story && h("p.lead", null, run.story), tables,
  ];
}

// What a learner should take from a run. The run's own findings come first, and the lesson's notes only where they apply.
import { attempt, post } from "./api.js";
import { h, prose, table } from "./dom.js";
import { refresh } from "./session.js";
import { sourceButton } from "./source.js";
import { t } from "./words.js";

export const list = (texts) => texts.length > 0 && h("ul", null, texts.map((text) => h("li", null, text)));
const card = (title, ...content) => h("section.card", null, h("h2", null, title), content);
const paragraph = (text) => text && h("p", null, prose(text));

/** @param {Catalog} catalog @param {Run} run */
function experiments(catalog, run) {
  const play = (n) => attempt(async () => {
    await post("lesson", { lesson: run.scenario, experiment: n + 1 });
    await refresh();
    location.hash = "watch";
  });
  const next = catalog.lessons.find((lesson) => lesson.name === run.debrief.next);
  return card(t("What to try next"),
    run.debrief.experiments.map(({ ask, command }, n) =>
      h(".experiment", null, h("div", null, paragraph(ask), h("code.note", null, command)), h("button", { "data-experiment": n + 1, onclick: play(n) }, t("Run it")))),
    next && h("p", null, h("a.button.primary", { id: "next", href: `#lesson/${next.name}` }, t("Next lesson: {0}", next.title))));
}

/** @param {Catalog} catalog @param {Run} run @param {string} prediction */
export function debriefView(catalog, run, prediction) {
  const notes = run.debrief, whyOf = (name) => notes?.applies && paragraph(notes.why[name]);
  const yours = run.reasons.find((reason) => reason.name === prediction);
  const advice = notes && [card(t("The idea"), paragraph(notes.reason)), card(t("What to ship"), paragraph(notes.ship), h("h3", null, t("What this assumes")), paragraph(notes.assumes))];
  return [
    h(".debrief", null,
      yours && card(t("Your choice: {0}", yours.label), whyOf(prediction), h("p", null, yours.text)),
      card(t("What this run found"), list(run.findings), run.how_certain && h("p.note", null, run.how_certain)),
      notes?.applies && advice),
    notes && !notes.applies && h("details.card", { id: "as-written" },
      h("summary", null, t("The lesson's notes may not hold for this run, which was changed, scaled or inconclusive, or missed an expectation. Open them anyway.")), advice),
    run.reasons.length > 0 && card(t("Why each strategy won or lost"),
      h("dl", null, run.reasons.map((reason) => [h("dt", null, reason.label), h("dd", null, whyOf(reason.name), h("p.note", null, reason.text))]))),
    notes && experiments(catalog, run),
    run.layers.length > 0 && h(".chips", null, h("span.note", null, t("A layer's name opens its source.")), run.layers.map((type) => sourceButton(type))),
    !notes?.applies && run.story && h("p.lead", null, run.story), run.tables.map(table),
  ];
}

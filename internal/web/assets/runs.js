// Earlier runs, and two of them side by side.
import { get } from "./api.js";
import { h, table } from "./dom.js";
import { lanesView } from "./lanes.js";
import { recordingTag, when } from "./result.js";
import { addPoints } from "./session.js";
import { t } from "./words.js";

export async function runList() {
  /** @type {Shelved[]} */
  const runs = await get("runs");
  const picked = new Set();
  const compare = h("button.primary", { id: "compare", disabled: true, onclick: () => (location.hash = `compare/${[...picked].join("/")}`) }, t("Compare the two that are ticked"));
  const pick = (run) => (event) => {
    picked[event.target.checked ? "add" : "delete"](run.id);
    compare.disabled = picked.size !== 2;
  };
  return [
    h(".bar", null, h("h1", null, t("Earlier runs")), compare),
    h("section.card", null, runs.map((run) => h(".run", null,
      h("input", { type: "checkbox", "aria-label": t("Compare {0}", `${run.scenario} ${when(run.started)}`), onchange: pick(run) }),
      h("div", null, h("a", { href: `#run/${run.id}` }, h("code", null, run.scenario), " ", run.title),
        h(".chips", null, run.overrides.map((text) => h("code.change", { title: text }, text)))),
      run.recording ? recordingTag() : h("span.note", null, when(run.started))))),
  ];
}

/** @param {string} first @param {string} second @param {AbortSignal} signal */
export async function comparePage(first, second, signal) {
  const [a, b] = [first, second].map(encodeURIComponent);
  const [comparison, ...runs] = await Promise.all([get(`runs/${a}/against/${b}`), get(`runs/${a}`), get(`runs/${b}`)]);
  const lanes = lanesView(signal, { fit: false }), rows = [], series = [];
  for (const { name, color } of runs[0].lanes.filter((l) => runs[1].lanes.some((other) => other.name === l.name))) {
    runs.forEach((run, side) => {
      const i = run.lanes.findIndex((l) => l.name === name);
      const { label } = run.lanes[i];
      rows.push({ ...run.lanes[i], color, name: `${"AB"[side]}: ${name}`, label: `${"AB"[side]}: ${label}` });
      series.push(addPoints([], run.points)[i]);
    });
  }
  lanes.update({ lanes: rows, series, from: 0, to: Math.max(...runs.map((run) => run.seconds)) });
  return [
    h("h1", null, t("Two runs compared")),
    runs.map((run, side) => h("p.bar", null, h("a", { href: `#run/${run.id}` }, `${"AB"[side]}: ${run.scenario}, ${when(run.started)}`), run.scale && h("span.tag", null, t("At {0} scale", run.scale)), run.recording && recordingTag())),
    h("section.card.verdict.plain", null, h("p", null, comparison.sentence)), (comparison.tables ?? []).map(table),
    runs.map((run, side) => run.scaled && h("p.note", null, `${"AB"[side]}: ${run.scaled}`)),
    runs[0].scale !== runs[1].scale && runs.some((run) => run.scale && !run.scaled) && h("p.flaw", null, t("The scales differ. The table is at full size, and the charts are as measured, so read each against its own capacity line.")), lanes.element,
  ];
}

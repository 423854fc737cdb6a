// One moment, marked on every chart of every lane, with each chart's values. It follows the pointer or the arrow keys.
import { plotEdges } from "./chart.js";
import { h, setText } from "./dom.js";
import { t } from "./words.js";

// current gives the span of time, the marks and the cells. A cell has a canvas, a hair, a readout, points, a name and say.
/** @param {HTMLElement} element */
export function crosshair(element, current) {
  const clock = h("span.note.moment"), spoken = h("span.unseen", { role: "status" });
  let moment = null;

  function show() {
    const { from, to, cells } = current(), words = [];
    for (const { canvas, hair, readout, points, name, say } of cells) {
      const point = moment != null && points.findLast((p) => p.at <= moment + 1e-9 && moment < p.at + p.width + 1e-9);
      hair.hidden = moment == null;
      readout.hidden = !point;
      if (moment == null) continue;
      const { left, right } = plotEdges(canvas), share = (moment - from) / (to - from);
      hair.style.left = `${left + (right - left) * share}px`;
      readout.classList.toggle("before", share > 0.5);
      setText(readout, point ? say(point) : "");
      if (point) words.push(`${name}: ${say(point)}`);
    }
    setText(clock, moment == null ? t("Point at a chart, or use ← and →") : t("At {0} s", (Math.floor(moment * 10 + 1e-6) / 10).toFixed(1)));
    return words;
  }

  function moveTo(wanted) {
    const { from, to } = current();
    moment = wanted == null ? null : Math.min(Math.max(wanted, from), to - 0.001);
    return show();
  }

  Object.assign(element, {
    tabIndex: 0,
    onpointermove({ target, offsetX }) {
      if (target.tagName !== "CANVAS") return;
      const { from, to } = current(), { left, right } = plotEdges(target);
      moveTo(from + (to - from) * (offsetX - left) / (right - left));
    },
    onpointerleave: () => moveTo(null),
    onblur: () => moveTo(null),
    onkeydown(event) {
      const { from, to, cells } = current(), width = (event.shiftKey ? 10 : 1) * (cells[0]?.points[0]?.width ?? 0.1);
      const wanted = { ArrowRight: moment == null ? from : moment + width, ArrowLeft: (moment ?? to) - width, Home: from, End: to, Escape: null }[event.key];
      if (wanted === undefined) return;
      event.preventDefault();
      const words = moveTo(wanted);
      setText(spoken, [clock.textContent, ...words].join(". "));
    },
  });
  return { element: h("div", null, clock, spoken), show };
}

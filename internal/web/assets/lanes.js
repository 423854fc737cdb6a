// The charts of a run: a row for each strategy and a column for each panel, on axes that all rows share.
import { draw } from "./chart.js";
import { chartOf, generalPanels } from "./charts.js";
import { crosshair } from "./crosshair.js";
import { fill, h, setText } from "./dom.js";
import { t } from "./words.js";

const lowestLane = 34, highestLane = 125; // px

/** @param {Panel} panel @param {Lane} lane @param {number} i */
function figureView({ figures, harm }, lane, i) {
  const bar = h("i"), value = figures.values[i], top = Math.max(...figures.values.map((n) => n ?? 0));
  bar.style.width = `${top > 0 ? (100 * (value ?? 0)) / top : 0}%`;
  bar.style.background = harm && /lost_|wrong|stale/.test(figures.path) ? "var(--alarm)" : lane.color;
  return h(".figure-of", { "data-figure": figures.path, "data-lane": lane.name }, h("b", null, figures.texts[i]), value != null && h("span.meter", null, bar));
}

/** @param {Panel} panel @param {string} title @param {Lane} lane @param {number} i */
function cellView(panel, title, lane, i) {
  const figure = panel.figures && figureView(panel, lane, i);
  const plot = panel.chart && { canvas: h("canvas", { role: "img" }), hair: h("i.hair", { hidden: true }), readout: h("span.readout", { hidden: true }) };
  return { ...plot, figure, element: h(".cell", null, h("span.caption", null, title), figure, plot && h(".plot", null, Object.values(plot))) };
}

const namesOf = (marks) => marks.map((m) => m.label).join();

// With fit, the rows share what is left of the window. Label rows is how many lines above a chart name its marks.
/** @param {AbortSignal} signal @param {{labelRows?: number, panels?: Panel[], fit?: boolean}} options */
export function lanesView(signal, { labelRows = 1, panels = generalPanels, fit = true } = {}) {
  const element = h("section.card.lanes", { "aria-label": t("Charts") });
  const hair = crosshair(element, () => ({ from: latest?.from, to: latest?.to, cells: rows.flatMap((row) => row.cells).filter((cell) => cell.say) }));
  element.style.setProperty("--panels", panels.map((panel) => `minmax(0, ${(panel.chart ? 4 : 1) + (panel.figures ? 2 : 0)}fr)`).join(" "));
  let rows = [], headings = [], latest;

  function build(lanes, charts) {
    const titles = panels.map((panel, n) => panel.figures?.title ?? charts[n].title);
    headings = titles.map((title) => ({ title, keys: h("div") }));
    rows = lanes.map((lane, i) => {
      const name = h(".name", { title: lane.name }), status = h("span.note");
      name.style.borderColor = lane.color;
      fill(name, h("b", null, lane.label || lane.name), status);
      return { id: lane.name, name, status, flaw: h("p.flaw", { role: "status" }), cells: panels.map((panel, n) => cellView(panel, titles[n], lane, i)) };
    });
    fill(element, hair.element, headings.map(({ title, keys }) => h(".heading", null, h("h2", null, title), keys)),
      rows.map((row) => [row.name, row.cells.map((cell) => cell.element), row.flaw]));
  }

  // A row names its marks only if they differ from those above it, and only the last has the time axis.
  function arrange(lanes) {
    const labelled = lanes.map((lane, i) => namesOf(lane.marks) !== "" && (i === 0 || namesOf(lane.marks) !== namesOf(lanes[i - 1].marks)));
    const line = 15, extras = labelled.map((named, i) => line * ((named ? labelRows : 0) + (i === lanes.length - 1 ? 1.2 : 0)));
    const room = innerHeight - (rows[0].name.getBoundingClientRect().top + scrollY) - 14 - extras.reduce((sum, n) => sum + n);
    const height = fit ? Math.min(highestLane, Math.max(lowestLane, Math.floor(room / lanes.length) - 2)) : highestLane;
    rows.forEach((row, i) => row.cells.forEach((cell) => cell.element.style.setProperty("--lane", `${height + extras[i]}px`)));
    return labelled;
  }

  function update(state) {
    const { lanes, from, to, statusOf, withheld } = (latest = state);
    if (!lanes.length) return;
    const series = lanes.map((_, i) => (state.series[i] ?? []).filter((p) => p.at + p.width > from));
    const charts = panels.map((panel) => chartOf(panel, lanes, series));
    if (lanes.map((l) => l.name).join() !== rows.map((row) => row.id).join()) build(lanes, charts);
    headings.forEach(({ title, keys }, n) => fill(keys, charts[n] && charts[n].title !== title && h("span.key", null, charts[n].title), charts[n]?.keys));
    lanes.forEach((lane, i) => {
      setText(rows[i].status, statusOf?.(i) || (lane.control ? t("control, not ranked") : ""));
      setText(rows[i].flaw, lane.flaw && t("Not to be trusted: {0}", lane.flaw));
    });
    const labelled = arrange(lanes), named = panels.findIndex((panel) => panel.chart), stacked = matchMedia("(max-width: 60rem)").matches;

    lanes.forEach((lane, i) => rows[i].cells.forEach((cell, n) => {
      cell.figure?.classList.toggle("withheld", Boolean(withheld));
      const chart = charts[n], points = series[i];
      if (!chart) return;
      Object.assign(cell, { points, name: `${lane.label}, ${chart.title}`, say: (p) => chart.say(p, i) });
      // A chart that has not changed is not drawn again.
      const look = [points.length, points.at(-1)?.at, chart.top, from, lane.marks.length, cell.canvas.clientWidth, cell.canvas.clientHeight].join();
      if (look === cell.look) return;
      cell.look = look;
      draw(cell.canvas, {
        points, from, to, marks: lane.marks, labelRows: labelled[i] ? labelRows : 0, labelled: labelled[i] && n === named,
        timed: stacked || i === lanes.length - 1, ...chart.look(lane, i),
      });
      const worst = points.length && chart.worst ? t("At worst {0}.", chart.worst(points)) : "";
      cell.canvas.ariaLabel = `${lane.name}: ${chart.title}. ${worst}`;
    }));
    hair.show();
  }

  const redraw = () => latest && element.clientWidth && update(latest), resized = new ResizeObserver(() => requestAnimationFrame(redraw));
  resized.observe(element);
  addEventListener("resize", redraw, { signal });
  signal.addEventListener("abort", () => resized.disconnect());
  return { element, update };
}

// The charts of a run: a row for each strategy, on axes that all share.
import { draw, roundUp } from "./chart.js";
import { count, fill, h, percent, setText } from "./dom.js";
import { t } from "./words.js";

const key = (kind, label) => h("span.key", null, h(`i.${kind}`), label);

// An axis has room for five characters, and production's rates have more.
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

// Label rows is how many lines above a chart hold the names of its marks.
export function lanesView(signal, labelRows = 1) {
  const element = h("section.card.lanes");
  const completed = key("line", t("completed"));
  let rows = [], latest;

  function build(lanes) {
    const titles = [t("Database, queries a second"), t("Requests answered"), t("p99 latency, ms")];
    const keys = [
      [key("area", t("demand")), completed, key("limit", t("capacity"))],
      [key("area", t("fresh")), key("stale", t("stale")), key("wrong", t("wrong")), key("shed", t("rejected")), key("lost", t("failed"))],
      [key("limit", t("timeout, or no answer"))],
    ];
    rows = lanes.map((lane) => {
      const name = h("b", null, lane.name);
      name.style.borderColor = lane.color;
      const label = lane.label && lane.label !== lane.name && h("span", null, lane.label);
      return { name, label, status: h("span.note"), flaw: h("p.flaw", { role: "status" }), charts: titles.map(() => h("canvas", { role: "img" })), titles };
    });
    fill(element, h("span"), titles.map((title, i) => h(".heading", null, h("h2", null, title), keys[i])),
      rows.map((row) => [h(".name", null, row.name, row.label, row.status), row.charts, row.flaw]));
  }

  function update(state) {
    const { lanes, series, from, to, statusOf } = (latest = state);
    if (lanes.map((l) => l.name).join() !== rows.map((r) => r.name.textContent).join()) build(lanes);
    // A run whose demand is weighed by connection time has no such line.
    completed.hidden = series.some((points) => points?.length) && !series.some((points) => points?.some((p) => p.completed != null));
    const most = (points, value) => points.reduce((top, p) => (p.at >= from ? Math.max(top, value(p) ?? 0) : top), 0);
    const top = roundUp(Math.max(10, ...lanes.map((l, i) => Math.max(1.1 * l.capacity, most(series[i] ?? [], (p) => Math.max(p.demand, p.completed))))));
    const slowest = 1.5 * Math.max(2, ...lanes.map((l) => l.timeout_ms));

    lanes.forEach((lane, i) => {
      const row = rows[i], points = series[i] ?? [], tint = `${lane.color}a0`;
      setText(row.status, statusOf?.(i) || (lane.control ? t("control, not ranked") : ""));
      setText(row.flaw, lane.flaw && t("Not to be trusted: {0}", lane.flaw));
      // A row that has not changed is not drawn again.
      const look = [points.length, points.at(-1)?.at, top, from, lane.marks.length, element.clientWidth].join();
      if (look === row.look) return;
      row.look = look;
      const common = { points, from, to, marks: lane.marks, labelRows };
      draw(row.charts[0], {
        ...common, top, labelled: true, ticks: [0, top / 2, top].map((n) => [n, top < 10_000 ? count(n) : compact(n)]),
        areas: [[(p) => p.demand, tint]], line: (p) => p.completed, limit: (p) => p.capacity,
      });
      const known = (value) => (p) => (p.success == null ? null : value(p));
      draw(row.charts[1], {
        ...common, top: 1, ticks: [0, 0.5, 1].map((n) => [n, percent(n)]),
        areas: [
          [known(() => 1), "#2b2b2b"],
          [known((p) => p.success + p.wrong + p.shed), "#f0d500"],
          [known((p) => p.success + p.wrong), "#c00000"],
          [(p) => p.success, "#6a1b9a"],
          [known((p) => p.success - p.stale), "#fff"],
          [known((p) => p.success - p.stale), `${lane.color}66`],
        ],
      });
      draw(row.charts[2], {
        ...common, top: slowest, floor: 1, ticks: [1, 10, 100, 1000, 10_000].filter((n) => n <= slowest).map((n) => [n, count(n)]),
        areas: [[(p) => p.p99_ms, tint]], limit: () => lane.timeout_ms,
      });
      const worst = [count(most(points, (p) => p.demand ?? p.completed)), percent(1 - most(points, (p) => 1 - (p.success ?? 1))), count(most(points, (p) => p.p99_ms))];
      row.charts.forEach((chart, n) => chart.setAttribute("aria-label", `${lane.name}: ${row.titles[n]}. ${points.length ? t("At worst {0}.", worst[n]) : ""}`));
    });
  }

  const resized = new ResizeObserver(() => latest && update(latest));
  resized.observe(element);
  signal.addEventListener("abort", () => resized.disconnect());
  return { element, update };
}

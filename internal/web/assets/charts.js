// The kinds of chart that a lane can have. Each gives its title, its key, what to draw, and a point in words.
import { roundUp } from "./chart.js";
import { outcomeColors, outcomeNames } from "./colors.js";
import { count, h, percent } from "./dom.js";
import { t } from "./words.js";

/** @param {string} kind @param {string} label @param {string} [color] */
function key(kind, label, color) {
  const swatch = h(`i.${kind}`);
  swatch.style.background = color ?? "";
  return h("span.key", null, swatch, label);
}

// An axis has room for five characters, and production's rates have more.
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const short = (n) => (n < 10 ? compact(n) : n < 10_000 ? count(n) : compact(n));
const most = (points, value) => points.reduce((top, p) => Math.max(top, value(p) ?? 0), 0);
const tint = (lane) => `${lane.color}a0`;

/** @param {Lane[]} lanes @param {Point[][]} series */
function database(lanes, series) {
  const top = roundUp(Math.max(10, ...lanes.map((l, i) => Math.max(1.1 * l.capacity, most(series[i], (p) => Math.max(p.demand, p.completed))))));
  // A run whose demand is weighed by connection time has no line of completed queries.
  const counted = !series.some((points) => points.length) || series.some((points) => points.some((p) => p.completed != null));
  return {
    title: t("database queries a second"), top,
    keys: [key("area", t("demand")), counted && key("line", t("completed")), key("limit", t("capacity"))],
    look: (lane) => ({ top, ticks: [0, top / 2, top].map((n) => [n, short(n)]), areas: [[(p) => p.demand, tint(lane)]], line: (p) => p.completed, limit: (p) => p.capacity }),
    say: (p) => t("demand {0}, completed {1}", count(p.demand), count(p.completed)),
    worst: (points) => count(most(points, (p) => p.demand ?? p.completed)),
  };
}

/** @param {Point} p */
const sharesOf = (p) => ({ ok: p.success - p.stale, stale: p.stale, wrong: p.wrong, shed: p.shed, failed: 1 - p.success - p.wrong - p.shed });

function answers() {
  const names = outcomeNames(), outcomes = Object.keys(names), colorOf = (outcome) => (outcome === "ok" ? "#b7dcc9" : outcomeColors[outcome]);
  // The areas are stacked by drawing the highest first.
  const upTo = (last) => (p) => (p.success == null ? null : Object.values(sharesOf(p)).slice(0, last + 1).reduce((sum, n) => sum + n));
  const inWords = (share) => (share < 0.01 ? "<1%" : percent(share));
  return {
    title: t("requests answered"), keys: outcomes.map((outcome) => key("area", names[outcome], colorOf(outcome))),
    look: () => ({ top: 1, ticks: [0, 0.5, 1].map((n) => [n, percent(n)]), areas: outcomes.map((outcome, i) => [upTo(i), colorOf(outcome)]).reverse() }),
    say: (p) => (p.success == null ? "–" : Object.entries(sharesOf(p)).filter(([, n]) => n > 1e-6).map(([outcome, n]) => `${inWords(n)} ${names[outcome]}`).join(t(", "))),
    worst: (points) => percent(1 - most(points, (p) => 1 - (p.success ?? 1))),
  };
}

/** @param {Lane[]} lanes */
function latency(lanes) {
  const top = 1.5 * Math.max(2, ...lanes.map((l) => l.timeout_ms));
  return {
    title: t("p99 latency, ms"), keys: [key("limit", t("timeout, or no answer"))], top,
    look: (lane) => ({
      top, floor: 1, ticks: [1, 10, 100, 1000, 10_000].filter((n) => n <= top).map((n) => [n, count(n)]),
      areas: [[(p) => p.p99_ms, tint(lane)]], limit: () => lane.timeout_ms,
    }),
    say: (p) => (p.p99_ms == null ? "–" : `${short(p.p99_ms)} ms`),
    worst: (points) => count(most(points, (p) => p.p99_ms)),
  };
}

// A series is any other metric that a lesson is about. Its values are in the order of a lane's points.
/** @param {Panel} panel */
function seriesOf(panel) {
  const valueIn = (lane) => (p) => panel.series[lane]?.[p.index] ?? null;
  const limits = panel.limits ?? [];
  const top = panel.unit === "share" ? 1 : roundUp(Math.max(2, ...limits, ...panel.series.map((values) => most(values, (n) => n))));
  const inWords = (n) => (n == null ? "–" : { share: percent(n), ms: `${short(n)} ms`, bytes: `${compact(n / 1e6)} MB` }[panel.unit] ?? short(n));
  return {
    title: panel.figures.title, keys: [key("area", panel.total ? t("running total") : t("at each moment")), limits.some(Boolean) && key("limit", t("all the workers"))], top,
    look: (lane, i) => ({ top, ticks: [0, top / 2, top].map((n) => [n, inWords(n).replace(" ms", "")]), areas: [[valueIn(i), tint(lane)]], limit: () => limits[i] || null }),
    say: (p, i) => inWords(valueIn(i)(p)),
  };
}

export const generalPanels = ["database", "answers", "latency"].map((chart) => ({ chart }));

// chartOf is undefined for a panel that has only figures. Series holds each lane's points.
/** @param {Panel} panel @param {Lane[]} lanes @param {Point[][]} series */
export const chartOf = (panel, lanes, series) => ({ database, answers, latency, series: () => seriesOf(panel) })[panel.chart]?.(lanes, series);

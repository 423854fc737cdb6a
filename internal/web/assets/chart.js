// One panel of steps over time, on a canvas.
const ink = "#1a1a1a", muted = "#565656", grid = "#e3e3e3", alarm = "#c00000";

// roundUp gives an axis a top whose half is a round figure too.
/** @param {number} n */
export function roundUp(n) {
  const power = 10 ** Math.floor(Math.log10(Math.max(n, 1)));
  return power * [1, 2, 3, 4, 6, 8, 10].find((step) => step * power >= n);
}

// sized gives a canvas the pixels that it covers, and returns its context, cleared.
/** @param {HTMLCanvasElement} canvas */
export function sized(canvas) {
  const ratio = devicePixelRatio, width = Math.round(canvas.clientWidth * ratio), height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const c = canvas.getContext("2d");
  c.setTransform(ratio, 0, 0, ratio, 0, 0);
  c.clearRect(0, 0, width, height);
  return c;
}

// plotEdges are where time begins and ends on a canvas.
/** @param {HTMLCanvasElement} canvas */
export function plotEdges(canvas) {
  const em = parseFloat(getComputedStyle(canvas).fontSize);
  return { left: 3.4 * em, right: canvas.clientWidth - em, em };
}

// Label rows is how many lines above the plot hold the names of its marks. Timed gives it a time axis.
/** @param {HTMLCanvasElement} canvas */
export function draw(canvas, { points, from, to, top, floor = 0, ticks, areas = [], line, limit, marks = [], labelRows, labelled, timed }) {
  const c = sized(canvas), width = canvas.clientWidth, { left, right, em } = plotEdges(canvas);
  c.font = `${em}px ${getComputedStyle(canvas).fontFamily}`;
  const roof = (1.2 * labelRows + 0.5) * em, base = canvas.clientHeight - (timed ? 1.5 : 0.2) * em;
  const x = (at) => left + (right - left) * Math.min(1, Math.max(0, (at - from) / (to - from)));
  const share = floor ? (n) => Math.log(Math.max(n, floor) / floor) / Math.log(top / floor) : (n) => n / top;
  const y = (n) => base - (base - roof) * Math.min(1, share(n));
  const write = (text, atX, atY, color, align) => Object.assign(c, { fillStyle: color, textAlign: align, textBaseline: "middle" }).fillText(text, atX, atY);
  const box = (color, x0, y0, x1, y1) => Object.assign(c, { fillStyle: color }).fillRect(x0, y0, x1 - x0, y1 - y0);

  const visible = marks.filter((m) => Math.max(m.at, m.until) >= from && m.at <= to).sort((a, b) => a.at - b.at);
  for (const m of visible) if (m.until > m.at) box("#fbeaea", x(m.at), roof, x(m.until), base);
  for (const [value, label] of ticks) {
    box(value > floor ? grid : muted, left, y(value), right, y(value) + 1);
    const crowded = base - roof < 2.2 * ticks.length * em / 2;
    if (value === ticks.at(-1)[0] || !crowded && (timed || value > floor)) write(label, left - 6, y(value), muted, "right");
  }
  const step = [1, 2, 5, 10, 30, 60, 300, 900].find((s) => ((to - from) / s) * 3.2 * em < right - left) ?? 1800;
  for (let at = Math.ceil(from / step) * step; timed && at <= to; at += step) write(`${at}s`, x(at), base + 0.9 * em, muted, "center");

  const shown = points.filter((p) => p.at + p.width > from);
  // A figure that is not known leaves a gap.
  const trace = (value, closed) => {
    c.beginPath();
    shown.forEach((p, i) => {
      if (value(p) == null) return;
      const [x0, x1, level] = [x(p.at), x(p.at + p.width), y(value(p))];
      if (closed) return c.rect(x0, level, x1 - x0, base - level);
      c[i && value(shown[i - 1]) != null ? "lineTo" : "moveTo"](x0, level);
      c.lineTo(x1, level);
    });
  };
  for (const [value, color] of areas) {
    trace(value, true);
    Object.assign(c, { fillStyle: color }).fill();
  }
  for (const [value, color, dashes] of [[limit, muted, [7, 5]], [line, ink, []]]) {
    if (!value) continue;
    trace(value);
    Object.assign(c, { strokeStyle: color, lineWidth: 2 }).setLineDash(dashes);
    c.stroke();
  }

  // The latest label keeps its place. An earlier one takes the row with the most room, and moves aside if it must.
  const free = Array(Math.max(1, labelRows)).fill(width);
  for (const m of visible.reverse()) {
    const wide = c.measureText(m.label).width + em / 2, fits = free.findIndex((edge) => edge - wide >= x(m.at));
    const row = fits < 0 ? free.indexOf(Math.max(...free)) : fits, level = roof - (1.2 * row + 0.7) * em;
    if (m.at >= from) box(alarm, x(m.at) - 1, labelled && m.label ? level + em / 2 : roof, x(m.at) + 1, base);
    if (!labelled || !m.label) continue;
    free[row] = Math.min(x(m.at), free[row] - wide);
    if (free[row] >= 0) write(m.label, free[row], level, alarm, "left");
  }
}

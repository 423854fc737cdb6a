// One strategy's system, with its requests as dots. The boxes and words are elements, and the dots a canvas over them.
import { sized } from "./chart.js";
import { dotColors, outcomeColors, outcomeNames } from "./colors.js";
import { count, h, setText } from "./dom.js";
import { grid, scatter, seat } from "./seats.js";
import { t } from "./words.js";

const mostInstances = 8, mostConnections = 300, mostEnlarged = 5;
let frames = 0;

// A stay in the app or its backlog is in the box of its own instance.
const boxName = ({ trail, stay }, rows, place = stay.place) =>
  (place === "app" || place === "backlog" ? `${place}${rows > 1 ? Math.max(0, trail.request.instance) : 0}` : place);

/** @param {Reel} reel */
function diagram(reel) {
  const boxes = {}, counts = {};
  const box = (name) => (boxes[name] = h(".pen", { "data-pen": name }));
  const counted = (name, label) => h("span.note", null, (counts[name] = h("b", { "data-count": name })), " ", label);
  const rows = reel.instances > mostInstances ? 1 : reel.instances;
  const instance = (i) => h(".instance", null, reel.workers > 0 && box(`backlog${i}`), box(`app${i}`));
  const bin = ([outcome, name]) => {
    boxes[outcome] = h(".bin", null, (counts[outcome] = h("b", { "data-count": outcome })), " ", name);
    boxes[outcome].style.borderColor = outcomeColors[outcome];
    return boxes[outcome];
  };
  const versions = { redis: h("span.version"), database: h("span.version") };
  const parts = [
    h(".part.app", null, h("h3", null, t("App"), h("span.note", null, " × ", String(reel.instances))),
      h(".captions", null, reel.workers > 0 && counted("backlog", t("need a worker")), counted("app", reel.workers > 0 ? t("waiting") : t("waiting in the app"))),
      Array.from({ length: rows }, (_, i) => instance(i)), reel.workers > 0 && counted("busy", t("of {0} workers busy", count(reel.workers * reel.instances)))),
    h(".part.redis", null, h("h3", null, "Redis", versions.redis), h(".captions", null, counted("redis", t("waiting for a reply"))), box("redis")),
    h(".part.database", null, h("h3", null, t("Database"), versions.database),
      h(".captions", null, counted("queue", t("in the queue")), counted("connection", t("of {0} connections", count(reel.connections)))),
      h(".instance", null, box("queue"), box("connection"))),
    h(".bins", null, Object.entries(outcomeNames()).map(bin)),
  ];
  return { parts, boxes, counts, versions, rows };
}

/** @param {CanvasRenderingContext2D} c @param {Dot} dot @param {number} time */
function paintDot(c, { x, y, size, stay, trail }, time) {
  const radius = size * 0.42, abandoned = time > trail.request.ended && !(stay.place in outcomeColors) && stay.from < trail.last && trail.last > trail.request.ended + 2;
  c.beginPath();
  if (trail.request.write) c.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  else c.arc(x, y, radius, 0, 7);
  c.fillStyle = abandoned ? "#fff" : dotColors[stay.tone];
  c.fill();
  if (abandoned) Object.assign(c, { strokeStyle: dotColors.failed, lineWidth: 1.3 }).stroke();
  if (stay.locked) ring(c, x, y, radius + (size > 10 ? 3 : 0), "#000", size > 10 ? 2 : 1.2);
}

/** @param {CanvasRenderingContext2D} c @param {number} x @param {number} y @param {number} radius @param {string} color */
function ring(c, x, y, radius, color, lineWidth = 2) {
  c.beginPath();
  c.arc(x, y, radius, 0, 7);
  Object.assign(c, { strokeStyle: color, lineWidth }).stroke();
}

// stageView draws a reel. Onpick is told of a click on a request.
/** @param {Reel} reel @param {(request: Followed) => void} onpick */
export function stageView(reel, onpick) {
  const { parts, boxes, counts, versions, rows } = diagram(reel), canvas = h("canvas", { "aria-hidden": "true" });
  const element = h(".stage", null, parts, canvas);
  let drawn = [], frame = (frames += 1e9);

  canvas.onclick = ({ offsetX, offsetY }) => {
    const distance = (dot) => Math.hypot(dot.x - offsetX, dot.y - offsetY);
    const nearest = drawn.filter((dot) => distance(dot) < 12).sort((a, b) => distance(a) - distance(b))[0];
    if (nearest) onpick(nearest.trail.request);
  };

  function measure() {
    const origin = canvas.getBoundingClientRect();
    return Object.fromEntries(Object.entries(boxes).map(([name, box]) => {
      const { x, y, width, height } = box.getBoundingClientRect();
      return [name, { x: x - origin.x + 2, y: y - origin.y + 2, width: width - 4, height: height - 4 }];
    }));
  }

  // place gives each dot the spot that it is moving to.
  function place(c, dots, rects) {
    const groups = Map.groupBy(dots.filter((dot) => dot.stay.waits || dot.stay.place === "connection"), (dot) => boxName(dot, rows));
    const slots = Math.min(reel.connections, mostConnections), pool = grid(rects.connection, slots, 36);
    c.fillStyle = "#dfe3e8";
    for (let i = 0; i < slots; i++) c.fillRect(pool.at(i).x - pool.size / 2 + 1, pool.at(i).y - pool.size / 2 + 1, pool.size - 2, pool.size - 2);
    frame++;
    for (const [name, group] of groups) {
      if (!rects[name]) continue;
      const seats = seat(group.map((dot) => dot.stay), /^(queue|backlog)/.test(name), frame);
      const cells = name === "connection" ? pool : grid(rects[name], seats);
      for (const dot of group) Object.assign(dot, { size: Math.min(cells.size, 10), to: cells.at(name === "connection" ? dot.stay.seat % slots : dot.stay.seat) });
    }
    for (const dot of dots) {
      dot.to ??= scatter(rects[boxName(dot, rows)] ?? rects.app0, dot.trail.request);
      dot.size ??= 6;
      dot.stay.spot = dot.to;
    }
  }

  // move sends a dot by way of its instance, since Redis and the database never talk to each other.
  function move(dot, rects) {
    const { before, stay, to, trail } = dot, app = rects[boxName(dot, rows, "app")] ?? rects.app0;
    const from = before ? before.spot ?? scatter(rects[boxName(dot, rows, before.place)] ?? app, trail.request) : { x: 0, y: to.y };
    const sides = [before?.place, stay.place].map((name) => (name === "queue" ? "connection" : name));
    const direct = !before || sides[0] === sides[1] || sides.includes("app") || sides.includes("backlog");
    // A dot that cut across the database on its way to or from Redis would look like a query.
    const avoidsDatabase = sides[0] !== sides[1] && sides.includes("redis") && !sides.includes("connection");
    const via = avoidsDatabase ? { x: app.x + app.width * 0.3, y: rects.redis.y }
      : direct ? { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 } : { x: app.x + app.width * 0.3, y: app.y + app.height / 2 };
    const gone = dot.moved, left = 1 - gone;
    for (const axis of ["x", "y"]) dot[axis] = left * left * from[axis] + 2 * left * gone * via[axis] + gone * gone * to[axis];
  }

  function showCounts(time) {
    const exact = reel.dotsAt(time, 0), at = (name) => exact.filter((dot) => dot.stay.place === name).length;
    const holdsWorker = ({ trail, stay }) => !trail.aside && stay.place !== "backlog" && (reel.finishes || time < trail.request.ended);
    const busy = exact.filter(holdsWorker).length;
    for (const [name, shown] of Object.entries(counts)) {
      setText(shown, count(name in outcomeColors ? reel.endedBy(name, time) : name === "busy" ? busy : at(name)));
    }
  }

  function showVersions(row) {
    const cached = row?.cached === 0 ? t("row {0}: not cached", row.id) : row?.cached && t("row {0}: version {1}", row.id, row.cached);
    setText(versions.redis, cached || "");
    setText(versions.database, row?.stored ? t("row {0}: version {1}", row.id, row.stored) : "");
    versions.redis.classList.toggle("old", row?.cached > 0 && row.cached < row.stored);
  }

  // draw shows a moment. Followed holds the keys of the requests to mark, and row what is known of their row.
  function draw(time, hop, followed, row) {
    showCounts(time);
    showVersions(row);
    if (!canvas.clientWidth) return;
    const c = sized(canvas), rects = measure();
    drawn = reel.dotsAt(time, hop);
    place(c, drawn, rects);
    for (const dot of drawn) {
      move(dot, rects);
      c.globalAlpha = dot.moved < 1 && !dot.stay.waits ? 0.55 : 1;
      paintDot(c, dot, time);
    }
    c.globalAlpha = 1;
    const fewLocks = drawn.filter((dot) => dot.stay.locked).length <= mostEnlarged;
    for (const dot of drawn.filter((d) => fewLocks && d.stay.locked || followed.has(d.trail.request.key))) {
      paintDot(c, { ...dot, size: 11 }, time);
      if (followed.has(dot.trail.request.key)) ring(c, dot.x, dot.y, 11, dotColors.followed);
    }
  }
  return { element, draw };
}

export function stageKey() {
  const key = (look, color, label) => {
    const swatch = h(`i.dot.${look}`);
    swatch.style.background = color;
    return h("span.key", null, swatch, label);
  };
  return h("span", null, key("round", dotColors.read, t("read")), key("round", dotColors.hit, t("hit")), key("round", dotColors.miss, t("miss or Redis error")),
    key("square", dotColors.write, t("write")), key("locked", dotColors.miss, t("took a lock")), key("hollow", "#fff", t("its caller has left")));
}

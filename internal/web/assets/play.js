// Free play: a diagram of the system, with a button for each way to break it.
import { attempt, post } from "./api.js";
import { count, fill, h, percent, setText } from "./dom.js";
import { lanesView } from "./lanes.js";
import { liveRequests } from "./requests.js";
import { follow, going, refresh, session } from "./session.js";
import { sourceButton } from "./source.js";
import { tabsView } from "./tabs.js";
import { failure, stopButton } from "./watch.js";
import { t } from "./words.js";

const act = attempt(async (action) => { await post("act", action); await refresh(); });
const button = (label, action) => h("button.harm", { "data-action": [action.type, action.node].filter(Boolean).join(" "), onclick: () => act(action) }, label);

// lately is the mean of a figure over the last 300 ms.
/** @param {(point: Point) => number} value */
function lately(value) {
  const known = (session.series[0] ?? []).slice(-3).map(value).filter((n) => n != null);
  return known.length ? known.reduce((sum, n) => sum + n) / known.length : null;
}

/** @param {Board} board @param {Catalog} catalog */
function appBox(board, catalog) {
  const rate = h("output"), success = h("b.reading", { id: "success" });
  const slider = h("input", {
    type: "range", min: board.max_rate / 40, max: board.max_rate, step: board.max_rate / 40,
    oninput: () => setText(rate, count(+slider.value)), onchange: () => act({ type: "rate", rate: +slider.value }),
  });
  const does = (type) => catalog.layers.find((l) => l.type === type).does, explained = h("p.note.explained", null, t("Point at a switch to read what it does."));
  const explain = (type) => () => setText(explained, does(type));
  const switches = board.layers.map(({ type }) => h("input", { type: "checkbox", role: "switch", name: type, onfocus: explain(type), onchange: (e) => act({ type: "layer", layer: type, on: e.target.checked }) }));
  return {
    element: h("section.card.box", null, h(".bar", null, h("h2", null, t("App")), h(".instances", null, Array.from({ length: board.instances }, (_, i) => h("span.tag", null, `app-${i}`)))),
      h("p", null, success, " ", t("answered")),
      h("label.rate", null, h("span", null, rate, " ", t("requests a second")), slider),
      h(".switches", null, switches.map((input) => h("span", null, h("label", { onpointerenter: explain(input.name) }, input, input.name), sourceButton(input.name, "‹/›")))), explained),
    update(now) {
      const share = lately((p) => p.success);
      setText(success, percent(share));
      success.classList.toggle("bad", share != null && share < 0.99);
      if (document.activeElement !== slider) setText(rate, count((slider.value = now.rate)));
      now.layers.forEach((layer, i) => (switches[i].checked = layer.on));
    },
  };
}

/** @param {Board} board */
function redisBox(board) {
  const roles = { master: t("master"), replica: t("replica"), unlinked: t("replica, unlinked"), loading: t("loading"), silent: t("silent"), kill: t("killed"), pause: t("paused") };
  const hits = h("b.reading.neutral");
  const nodes = board.nodes.map(({ name }) => {
    const role = h("b.role"), keys = h("span.note");
    const buttons = [[t("Kill"), "kill"], [t("Pause"), "pause"]].map(([label, type]) => Object.assign(button(label, { type, node: name }), { ariaLabel: `${label} ${name}` }));
    return { role, keys, element: h(".node", { "data-node": name }, h("code", null, name), h("span", null, role, keys), buttons) };
  });
  return {
    element: h("section.card.box", null, h(".bar", null, h("h2", null, "Redis"), h("span.note", null, t("watched by three Sentinels"))),
      h("p", null, hits, " ", t("hits")), nodes.map((n) => n.element),
      h(".chips", null, button(t("Flush the cache"), { type: "flush" }), button(t("Expire the hot key"), { type: "expire" }), button(t("Add latency"), { type: "latency" }))),
    update(now) {
      setText(hits, percent(lately((p) => p.hits)));
      now.nodes.forEach((node, i) => {
        const state = (nodes[i].element.dataset.state = node.struck || node.role);
        setText(nodes[i].role, roles[state]);
        setText(nodes[i].keys, node.struck || node.role === "silent" ? "" : t("{0} keys", count(node.keys)));
      });
    },
  };
}

/** @param {Board} board */
function databaseBox(board) {
  const load = h("b.reading"), busy = h("span.note"), queue = h("span", { id: "queue" }), line = h("i");
  const slots = Array.from({ length: board.connections }, () => h("i"));
  return {
    element: h("section.card.box", null, h("h2", null, t("Database")), h("p", null, load, " ", t("of capacity wanted")),
      h(".slots", null, slots), busy, h(".queue", null, line), queue),
    update(now) {
      const share = lately((p) => p.demand / p.capacity);
      setText(load, percent(share));
      load.classList.toggle("bad", share > 1);
      slots.forEach((slot, i) => slot.classList.toggle("busy", i < now.running));
      setText(busy, t("{0} of {1} connections busy", now.running, now.connections));
      const unseen = now.layers.some((l) => l.on && l.type === "newest_first");
      setText(queue, unseen ? t("Requests now wait in newest_first's own queue, which is not counted here or in the demand") : t("{0} waiting for a connection", count(now.waiting)));
      queue.dataset.waiting = now.waiting;
      line.style.width = `${Math.min(100, (100 * now.waiting) / (now.max_rate * session.lanes[0].timeout_ms / 2000))}%`;
    },
  };
}

/** @param {Catalog} catalog @param {AbortSignal} signal */
export function playPage(catalog, signal) {
  const lanes = lanesView(signal, { labelRows: 3, fit: false }), replay = h("div"), diagram = h(".diagram"), status = h("p.note", { role: "status" }), error = h("pre.failure", { role: "alert" }), stop = stopButton();
  const start = h("button.primary", { id: "start", onclick: attempt(async () => { await post("play"); await refresh(); }) }, t("Start the traffic"));
  const intro = h("p.lead", null, t("Traffic runs until you stop it, against real Redis and a database that could serve a fifth of it. Flush the cache, watch the database drown, then find the switch that saves it."));
  lanes.element.classList.add("alone");
  const tabs = tabsView([["requests", t("Requests"), () => replay], ["charts", t("Charts"), () => lanes.element]]), views = h("div", null, tabs.list, tabs.panels);
  let boxes = [], builtFor, requests, replaced = new AbortController();

  follow(() => {
    const ours = session.id && !session.lesson, board = ours && session.board, playing = ours && going();
    const hadFocus = [start, stop].includes(document.activeElement);
    [start.hidden, stop.hidden, intro.hidden, views.hidden, diagram.hidden, diagram.inert] = [playing, !playing, Boolean(board), !board, !board, !playing];
    if (hadFocus) (playing ? stop : start).focus();
    setText(error, (ours && failure()) || "");
    setText(status, !ours ? "" : session.notice || (session.phase === "starting" ? t("Starting real Redis and a real database…") : ""));
    if (!board) return;
    if (builtFor !== session.id) {
      [builtFor, boxes] = [session.id, [appBox(board, catalog), redisBox(board), databaseBox(board)]];
      fill(diagram, boxes[0].element, h(".arrow", null, t("reads")), boxes[1].element, h(".arrow", null, t("misses")), boxes[2].element);
      replaced.abort();
      replaced = new AbortController();
      // @ts-ignore: TypeScript 4.8 does not know AbortSignal.any.
      requests = liveRequests(() => session.lanes[0].marks, AbortSignal.any([signal, replaced.signal]));
      fill(replay, requests.element);
    }
    requests.update(board.slices);
    for (const box of boxes) box.update(board);
    const to = Math.max(session.seconds, board.now);
    lanes.update({ lanes: session.lanes, series: session.series, from: to - session.seconds, to });
  }, signal);
  return [h(".bar", null, h("h1", null, t("Free play")), status, start, stop), intro, error, diagram, views];
}

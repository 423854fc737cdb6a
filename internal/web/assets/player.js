// The replay of sampled requests: its clock and controls, over one stage or two.
import { calm, count, fill, h, setText } from "./dom.js";
import { narrate, notable, rowHistory } from "./follow.js";
import { stageKey, stageView } from "./stage.js";
import { t } from "./words.js";

const speeds = [1, 4, 10, 50]; // times slower than life
const stride = 10; // ms, of a step when no request is followed
const framePeriod = 30, calmFramePeriod = 500;

// A side is a strategy's stage, with the story of the followed request under it.
/** @param {{reel: Reel, heading: Element, marks: () => Mark[], flaw?: string}} side @param {(request: Followed) => void} onpick */
function sideView({ reel, heading, marks, flaw }, onpick) {
  const stage = stageView(reel, onpick), story = h("ol.story", { tabIndex: 0, "aria-label": t("What happens to the followed request") }), happening = h("span.happening");
  let events = [], keys = new Set(), rowAt = (_time) => null;
  return {
    element: h(".side", null, h(".bar", null, heading, happening), h("p.flaw", null, flaw && t("Not to be trusted: {0}", flaw)), stage.element, story),
    times: () => events.map((event) => event.at),
    follow(key) {
      const request = reel.requests.find((r) => r.key === key);
      ({ events, keys } = request ? narrate(reel, request) : { events: [], keys: new Set() });
      rowAt = request ? rowHistory(reel, request.row) : () => null;
      fill(story, events.map((event) => h(event.other ? "li.other" : "li", null, h("time", null, `${Math.round(event.at - request.at)} ms`), " ", event.text)));
    },
    draw(time, hop) {
      stage.draw(time, hop, keys, rowAt(time));
      events.forEach((event, i) => story.children[i].classList.toggle("past", event.at <= time));
      const current = marks().filter((m) => m.label && 1000 * m.at <= time && time <= 1000 * Math.max(m.until, m.at + 1));
      setText(happening, current.at(-1)?.label ?? "");
    },
  };
}

/** @param {Reel[]} reels */
function shareNote(reels) {
  const every = [...new Set(reels.map((reel) => reel.every))];
  if (every.length > 1) return t("The two sides show 1 in {0} and 1 in {1} of their requests, so their counts cannot be compared.", ...every);
  if (every[0] === 1) return t("Every request is shown, from the record.");
  return t("1 request in {0} is shown, from the record, and the counts are of those.", count(every[0]));
}

// playerView plays between the times that span gives. A live one stays near the end, where new requests arrive.
/** @param {{span: () => number[], at: number, slowed: number, live?: {behind: number}, signal: AbortSignal}} options */
export function playerView({ span, at, slowed, live, signal }) {
  let time = at, playing = !calm.matches, sides = [], reels = [], lastFrame, dirty = true, starved = Boolean(live);
  const button = (id, label, onclick) => h("button", { id, onclick }, label);
  const toggle = button("pause", "", () => setPlaying(!playing));
  const speed = h("select", { id: "speed", "aria-label": t("Speed") },
    speeds.map((n) => h("option", { value: n, selected: n === slowed }, n === 1 ? t("real time") : t("{0}× slower", n))));
  const slider = h("input", { id: "moment", type: "range", step: 1, "aria-label": t("Time shown"), oninput: () => seek(+slider.value) });
  const choices = h("select", { id: "follow", "aria-label": t("Follow a request"), onchange: () => follow(choices.value, true) });
  const clock = h("output.clock", { "aria-live": "off" }), stages = h(".sides"), share = h("span", { id: "share" });
  const catchUp = live && button("live", t("Back to live"), () => { speed.value = 1; follow(""); seek(span()[1] - live.behind); setPlaying(true); });

  function setPlaying(wanted) {
    if (wanted && !live && time >= span()[1]) time = span()[0];
    playing = wanted;
    dirty = true;
    setText(toggle, playing ? t("Pause") : t("Play"));
  }
  function seek(to) {
    time = Math.min(Math.max(to, span()[0]), span()[1]);
    dirty = true;
  }
  function step(direction) {
    setPlaying(false);
    const ahead = sides.flatMap((side) => side.times()).filter((moment) => direction * (moment - time) > 0.01);
    seek(ahead.length ? direction * Math.min(...ahead.map((moment) => direction * moment)) : time + direction * stride);
  }
  function follow(key, rewind) {
    for (const side of sides) side.follow(key);
    if (choices.value !== key) choices.value = key;
    if (choices.selectedIndex < 0) choices.selectedIndex = 0;
    if (key && rewind) seek(parseFloat(key));
    dirty = true;
  }
  function offerChoices(strategies) {
    const options = ({ reel }) => notable(reel, live ? time : at).map(({ label, request }) => h("option", { value: request.key }, label));
    fill(choices, h("option", { value: "" }, t("Follow a request…")), strategies.map((s) => h("optgroup", { label: s.label }, options(s))));
  }

  function show(strategies) {
    reels = strategies.map((s) => s.reel);
    sides = strategies.map((s) => sideView(s, (request) => { setPlaying(false); follow(request.key); }));
    fill(stages, sides.map((side) => side.element));
    setText(share, shareNote(reels));
    offerChoices(strategies);
    if (live) choices.onfocus = () => offerChoices(strategies);
    dirty = true;
  }

  function frame(now) {
    if (signal.aborted) return;
    requestAnimationFrame(frame);
    const elapsed = now - (lastFrame ?? -Infinity);
    if (elapsed < (calm.matches && !dirty ? calmFramePeriod : framePeriod)) return;
    lastFrame = now;
    if (!stages.checkVisibility()) return;
    const [first, last] = span();
    // A live replay that has run out waits for a reserve, or it would stutter at every slice.
    starved = live && (time >= last || starved && last - Math.max(time, first) < live.behind);
    if (playing && !starved && time < last) seek(time + Math.min(elapsed, 2 * calmFramePeriod) / speed.value);
    if (playing && live && speed.value === "1" && !choices.value && last - time > 3 * live.behind) seek(last - live.behind);
    if (playing && !live && time >= last) setPlaying(false);
    Object.assign(slider, { min: first, max: last });
    if (!dirty) return;
    dirty = false;
    slider.value = time;
    setText(clock, `${(time / 1000).toFixed(3)} s`);
    const hop = playing && !calm.matches ? Math.min(25, 140 / speed.value) : 0;
    for (const side of sides) side.draw(time, hop);
  }

  addEventListener("resize", () => (dirty = true), { signal });
  setPlaying(playing);
  requestAnimationFrame(frame);
  const element = h("section.card.player", null,
    h(".bar", null, toggle, button("back", t("Step back"), () => step(-1)), button("step", t("Step"), () => step(1)), speed, slider, clock, choices, catchUp),
    stages, h("p.note", null, stageKey(), share, " ", t("Moves are slowed for the eye, but the counts are not. Background work and Redlock's calls are not shown.")));
  return { element, show };
}

// A lesson as it plays.
import { attempt, post } from "./api.js";
import { h, setText } from "./dom.js";
import { lanesView } from "./lanes.js";
import { follow, going, refresh, session } from "./session.js";
import { t } from "./words.js";

export const stopButton = () => h("button", { id: "stop", onclick: attempt(async () => { await post("stop"); await refresh(); }) }, t("Stop"));

// failure explains a session that could not go on.
export const failure = () => session.error && `${t("The run could not go on. Run cachelab doctor to see what this machine lacks; the recordings need no server.")}\n\n${session.error}`;

/** @param {Catalog} catalog @param {AbortSignal} signal */
export function watchPage(catalog, signal) {
  const lesson = catalog.lessons.find((l) => l.name === session.lesson), id = session.id;
  if (!lesson) return location.replace(id ? "#play" : "#");
  const lanes = lanesView(signal), status = h("p", { role: "status" }), error = h("pre.failure", { role: "alert" }), stop = stopButton();
  const scaled = h("p.note");
  const kept = h("a.button", null, t("See the trials that finished"));

  follow(() => {
    if (session.id !== id) return dispatchEvent(new HashChangeEvent("hashchange"));
    if (session.phase === "finished") return location.replace(`#run/${session.run}/${session.prediction}`);
    stop.hidden = !going();
    Object.assign(kept, { hidden: going() || !session.run, href: `#run/${session.run}` });
    setText(scaled, session.scaled || "");
    setText(error, failure() || "");
    setText(status, {
      starting: session.notice || t("Starting real Redis and a real database…"),
      running: t("Playing {0}, {1} of {2}. Every strategy gets the same requests.", session.lanes[session.playing].label, session.playing + 1, session.lanes.length),
      stopped: t("Stopped."),
    }[session.phase] ?? "");
    lanes.update({
      lanes: session.lanes, series: session.series, from: 0, to: session.seconds,
      statusOf: (i) => (session.lanes[i].name === session.prediction ? t("your prediction") : ""),
    });
  }, signal);
  return [h("code.kicker", null, lesson.name),
    h(".bar", null, h("h1", null, lesson.title), stop, kept, h("a.button", { href: `#lesson/${lesson.name}` }, t("Back to the lesson"))),
    lesson.question && h("p.question", null, lesson.question), status, error, scaled, lanes.element,
    h("p.note", null, t("These are the general charts. What the lesson is about, such as lost writes, is drawn when the run has ended."))];
}

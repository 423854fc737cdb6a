// A lesson before it is run: its story, the prediction, and the edits.
import { attempt, post } from "./api.js";
import { count, download, fill, h, prose } from "./dom.js";
import { refresh } from "./session.js";
import { sourceButton } from "./source.js";
import { t } from "./words.js";

// Edits outlast a run and a reload, so that the winner can be broken with one more.
const draftKey = (lesson) => `draft:${lesson.name}`;

/** @param {Lesson} lesson */
const unchanged = (lesson) => ({ settings: structuredClone(lesson.settings), strategies: lesson.strategies.map(({ label, how, ...s }) => ({ ...structuredClone(s), chosen: true })), prediction: "" });
const draftOf = (lesson) => JSON.parse(sessionStorage.getItem(draftKey(lesson))) ?? unchanged(lesson);

/** @param {Catalog} catalog @param {string} name */
export function lessonPage(catalog, name) {
  const lesson = catalog.lessons.find((l) => l.name === name);
  if (!lesson) throw new Error(t("There is no such lesson."));
  let draft = draftOf(lesson);
  const form = h("form"), length = h("span.note");
  const chosen = () => draft.strategies.filter((s) => s.chosen);
  // A label describes the layers that the lesson gave the strategy.
  function labelOf(strategy) {
    const written = lesson.strategies.find((s) => s.name === strategy.name);
    return JSON.stringify(written?.layers) === JSON.stringify(strategy.layers) ? written.label : "";
  }
  const prediction = () => (chosen().some((s) => s.name === draft.prediction) ? draft.prediction : "");
  const edited = () => JSON.stringify({ ...draft, prediction: "" }) !== JSON.stringify(unchanged(lesson));
  // A recording cannot judge a prediction that was made about other strategies or settings.
  const recordedPrediction = () => (edited() ? "" : prediction());
  // A strategy whose layers were edited is explained by those layers.
  function howOf(strategy) {
    if (labelOf(strategy)) return lesson.strategies.find((s) => s.name === strategy.name).how;
    return strategy.layers.map(({ type }) => catalog.layers.find((l) => l.type === type).does).join(" ") || t("plain cache-aside");
  }
  const asWritten = h("span.note", null, t("These figures are of the lesson before your changes."));
  let editing = edited();
  const edit = () => ({ lesson: name, settings: draft.settings, strategies: chosen().map(({ name, layers }) => ({ name, layers })), prediction: prediction() });

  function save() {
    sessionStorage.setItem(draftKey(lesson), JSON.stringify(draft));
    asWritten.hidden = !edited();
    length.textContent = t("About {0} s", Math.round(chosen().length * (lesson.seconds + 1) + 2));
  }
  // change draws the form again, and gives the keyboard its place back.
  function change(focus) {
    render();
    form.querySelector(`[data-focus="${focus}"]`)?.focus();
  }
  const bound = (object, field, properties) =>
    h("input", { value: object[field], spellcheck: false, autocomplete: "off", ...properties, oninput: (e) => { object[field] = e.target.value; save(); } });

  function layerChip(strategy, layer, row) {
    const parameters = layer.parameters && bound(layer, "parameters", { size: Math.min(78, layer.parameters.length + 1), "aria-label": t("Parameters of {0}", layer.type) });
    const remove = () => { strategy.layers.splice(strategy.layers.indexOf(layer), 1); change(`add-${row}`); };
    return h("span.chip", null, sourceButton(layer.type), parameters, h("button.remove", { type: "button", "aria-label": t("Remove {0}", layer.type), onclick: remove }, "×"));
  }

  function strategyRow(strategy, row) {
    const menu = h("select", { "data-focus": `add-${row}`, "aria-label": t("A layer to add to {0}", strategy.name) },
      h("option", { value: "" }, t("another layer")), catalog.layers.map((l) => h("option", { value: l.type, title: l.does }, l.type)));
    const add = () => {
      const { type, parameters } = catalog.layers.find((l) => l.type === menu.value) ?? {};
      if (type) strategy.layers.push({ type, parameters });
      change(`add-${row}`);
    };
    return h(strategy.chosen ? ".strategy" : ".strategy.off", null,
      h("label", null, h("input", { type: "checkbox", checked: strategy.chosen, "data-focus": `play-${row}`, onchange: () => { strategy.chosen = !strategy.chosen; change(`play-${row}`); } }),
        h("span.called", null, h("b", null, strategy.name), h("span.note", null, labelOf(strategy)))),
      h(".chips", null,
        strategy.control && h("span.tag", null, t("control, not ranked")),
        strategy.layers.length ? strategy.layers.map((l) => layerChip(strategy, l, row)) : h("span.note", null, sourceButton("cache_aside", t("plain cache-aside"))),
        strategy.changes.map((text) => h("code.change", { title: text }, text))),
      h(".adder", null, menu, h("button", { type: "button", onclick: add }, t("Add"))));
  }

  function addStrategy() {
    let name = "mine";
    for (let n = 2; draft.strategies.some((s) => s.name === name); n++) name = `mine${n}`;
    change(`add-${draft.strategies.push({ name, layers: [], changes: [], chosen: true }) - 1}`);
  }

  function render() {
    const guess = (s) => h("label.guess", null,
      h("input", { type: "radio", name: "prediction", value: s.name, disabled: s.control, checked: s.name === draft.prediction, onchange: () => { draft.prediction = s.name; save(); } }),
      h("b", null, labelOf(s) || s.name), s.control && h("span.tag", null, t("control, not ranked")), h("p", null, prose(howOf(s))));
    fill(form,
      h("fieldset.card", null, h("legend", null, t("Predict the winner")), h(".guesses", null, chosen().map(guess)),
        h("p.note", null, t("Correct data counts first, then the SLO, requests answered, fresh answers, and the lowest peak at the database."))),
      h(".bar.actions", null,
        h("button.primary", { id: "run" }, t("Run it")), length,
        lesson.recording && h("button", { id: "recording", type: "button", onclick: () => (location.hash = `replay/${lesson.recording}/${recordedPrediction()}`) }, t("Play a recording of the unchanged lesson")),
        h("button", { id: "download", type: "button", onclick: attempt(async () => download(`${name}.yaml`, (await post("scenario", edit())).text)) }, t("Download as YAML")),
        h("button", { type: "button", "data-focus": "reset", onclick: () => { sessionStorage.removeItem(draftKey(lesson)); draft = draftOf(lesson); change("reset"); } }, t("Undo my changes"))),
      h("details.card", { id: "edits", open: editing, ontoggle: (e) => (editing = e.target.open) }, h("summary", null, t("Change the settings and the strategies")),
        h(".settings", null, draft.settings.map((s, i) => h("label", null, h("span", null, lesson.settings[i].label), bound(s, "value", { name: s.path })))),
        draft.strategies.map(strategyRow),
        h(".bar", null, h("button", { type: "button", onclick: addStrategy }, t("Add a strategy of your own")), h("span.note", null, t("A layer's name opens its source.")))));
    save();
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(async () => {
      await post("lesson", edit());
      await refresh();
      location.hash = "watch";
    })();
  };
  render();
  return [h("code.kicker", null, name), h("h1", null, lesson.title), h("p.lead", null, prose(lesson.story)),
    h(".chips.facts", null, lesson.capacity > 0 && h("span", null, t("The database's capacity is {0} queries a second.", count(lesson.capacity))),
      h("span", null, lesson.slo || t("This lesson sets no SLO.")), asWritten),
    lesson.question && h("p.lead.question", null, lesson.question),
    catalog.scale && h("p.note", null, t("Runs are at {0} scale.", catalog.scale)), form];
}

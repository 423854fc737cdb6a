import { attempt, get } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./words.js";

// sourceButton opens the file that holds a layer.
/** @param {string} type */
export function sourceButton(type, label = type) {
  return h("button.link", { type: "button", "aria-label": t("Source of {0}", type), title: t("Source of {0}", type), onclick: attempt(() => show(type)) }, label);
}

/** @param {string} type */
async function show(type) {
  const { text } = await get(`layers/${type}`);
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("source"));
  fill(dialog,
    h(".bar", null, h("h2", { id: "source-title" }, `strategies/${type}.go`), h("button", { onclick: () => dialog.close() }, t("Close"))),
    h("pre", { tabIndex: 0 }, text.split("\n").map((line) => h(/^\s*\/\//.test(line) ? "span.comment" : "span", null, `${line}\n`))));
  dialog.showModal();
}

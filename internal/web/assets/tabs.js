import { fill, h } from "./dom.js";

// tabsView takes [name, label, build] for each tab. A tab is built when it is first opened.
/** @param {[string, string, () => unknown][]} tabs @param {(name: string) => void} [opened] */
export function tabsView(tabs, opened) {
  const panels = tabs.map(([name]) => h("div", { id: `panel-${name}`, role: "tabpanel", "aria-labelledby": `tab-${name}` }));
  const buttons = tabs.map(([name, label], i) => h("button", { id: `tab-${name}`, role: "tab", "aria-controls": `panel-${name}`, onclick: () => open(i) }, label));

  function open(chosen) {
    buttons.forEach((button, i) => {
      Object.assign(button, { ariaSelected: String(i === chosen), tabIndex: i === chosen ? 0 : -1 });
      panels[i].hidden = i !== chosen;
    });
    if (!panels[chosen].firstChild) fill(panels[chosen], tabs[chosen][2]());
    opened?.(tabs[chosen][0]);
  }
  const onkeydown = ({ key, target }) => {
    const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = (buttons.indexOf(target) + step) % tabs.length;
    open(next);
    buttons[next].focus();
  };
  open(0);
  return { list: h(".tabs", { role: "tablist", onkeydown }, buttons), panels };
}

// h makes an element. Children become text or nodes, and never markup.
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.startsWith("aria-") || name === "role" || name.startsWith("data-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// setText leaves an unchanged element alone, so that a screen reader does not repeat it.
/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} n */
export const count = (n) => (n == null ? "–" : Math.round(n).toLocaleString("en"));

// percent never rounds up to 100%.
/** @param {number} share */
export const percent = (share) => (share == null ? "–" : `${Math.floor(share * 100 + 1e-9)}%`);

/** @param {Table} table */
export function table({ title, note, header, rows, words }) {
  const cell = (tag) => (text, i) => h(i < words ? tag : `${tag}.figure`, null, text);
  return h("section.card", null,
    title && h("h2", null, title),
    h(".scroll", { tabIndex: 0 }, h("table", null,
      h("thead", null, h("tr", null, header.map(cell("th")))),
      h("tbody", null, rows.map((row) => h("tr", null, row.map(cell("td"))))))),
    note && h("p.note", null, note));
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const link = h("a", { href: URL.createObjectURL(new Blob([text], { type: "application/yaml" })), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

// prose sets the parts of a text that are between backticks as code.
/** @param {string} text */
export const prose = (text) => text.split("`").map((part, i) => (i % 2 ? h("code", null, part) : part));

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

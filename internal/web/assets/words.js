let words = {};

/** @param {string} language */
export async function speak(language) {
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  if (language !== "en") words = await (await fetch(`${language}.json`)).json();
}

// t translates one of the page's own texts, and fills its {0}, {1} and so on.
/** @param {string} english @param {...unknown} values */
export const t = (english, ...values) => (words[english] ?? english).replace(/\{(\d)\}/g, (_, i) => values[i]);

// The first screen: free play, and then a path through the lessons.
import { h } from "./dom.js";
import { t } from "./words.js";

/** @param {Lesson} lesson */
const lessonCard = (lesson) => h("a.card", { href: `#lesson/${lesson.name}` },
  h("code", null, lesson.name), h("span", null, lesson.title),
  lesson.aliases && h("span.note", null, t("Also called {0}", lesson.aliases.filter((name) => /^[a-z]/.test(name)).slice(0, 3).join(t(", ")))),
  lesson.recording && h("span.tag", null, t("has a recording")));

/** @param {Catalog} catalog */
export function homePage(catalog) {
  const lessonOf = (name) => catalog.lessons.find((lesson) => lesson.name === name);
  const start = (n, href, title, text) => h("a.card", { href }, h("h2", null, h("span.step", null, n), title), h("span", null, text));
  return [
    h("h1", null, t("Break a cache, and see what holds")),
    h(".cards.starts", null,
      start("1", "#play", t("Start with free play"), t("Flush a real cache under traffic, watch the requests pile up, and find the switch that saves the database. It takes about five minutes.")),
      start("2", `#lesson/${catalog.lessons[0].name}`, t("Then take the lessons in order"), t("Each lesson plays one failure on real Redis and PostgreSQL, once for each strategy. Predict the winner, then run it."))),
    catalog.themes.map((theme) => [h("h2.group", null, theme.title), h("p", null, theme.about), h(".cards", null, theme.lessons.map(lessonOf).map(lessonCard))]),
  ];
}

// The frame of the page, and its routes.
import { attempt, get } from "./api.js";
import { fill, h } from "./dom.js";
import { homePage } from "./home.js";
import { lessonPage } from "./lessons.js";
import { playPage } from "./play.js";
import { resultPage } from "./result.js";
import { comparePage, runList } from "./runs.js";
import { follow, going, keepFollowing, refresh, session } from "./session.js";
import { watchPage } from "./watch.js";
import { speak, t } from "./words.js";

/** @param {string} language */
function switchLanguage(language) {
  const url = new URL(location.href);
  url.searchParams.set("lang", language);
  location.replace(url);
}

await attempt(async () => {
  /** @type {Catalog} */
  const catalog = await get("catalog");
  // Where the system has no Chinese font, Chromium keeps empty boxes for text that it laid out before ours had come.
  await Promise.all([speak(catalog.language), refresh(), document.fonts.load("1em Hanzi", "中")]);

  const tabs = [["#", t("Lessons"), ["", "lesson", "watch"]], ["#play", t("Free play"), ["play"]], ["#runs", t("Earlier runs"), ["runs", "run", "replay", "compare"]]]
    .map(([href, label, routes]) => ({ link: h("a", { href }, label), routes }));
  const rejoin = h("a.rejoin", null, t("A run is going: watch it"));
  const [other, otherName] = catalog.language === "zh" ? ["en", "English"] : ["zh", "中文"];
  fill(document.getElementById("top"), h("a.brand", { href: "#" }, h("img", { src: "icon.svg", alt: "" }), "cachelab"), h("nav", null, tabs.map((tab) => tab.link)),
    rejoin, h("button", { lang: other, onclick: () => switchLanguage(other) }, otherName));
  const offerRejoin = () => {
    const place = session.lesson ? "#watch" : "#play";
    Object.assign(rejoin, { href: place, hidden: !going() || location.hash === place });
  };
  follow(offerRejoin);

  const page = document.getElementById("page");
  let leaving = new AbortController();
  const route = attempt(async () => {
    leaving.abort();
    const { signal } = (leaving = new AbortController());
    const [name, first, second] = location.hash.slice(1).split("/");
    for (const tab of tabs) tab.link.ariaCurrent = tab.routes.includes(name) ? "page" : null;
    offerRejoin();
    /** @type {[string, () => unknown][]} */
    const pages = [
      ["lesson", () => lessonPage(catalog, first)], ["watch", () => watchPage(catalog, signal)], ["play", () => playPage(catalog, signal)],
      ["run", () => resultPage(catalog, first, second, false, signal)], ["replay", () => resultPage(catalog, first, second, true, signal)],
      ["runs", runList], ["compare", () => comparePage(first, second, signal)],
    ];
    const content = await (new Map(pages).get(name) ?? (() => homePage(catalog)))();
    if (signal.aborted) return;
    fill(page, content).focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  addEventListener("hashchange", route);
  await route();
  keepFollowing();
})();

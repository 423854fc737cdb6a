import { t } from "./words.js";

const query = new URLSearchParams(location.search);

// The token leaves the address bar, where a projector would show it to the room.
if (query.has("token")) {
  localStorage.setItem("token", query.get("token"));
  query.delete("token");
  history.replaceState(null, "", `${location.pathname}${query.size ? "?" : ""}${query}${location.hash}`);
}

export const address = (path, parameters) => `api/${path}?${new URLSearchParams({ lang: query.get("lang") ?? "", ...parameters })}`;

/** @param {string} url @param {RequestInit} [options] */
async function call(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    throw new Error(t("The workbench does not answer. Is cachelab serve still running?"));
  }
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

export const get = (path, parameters) => call(address(path, parameters));

export const post = (path, body = {}) =>
  call(address(path), { method: "POST", headers: { "X-Cachelab-Token": localStorage.getItem("token") ?? "", "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** @param {string} text */
export function showProblem(text) {
  const problem = document.getElementById("problem");
  problem.hidden = !text;
  problem.textContent = text;
}

// attempt wraps a handler, so that whatever goes wrong is said on the page.
export const attempt = (work) => async (...args) => {
  showProblem("");
  try {
    await work(...args);
  } catch (error) {
    showProblem(error.message);
  }
};

import { t } from "./words.js";

const query = new URLSearchParams(location.search);

export const address = (path, parameters) => `api/${path}?${new URLSearchParams({ lang: query.get("lang") ?? "", ...parameters })}`;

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
  call(address(path), { method: "POST", headers: { "X-Cachelab-Token": query.get("token") ?? "", "Content-Type": "application/json" }, body: JSON.stringify(body) });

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

// What every part of the page uses.
export const byId = (id) => document.getElementById(id);

/** Makes an element. A child that is a string stays text, whoever wrote it. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const button = (label, onclick, properties) =>
  element("button", { type: "button", onclick, ...properties }, label);

export const quiet = (text, tag = "p") => element(tag, { className: "quiet" }, text);

export function urlOf(route, query = {}) {
  return `${route}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined))}`;
}

/** Gives the server's answer, or throws its reason for refusing. */
export async function ask(route, query, options) {
  const response = await fetch(urlOf(route, query), options);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const post = (route, query, body) => ask(route, query, { method: "POST", body });

export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

export function sizeOf(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

export const timeOf = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** On a narrow screen, one pane is shown at a time. */
export function showPane(name) {
  document.body.dataset.pane = name;
  for (const tab of document.querySelectorAll("nav button")) tab.ariaPressed = String(tab.value === name);
}

/** Adds a line above the message box, which stays until the next message. */
export function notify(text, className = "") {
  showPane("chat");
  return byId("notices").appendChild(element("li", { className }, text));
}

export const complain = (error) => notify(error.message, "problem");

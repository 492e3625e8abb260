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

export const OFFLINE = "The desk is not running. Start it again with npm start.";

/** Gives the server's answer, or throws its reason for refusing. `topic` is what must change for that to pass. */
export async function ask(route, query, options) {
  const [response, answer] = await fetch(urlOf(route, query), options)
    .then(async (response) => [response, await response.json()])
    .catch(() => Promise.reject(Object.assign(new Error(OFFLINE), { topic: "connection" })));
  if (!response.ok)
    throw Object.assign(new Error(answer.error), { topic: { 409: "turn", 413: "room" }[response.status] });
  return answer;
}

export const post = (route, query, body) => ask(route, query, { method: "POST", body });

export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

export function sizeOf(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

export const timeOf = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** A button that is `disabled` would lose the focus. */
export function setEnabled(control, isEnabled) {
  control.ariaDisabled = String(!isEnabled);
}

/** Makes a change to the page. If that removes or hides what had the focus, its successor by `id` or its pane gets it. */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const pane = focused.closest("#files, #chat, #preview");
  change();
  if (!pane || (document.activeElement !== document.body && document.activeElement.checkVisibility())) return;
  const shownPane = byId(document.body.dataset.pane);
  [byId(focused.id), pane, shownPane].find((next) => next?.checkVisibility())?.focus({ preventScroll: true });
}

/** On a narrow screen, one pane is shown at a time. */
export function showPane(name) {
  keepingFocus(() => {
    document.body.dataset.pane = name;
  });
  for (const tab of document.querySelectorAll("nav button")) tab.ariaPressed = String(tab.value === name);
  byId(`${name}-tab`).classList.remove("news");
}

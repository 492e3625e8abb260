// Draws the conversation from the server's events.
import { cardOf } from "./card.js";
import { send, setBusy } from "./composer.js";
import { button, byId, element } from "./page.js";

/** The lines that end a reply with answers to choose from. */
const CHOICES = /(?:\n→ .+)+\s*$/;
/** Of what a running script has printed, the end is shown. */
const MAX_PROGRESS_LENGTH = 2000;

const log = byId("log");
/** The tool calls that have no result yet, in the order in which they run. */
let steps = [];
/** The reply that is being streamed. */
let draft;

const add = (className, ...children) => log.appendChild(element("div", { className }, ...children));

/** Also ends a turn that the server never finished, because it was killed. */
export function endTurn(problem) {
  if (problem && log.ariaBusy === "true") add("ending", problem);
  for (const { view } of steps) view.dataset.status = "aborted";
  steps = [];
  draft = undefined;
  setBusy(false);
}

export const chat = {
  user({ text }) {
    endTurn("Interrupted.");
    for (const choices of log.querySelectorAll(".choices")) choices.remove();
    add("user", text);
    setBusy(true);
  },
  delta({ text }) {
    draft ??= add("agent");
    draft.append(text);
  },
  agent({ text }) {
    (draft ?? add("agent")).textContent = text.replace(CHOICES, "");
    const labels = CHOICES.exec(text)?.[0].trimEnd().split("\n→ ").slice(1);
    if (labels)
      add(
        "choices",
        labels.map((label) => button(label, () => send(label))),
      );
    draft = undefined;
  },
  call({ id, name, input }) {
    const subject = input?.path ?? input?.pattern ?? input?.from ?? "";
    const summary = element("summary", {}, element("strong", {}, name), element("span", {}, String(subject)));
    const shown = typeof input?.content === "string" ? input.content : JSON.stringify(input, null, 2);
    const details = element("details", {}, summary, element("pre", {}, shown));
    const progress = element("pre", { className: "progress" });
    const view = add("step", details, progress);
    view.dataset.status = "running";
    steps.push({ id, view, details, progress });
  },
  progress({ text }) {
    const progress = steps[0]?.progress;
    if (progress) progress.textContent = (progress.textContent + text).slice(-MAX_PROGRESS_LENGTH);
  },
  result({ id, status, text }) {
    const step = steps.find((candidate) => candidate.id === id);
    if (!step) return;
    steps = steps.filter((other) => other !== step);
    step.view.dataset.status = status;
    step.details.append(element("pre", {}, text));
    step.progress.remove();
  },
  presented: (file) => log.append(cardOf(file)),
  done: ({ problem }) => endTurn(problem),
};

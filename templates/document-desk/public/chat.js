// Draws the conversation from the server's events.
import { button, byId, element, quiet, sizeOf, timeOf } from "./page.js";
import { downloadLink, openFile } from "./preview.js";

/** Of what a running script has printed, the end is shown. */
const MAX_PROGRESS_LENGTH = 2000;

const log = byId("log");
/** The tool calls that have no result yet, in the order in which they run. */
let steps = [];
/** The reply that is being streamed. */
let draft;

const add = (className, ...children) => log.appendChild(element("div", { className }, ...children));

export function setBusy(isBusy) {
  byId("send").hidden = isBusy;
  byId("stop").hidden = !isBusy;
  log.ariaBusy = String(isBusy);
}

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
    add("user", text);
    setBusy(true);
  },
  delta({ text }) {
    draft ??= add("agent");
    draft.append(text);
  },
  agent({ text }) {
    (draft ?? add("agent")).textContent = text;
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
  presented(file) {
    add(
      "presented",
      element("h3", {}, file.name, quiet(` ${sizeOf(file.size)}`, "span")),
      element("p", {}, file.caption),
      findingsView(file),
      provenanceView(file.provenance),
      element(
        "footer",
        {},
        downloadLink(file, "primary"),
        button("Preview", () => openFile(file)),
      ),
    );
  },
  done: ({ problem }) => endTurn(problem),
};

function findingsView({ findings, accepted }) {
  if (findings.length === 0) return element("p", { className: "passed" }, "Checked, with no findings");
  const items = findings.map(({ where, message }) => element("li", {}, `${where}: ${message}`));
  const reason = accepted && element("p", {}, `The agent's reason for sending it: ${accepted}`);
  return element("div", { className: "findings" }, element("ul", {}, items), reason);
}

function provenanceView(provenance) {
  if (!provenance) return quiet("Not made by a script, so it has no record of its sources");
  const { script, at, args, inputs } = provenance;
  const sources = inputs.map(({ path }) => path).filter((path) => !path.startsWith("/scripts/"));
  const from = sources.length > 2 ? `${sources.length} files` : sources.join(" and ");
  const lines = inputs.map(({ path, sha256 }) => `${path}, SHA-256 ${sha256.slice(0, 12)}`);
  return element(
    "details",
    {},
    element("summary", { className: "quiet" }, `Made by ${script}`, from && ` from ${from}`),
    element("pre", {}, [timeOf(at), `Arguments: ${JSON.stringify(args)}`, ...lines].join("\n")),
  );
}

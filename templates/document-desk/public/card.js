// A deliverable in the conversation: what it is, what was checked, and what changed.
import { button, element, nameOf, quiet, sizeOf, timeOf } from "./page.js";
import { downloadLink, openFile } from "./preview.js";

/** A longer list of changes starts folded. */
const MAX_OPEN_CHANGES = 15;

const listOf = (lines) =>
  element(
    "ul",
    {},
    lines.map((line) => element("li", {}, line)),
  );

export function cardOf(file) {
  const { name, size, version, caption, changes = [] } = file;
  return element(
    "div",
    { className: "presented" },
    element("h3", {}, name, quiet(` ${sizeOf(size)}, version ${version}`, "span")),
    // The caption ends with the waivers, which are shown with their findings.
    element("p", {}, caption.split("\nLeft as it is (")[0]),
    findingsView(file),
    checksView(file),
    changes.map(changesView),
    provenanceView(file.provenance),
    element(
      "footer",
      {},
      downloadLink(file, "primary"),
      button("Preview", () => openFile(file)),
    ),
  );
}

function findingsView({ findings, waivers = [], accepted }) {
  if (findings.length === 0) return undefined;
  const lineOf = ({ where, message }) => {
    const waiver = waivers.find(({ finding }) => finding.where === where && finding.message === message);
    const reason = waiver?.reason ?? accepted;
    return [`${where}: ${message}`, reason && element("p", {}, `The agent left it, because: ${reason}`)];
  };
  return element("div", { className: "findings" }, listOf(findings.map(lineOf)));
}

function checksView({ findings, checked = [], unchecked = [] }) {
  const line = (heading, items) =>
    items.length > 0 && element("p", {}, element("strong", {}, heading), ` ${items.join("; ")}.`);
  const heading = findings.length === 0 ? "Checked, with no findings:" : "Checked:";
  return element("div", { className: "checks" }, line(heading, checked), line("Not checked:", unchecked));
}

function changesView({ from, lines, total }) {
  if (total === null) return quiet(`It could not be compared with ${nameOf(from)}.`);
  if (total === 0) return quiet(`No difference from ${nameOf(from)} was found in its text or figures.`);
  return element(
    "details",
    { className: "changes", open: total <= MAX_OPEN_CHANGES },
    element("summary", {}, `${total} ${total === 1 ? "change" : "changes"} from ${nameOf(from)}`),
    listOf(lines),
    total > lines.length && quiet(`and ${total - lines.length} more`),
  );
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

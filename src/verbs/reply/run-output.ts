import type { Run } from "../context.js";
import type { VerbCall } from "../verb.js";
import { type Budget, head, less, partOfBudget } from "./budget.js";
import { spilled, spillPath } from "./spill.js";

/** Indenting more JSON than this would hold up the host. */
const MAX_INDENTED_CHARACTERS = 1_000_000;

/** A run's result, stdout and stderr within a budget. The short ones are whole; the others share the rest, and spill. */
export async function runOutput(run: Run, call: VerbCall, budget: Budget): Promise<string[]> {
  const sections = [
    { label: "result: ", text: run.json ?? "", extension: "out" },
    { label: "stdout:\n", text: run.stdout.replace(/\n$/, ""), extension: "log" },
    { label: "stderr:\n", text: run.stderr.replace(/\n$/, ""), extension: "err" },
  ].filter(({ text }) => text !== "");
  const shown = new Map<object, string>();
  let left = budget;
  for (const section of sections.toSorted((a, b) => a.text.length - b.text.length)) {
    const { label, text, extension } = section;
    const room = less(partOfBudget(left, 1 / (sections.length - shown.size)), `\n${label}`);
    let body = text;
    if (head(text, room).length < text.length) {
      const saved = extension === "out" ? readable(text) : text;
      body = await spilled(call, { path: spillPath(run.id, extension), text, saved, budget: room });
    }
    shown.set(section, label + body);
    left = less(left, `\n${label}${body}`);
  }
  return sections.map((section) => shown.get(section) ?? "");
}

/** A result in lines, so that `read_file` and `grep` can get at its parts. */
function readable(json: string): string {
  if (json.length > MAX_INDENTED_CHARACTERS) return json;
  const value: unknown = JSON.parse(json);
  return typeof value === "string" ? value : JSON.stringify(value, null, 1);
}

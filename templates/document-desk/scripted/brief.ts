// The calls that a good model makes for a brief. They really run.
import { readFileSync } from "node:fs";
import type { ScriptedCall, ScriptedResult } from "foundry-workbench/testing";
import type { Args, Outcome } from "../scripts/summarise.js";

export const SCRIPT = "/scripts/summarise.ts";
/** A module must be in the tree before one that imports it. */
const MODULES = ["names", "options", "rows", "totals", "parts", "table", "amounts", "choose", "report", "notes"];
export type Calls<Result> = AsyncGenerator<ScriptedCall, Result, ScriptedResult>;

/** The script and the modules that it imports, by their paths in the tree. */
export function briefScripts(): Array<{ path: string; content: string }> {
  return [...MODULES.map((name) => `/scripts/lib/${name}.ts`), SCRIPT].map((path) => ({
    path,
    content: readFileSync(new URL(`..${path}`, import.meta.url), "utf8"),
  }));
}

/** Runs the script, and presents the brief if it made one. */
export async function* brief(args: Args): Calls<Outcome> {
  const run = yield { tool: "run_script", input: { path: SCRIPT, args } };
  if (run.status !== "success") return { text: whyItFailed(String(run.message)), choices: [] };
  const outcome: Outcome = JSON.parse(/^result: (.*)$/m.exec(run.data)?.[1] ?? "");
  if (!outcome.brief) return outcome;
  const file = { path: outcome.brief.output, caption: outcome.brief.caption };
  const first = yield { tool: "present", input: file };
  if (first.status === "success") return outcome;

  const reason = "A scripted model can't revise its script.";
  const ids = Array.from(String(first.message).matchAll(/ \[([\w-]+)]$/gm), ([, id]) => [id, reason]);
  const second = yield {
    tool: "present",
    input: { ...file, accept: ids.length > 0 ? Object.fromEntries(ids) : reason },
  };
  return second.status === "success"
    ? {
        ...outcome,
        text: `${outcome.text}\nThe checks found something wrong. Read what before you send this brief on.`,
      }
    : { text: `I wrote ${file.path}, but it did not pass its checks, so I have not handed it over.`, choices: [] };
}

function whyItFailed(message: string): string {
  return /maxVfsBytes/.test(message)
    ? "There is no room for the brief. Delete some files, and ask again."
    : "I could not make the brief. The run_script step above says why. A smaller or plainer table may work.";
}

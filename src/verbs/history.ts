import * as z from "zod/mini";
import { notFound } from "../support/errors.js";
import { formatBytes } from "../support/sizes.js";
import { clip, plural } from "../support/wording.js";
import type { Gateway } from "../workspace/gateway.js";
import { provenanceOf } from "../workspace/provenance.js";
import { findRun, type RunRecord, recentRuns } from "../workspace/run-log.js";
import { StalenessCheck } from "../workspace/staleness.js";
import type { UndoStep } from "../workspace/undo-log.js";
import { paged, someOf } from "./reply/budget.js";
import { staleFinding } from "./reply/deliverables.js";
import { defineVerb, pathInput, wholeNumber } from "./verb.js";

const SHOWN_CHARACTERS = 160;
const SHOWN_INPUTS = 8;

export const historyVerb = defineVerb({
  name: "history",
  description: "List recent runs, or with a path that file's versions and how it was made.",
  input: z.strictObject({ path: z.optional(pathInput), limit: z.optional(wholeNumber(1, 100)) }),
  mutates: false,
  async run({ path, limit = 20 }, { gateway, budget }) {
    if (path !== undefined)
      return paged(await versions(gateway, path, limit), budget, (left) => `${left} older versions`);
    const runs = await recentRuns(gateway.tree, limit);
    return paged(runs.map(runLine), budget, (left) => `${left} older runs are in /.env/history.jsonl`) || "no runs yet";
  },
});

export function runLine({ id, ts, script, args, ok, durationMs, resultPreview, error, changed }: RunRecord): string {
  const outcome = ok ? `ok ${resultPreview ?? ""}` : `failed: ${error?.split("\n", 1)[0]}`;
  const cost = `${durationMs}ms${changed > 0 ? `, changed ${plural(changed, "file")}` : ""}`;
  return `${id} ${ts} ${script} ${clip(JSON.stringify(args), SHOWN_CHARACTERS)} (${cost}) ${clip(outcome.trim(), SHOWN_CHARACTERS)}`;
}

async function versions(gateway: Gateway, path: string, limit: number): Promise<string[]> {
  const [stat, log] = await Promise.all([gateway.view.lookup(path), gateway.undoLog([path])]);
  if (stat?.kind === "dir") throw new Error(`${path} is a directory. Name a file, or leave out path to list the runs.`);
  const [earlier, undone] = [log.versions(path), log.stack(path, "redo")];
  if (gateway.tree.access(path) === "none" || (!stat && earlier.length + undone.length === 0)) throw notFound(path);
  return [
    `${path}: ${stat ? formatBytes(stat.size) : "no file"} now; ${log.stack(path, "undo").length} to undo, ${undone.length} to redo`,
    ...(await origin(gateway, path)),
    ...(await Promise.all(
      earlier
        .reverse()
        .slice(0, limit)
        .map((step) => stepLine(gateway, step)),
    )),
  ];
}

async function stepLine({ tree, conversation }: Gateway, step: UndoStep): Promise<string> {
  const { ts, op, run, content } = step;
  const whose = conversation.owns(step) ? "" : ", in another conversation";
  const by = op === "run" && run !== undefined && (await findRun(tree, run)) ? run : op;
  return `${new Date(ts).toISOString()} ${by}${whose}; before it: ${content ? formatBytes(content.size) : "no file"}`;
}

async function origin(gateway: Gateway, path: string): Promise<string[]> {
  const made = await provenanceOf(gateway.tree, path);
  if (!made) return [];
  const finding = await staleFinding(new StalenessCheck(gateway), path);
  return [
    `made by ${made.runId}: ${made.script} ${clip(JSON.stringify(made.args), SHOWN_CHARACTERS)}`,
    `from ${someOf(
      made.inputs.map((input) => `${input.path} (sha256 ${input.sha256.slice(0, 12)})`),
      SHOWN_INPUTS,
    )}`,
    ...(finding ? [`${finding.message} ${finding.fix}`] : []),
  ];
}

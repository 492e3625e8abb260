import * as z from "zod/mini";
import { isScriptPath } from "../scripts/kinds.js";
import { messageOf, notFound } from "../support/errors.js";
import { plural } from "../support/wording.js";
import { isUnder } from "../vfs/paths.js";
import type { Json } from "../vfs/types.js";
import { fileAt } from "../workspace/overlay.js";
import type { Run } from "./context.js";
import { cut, less, paged, partOfBudget, someOf } from "./reply/budget.js";
import { findingLine, findingsFor } from "./reply/deliverables.js";
import { runOutput } from "./reply/run-output.js";
import { withSourceLine } from "./reply/source-line.js";
import { defineVerb, pathInput, type VerbCall, VerbFailure, wholeNumber } from "./verb.js";

/** Checking takes time, and `present` checks each file anyway. */
const MAX_FILES_CHECKED = 10;

export const runScriptVerb = defineVerb({
  name: "run_script",
  description:
    "Run a script's default export with args. Returns its result and output, and checks what it wrote to /out.",
  input: z.strictObject({
    path: pathInput,
    args: z.optional(z.record(z.string(), z.unknown())),
    timeout_ms: z.optional(wholeNumber(1)),
  }),
  usage: "Save code with write_file first, and put the script's own inputs inside args.",
  mutates: true,
  async run({ path, args = {}, timeout_ms: timeoutMs }, call) {
    if (!(await call.gateway.view.lookup(path))) throw notFound(path);
    if (!isScriptPath(path))
      throw new Error(
        `${path} is not a script: only JavaScript and TypeScript run here. Give a .js or .ts file as path, and its inputs in args.`,
      );
    const script = await fileAt(call.gateway.view, path);
    const code = `${new TextDecoder().decode(await script?.content.bytes())}\n(${JSON.stringify(args)})`;
    // Whatever goes wrong there, the check itself meets and reports.
    void call.withAdapters(call.signal, (scope) => call.figures.readAhead(scope, code)).catch(() => {});
    const run = await call.run({ path, args: args as Json, timeoutMs, signal: call.signal });
    if (!run.ok) {
      const note = `\nThe run failed after ${run.durationMs}ms${whatIsKept(run)}.`;
      const error = await withSourceLine(call.gateway.view, run);
      const message = cut(error, less(partOfBudget(call.budget, 0.5), note)) + note;
      throw new VerbFailure(message, (await runOutput(run, call, less(call.budget, `${message}\n`))).join("\n"));
    }
    call.figures.notePrinted(run.id, `${run.json ?? ""}\n${run.stdout}`, run.conceal(code));
    const headline = `ok (${run.durationMs}ms)`;
    const trailer = run.changed.length > 0 ? [await changesOf(run, call)] : [];
    const output = await runOutput(run, call, less(call.budget, [headline, ...trailer].join("\n")));
    if (output.length + trailer.length === 0) return `${headline}\nIt returned, printed and changed nothing.`;
    return [headline, ...output, ...trailer].join("\n");
  },
});

function whatIsKept({ changed }: Run): string {
  // A write-through mount that failed part-way has said for itself what landed.
  if (changed.some((path) => !isUnder(path, "/tmp"))) return "";
  return `, so only its writes to /tmp are kept${changed.length > 0 ? `: ${someOf(changed, 3)}` : ""}`;
}

async function changesOf(run: Run, call: VerbCall): Promise<string> {
  const lines = [`changed by ${run.id}: ${someOf(run.changed)}`];
  const outputs = run.changed.filter((path) => isUnder(path, "/out"));
  for (const path of outputs.slice(0, MAX_FILES_CHECKED)) {
    try {
      const file = await fileAt(call.gateway.view, path);
      const findings = file ? await findingsFor(call, path, file.content) : [];
      if (findings.length > 0)
        lines.push(`${path} has ${plural(findings.length, "finding")}:`, ...findings.map(findingLine));
    } catch (error) {
      lines.push(`${path} could not be checked: ${messageOf(error)}`);
    }
  }
  if (outputs.length > MAX_FILES_CHECKED)
    lines.push(`Only the first ${MAX_FILES_CHECKED} files in /out were checked: describe checks any other.`);
  return paged(lines, partOfBudget(call.budget, 0.4), (left) => `${left} more lines; describe gives a file's findings`);
}

import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { messageOf } from "../../../../src/support/errors.js";
import { clear, fill, set } from "./cells.js";
import { FIGURE_OPERATIONS } from "./figures.js";
import { LINE_OPERATIONS } from "./lines.js";
import { LOOK_OPERATIONS } from "./looks.js";
import { name } from "./names.js";
import { link, note } from "./notes.js";
import type { WorkbookJob, WorkbookOperation } from "./operation.js";
import { print } from "./print.js";
import { conditionalFormat, validation } from "./rules.js";
import { SHEET_OPERATIONS } from "./sheets.js";
import { filter, table } from "./tables.js";

const OPERATIONS: Readonly<Record<string, WorkbookOperation>> = {
  set,
  fill,
  clear,
  ...LINE_OPERATIONS,
  ...SHEET_OPERATIONS,
  ...LOOK_OPERATIONS,
  filter,
  table,
  name,
  conditionalFormat,
  validation,
  note,
  link,
  ...FIGURE_OPERATIONS,
  print,
};
/** The lines of a result. */
const MAX_CHANGES = 40;

/** Checks every operation, then does them in order. Gives a line on each. An error names the operation by its index. */
export async function applyOperations(job: WorkbookJob, operations: readonly unknown[]): Promise<string[]> {
  const steps = operations.map((given, index) => {
    const [label, names] = [`operations[${index}]`, Object.keys(OPERATIONS)];
    const op = (given as { op?: unknown } | null)?.op;
    if (typeof op === "string" && names.includes(op))
      return { label: `${label} (${op})`, run: (OPERATIONS[op] as WorkbookOperation).prepare(label, given) };
    throw new TypeError(
      `${label}.op is ${shown(op)}.${didYouMean(`${op}`, names)} The operations: ${names.join(", ")}.`,
    );
  });
  const changes: string[] = [];
  for (const { label, run } of steps) {
    try {
      changes.push([await run(job), ...new Set(job.book.effects.splice(0))].join("; "));
    } catch (cause) {
      throw new Error(`${label}: ${messageOf(cause)} Nothing was written.`, { cause });
    }
  }
  return changes.length > MAX_CHANGES
    ? [...changes.slice(0, MAX_CHANGES), `and ${changes.length - MAX_CHANGES} more`]
    : changes;
}

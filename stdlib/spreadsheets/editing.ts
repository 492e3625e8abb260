import { posix } from "node:path";
import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { cornerOf, keyOf, parseArea } from "../formats/workbook/address.js";
import { openWorkbook } from "../formats/workbook/open.js";
import type { Workbook } from "../formats/workbook/workbook.js";
import { Calculator } from "../formats/xlsx/edit/calculating.js";
import type { ChartedArea } from "../formats/xlsx/edit/chart-caches.js";
import { finish } from "../formats/xlsx/edit/finish.js";
import { MAX_COLUMN_WIDTH, setWidth } from "../formats/xlsx/edit/fit-columns.js";
import { enterCells } from "../formats/xlsx/edit/grow-tables.js";
import type { SheetEditor } from "../formats/xlsx/edit/sheet-editor.js";
import { WorkbookEditor } from "../formats/xlsx/edit/workbook-editor.js";
import type { CellWrite } from "../formats/xlsx/edit/write-cells.js";
import { applyOperations } from "../formats/xlsx/operations/apply.js";
import { createEntries } from "../formats/xlsx/operations/cells.js";
import { locate, type WorkbookJob } from "../formats/xlsx/operations/operation.js";
import { XlsxWorkbook } from "../formats/xlsx/xlsx-workbook.js";
import type { EditedWorkbook } from "./api.js";
import type { WorkbookCall } from "./call.js";

/** The work on a workbook that will be written at `output`. */
export function jobFor(opened: Workbook, { inputs }: WorkbookCall, output = opened.path): WorkbookJob {
  const { path, format } = opened;
  if (!(opened instanceof XlsxWorkbook)) {
    const advice = "Read its rows, change them, and write a new file with write(path, rows).";
    throw new Error(`${path} is ${format}, and only xlsx and xlsm can be changed in place. ${advice}`);
  }
  // Excel refuses a file whose name and content disagree about macros.
  const own = /^\.(xls[xm]|xlt[xm])$/i.exec(posix.extname(path))?.[0] ?? `.${format}`;
  const allowed = [own.toLowerCase(), `.${format}`];
  if (output !== path && !allowed.includes(posix.extname(output).toLowerCase())) {
    throw new RangeError(
      `the copy is the same kind of file as ${path}, so its name must end in ${own}, got ${output}.`,
    );
  }
  const book = new WorkbookEditor(opened.file);
  return { book, calculator: new Calculator(book), inputs };
}

export async function saved({ book, calculator }: WorkbookJob, path: string): Promise<Outcome<string>> {
  const { bytes, warnings } = await finish(book, calculator, path);
  return written(path, bytes, warnings);
}

export async function edit(call: WorkbookCall): Promise<Outcome<EditedWorkbook>> {
  const example =
    'edit("/inbox/q3.xlsx", [{ op: "insertRows", sheet: "Costs", at: 11, rows: [["Rent", 950]] }], { output: "/out/q3.xlsx" })';
  const { path, operations, options } = checkArguments(example, call.args, {
    path: pathArgument,
    operations: z.array(z.unknown()),
    options: optionsOf({ output: z.optional(pathArgument) }),
  });
  const job = jobFor(await openWorkbook(path, call), call, options.output);
  const changes = await applyOperations(job, operations);
  const { result, writes = [], warnings = [] } = await saved(job, options.output ?? path);
  return {
    result: { path: result, changes, warnings: warnings.map((warning) => warning.replace(`${result}: `, "")) },
    writes,
    warnings,
  };
}

/** `Sheet1!C5`, or `C5` in a workbook of one sheet. */
function locateOne(book: WorkbookEditor, address: string, wanted: "cell" | "column"): ChartedArea {
  const split = address.lastIndexOf("!");
  const area = parseArea(address.slice(split + 1).trim());
  const isRightShape = area && area.left === area.right && (area.top === area.bottom) === (wanted === "cell");
  if (isRightShape && (split !== -1 || book.tabs.length === 1)) return locate(book, { at: address });
  const example = `${book.names[0]}!${wanted === "cell" ? "C5" : "C"}`;
  throw new RangeError(`${shown(address)} does not name one ${wanted} and its sheet. Write it like ${shown(example)}.`);
}

export async function update(call: WorkbookCall): Promise<Outcome<string>> {
  const example = 'update("/inbox/q3.xlsx", { "Sheet1!C5": 12 }, { output: "/out/q3.xlsx" })';
  const widths = z.optional(z.record(z.string(), z.number().check(z.gt(0), z.maximum(MAX_COLUMN_WIDTH))));
  const { path, cells, options } = checkArguments(example, call.args, {
    path: pathArgument,
    cells: z.record(z.string(), z.unknown()),
    options: optionsOf({ output: z.optional(pathArgument), widths }),
  });
  const job = jobFor(await openWorkbook(path, call), call, options.output);
  const { book } = job;
  const bySheet = new Map<SheetEditor, { writes: CellWrite[]; entryFor: ReturnType<typeof createEntries> }>();
  for (const [address, input] of Object.entries(cells)) {
    const { sheet, area } = locateOne(book, address, "cell");
    if (input === undefined) throw new TypeError(`${address} would be undefined. To empty a cell, give null.`);
    const own = bySheet.get(sheet) ?? { writes: [], entryFor: createEntries(book, sheet) };
    own.writes.push([cornerOf(area), own.entryFor(cornerOf(area), input)]);
    bySheet.set(sheet, own);
  }
  for (const [sheet, { writes }] of bySheet)
    enterCells(
      book,
      sheet,
      writes.sort(([a], [b]) => keyOf(a) - keyOf(b)),
    );
  for (const [address, width] of Object.entries(options.widths ?? {})) {
    const { sheet, area } = locateOne(book, address, "column");
    setWidth(sheet, area, width);
  }
  return saved(job, options.output ?? path);
}

export async function recalculate(call: WorkbookCall): Promise<Outcome<string>> {
  const { input, output = input } = checkArguments('recalculate("/out/model.xlsx")', call.args, {
    input: pathArgument,
    output: z.optional(pathArgument),
  });
  const job = jobFor(await openWorkbook(input, call), call, output);
  await job.calculator.update(true);
  return saved(job, output);
}

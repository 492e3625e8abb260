import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { csvText } from "../formats/csv/csv-text.js";
import { calculate } from "../formats/formulas/calculate.js";
import { calculationWarnings } from "../formats/formulas/report.js";
import { type DraftOptions, draftOf, type SheetDraft, setFormats } from "../formats/workbook/draft.js";
import { workbookOf } from "../formats/workbook/workbook.js";
import { blankWorkbook } from "../formats/xlsx/create.js";
import { addDrafts } from "../formats/xlsx/edit/add-drafts.js";
import { Calculator } from "../formats/xlsx/edit/calculating.js";
import { finish } from "../formats/xlsx/edit/finish.js";
import { applyOperations } from "../formats/xlsx/operations/apply.js";
import type { WorkbookCall } from "./call.js";
import { rowsArgument, writeOptions } from "./options.js";

export interface SaveOptions extends DraftOptions {
  operations?: unknown[] | undefined;
}

/** The delimiter that a name asks for, or undefined for a workbook. */
function delimiterFor(path: string): string | undefined {
  if (/\.(csv|txt)$/i.test(path)) return ",";
  if (/\.tsv$/i.test(path)) return "\t";
  if (/\.xlsx$/i.test(path)) return undefined;
  throw new RangeError(
    `can't write ${path}: the name must end in .xlsx, .csv or .tsv. Use ${shown(path.replace(/(\.\w*)?$/, ".xlsx"))}.`,
  );
}

async function saveText(
  path: string,
  drafts: SheetDraft[],
  delimiter: string,
  { operations }: SaveOptions,
): Promise<Outcome<string>> {
  if (drafts.length > 1) throw new RangeError(`${path} can hold only one sheet. Name it .xlsx.`);
  if (operations?.length) throw new RangeError(`${path} is text, so it takes no operations. Name it .xlsx.`);
  const calculation = await calculate(workbookOf(path, "xlsx", drafts), []);
  const own = drafts.flatMap(({ warning }) => (warning ? `${path}: ${warning}` : []));
  return written(path, Buffer.from(csvText(drafts[0]?.rows ?? [], { delimiter })), [
    ...calculationWarnings(path, calculation),
    ...own,
  ]);
}

/** Writes a new file of the kind that its name asks for. */
export async function saveDrafts(
  path: string,
  drafts: SheetDraft[],
  options: SaveOptions,
  { inputs }: WorkbookCall,
): Promise<Outcome<string>> {
  const delimiter = delimiterFor(path);
  setFormats(drafts, options.formats);
  if (delimiter) return saveText(path, drafts, options.delimiter ?? delimiter, options);
  const book = blankWorkbook(path);
  const calculator = new Calculator(book);
  await addDrafts(book, calculator, drafts);
  await applyOperations({ book, calculator, inputs }, options.operations ?? []);
  const { bytes, warnings } = await finish(book, calculator, path);
  return written(path, bytes, warnings);
}

export function writeRows(
  path: string,
  rows: readonly unknown[],
  options: SaveOptions,
  call: WorkbookCall,
): Promise<Outcome<string>> {
  return saveDrafts(path, [draftOf(options.sheet ?? "Sheet1", rows, options)], options, call);
}

export function write(call: WorkbookCall): Promise<Outcome<string>> {
  const { path, rows, options } = checkArguments(
    'write("/out/totals.xlsx", [{ Region: "North", Total: 12 }])',
    call.args,
    {
      path: pathArgument,
      rows: rowsArgument,
      options: optionsOf(writeOptions),
    },
  );
  return writeRows(path, rows, options, call);
}

export function writeSheets(call: WorkbookCall): Promise<Outcome<string>> {
  const named = z.record(z.string(), rowsArgument);
  const { path, sheets, options } = checkArguments(
    'writeSheets("/out/q3.xlsx", { Totals: rows, Data: rows })',
    call.args,
    {
      path: pathArgument,
      sheets: named.check(z.refine((given) => Object.keys(given).length > 0, "an object with at least one sheet")),
      options: optionsOf(writeOptions),
    },
  );
  return saveDrafts(
    path,
    Object.entries(sheets).map(([name, rows]) => draftOf(name, rows, options)),
    options,
    call,
  );
}

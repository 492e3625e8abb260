import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { csvText } from "../formats/csv/csv-text.js";
import { calculate } from "../formats/formulas/calculate.js";
import { calculationWarnings } from "../formats/formulas/report.js";
import {
  checkColumns,
  checkSheetNames,
  type Draft,
  type DraftOptions,
  draftFrom,
  entriesOf,
} from "../formats/workbook/draft.js";
import { textFormulaWarnings } from "../formats/workbook/entries.js";
import { workbookOf } from "../formats/workbook/workbook.js";
import { createWorkbook } from "../formats/xlsx/create.js";
import type { Call } from "./call.js";
import { rowsArgument, writeOptions } from "./options.js";

type Content = ReturnType<typeof entriesOf>;

/** The delimiter that a name asks for, or undefined for a workbook. */
function delimiterFor(path: string): string | undefined {
  if (/\.(csv|txt)$/i.test(path)) return ",";
  if (/\.tsv$/i.test(path)) return "\t";
  if (/\.xlsx$/i.test(path)) return undefined;
  throw new RangeError(
    `can't write ${path}: the name must end in .xlsx, .csv or .tsv. Use ${shown(path.replace(/(\.\w*)?$/, ".xlsx"))}.`,
  );
}

export function draftOf(name: string, { entries, names, hasHeader }: Content, { formats = {} }: DraftOptions): Draft {
  const columnFormats = names.map((header) => (Object.hasOwn(formats, header) ? formats[header] : undefined));
  return { ...draftFrom(name, entries, hasHeader), columnFormats };
}

export async function save(
  path: string,
  sheets: Map<string, Content>,
  options: DraftOptions,
): Promise<Outcome<string>> {
  const delimiter = delimiterFor(path);
  if (delimiter && sheets.size > 1) throw new RangeError(`${path} can hold only one sheet. Name it .xlsx.`);
  checkSheetNames([...sheets.keys()]);
  const contents = [...sheets.values()];
  const headers = contents.flatMap(({ names }) => names);
  if (headers.length > 0) checkColumns("formats has", Object.keys(options.formats ?? {}), headers);
  const drafts = Array.from(sheets, ([name, content]) => draftOf(name, content, options));
  const calculation = await calculate(workbookOf(path, "xlsx", drafts), []);
  const bytes = delimiter
    ? Buffer.from(csvText(drafts[0]?.rows ?? [], { delimiter: options.delimiter ?? delimiter }))
    : createWorkbook(path, drafts, calculation.failed.length > 0);
  const entries = contents.flatMap((content) => content.entries);
  const warnings = [...calculationWarnings(path, calculation), ...textFormulaWarnings(path, entries)];
  return written(path, bytes, warnings);
}

export function writeRows(path: string, rows: readonly unknown[], options: DraftOptions): Promise<Outcome<string>> {
  const { sheet = "Sheet1" } = options;
  return save(path, new Map([[sheet, entriesOf(sheet, rows, options)]]), options);
}

export function write({ args }: Call): Promise<Outcome<string>> {
  const { path, rows, options } = checkArguments('write("/out/totals.xlsx", [{ Region: "North", Total: 12 }])', args, {
    path: pathArgument,
    rows: rowsArgument,
    options: optionsOf(writeOptions),
  });
  return writeRows(path, rows, options);
}

export function writeSheets({ args }: Call): Promise<Outcome<string>> {
  const named = z.record(z.string(), rowsArgument);
  const { path, sheets, options } = checkArguments('writeSheets("/out/q3.xlsx", { Totals: rows, Data: rows })', args, {
    path: pathArgument,
    sheets: named.check(z.refine((given) => Object.keys(given).length > 0, "an object with at least one sheet")),
    options: optionsOf(writeOptions),
  });
  return save(
    path,
    new Map(Object.entries(sheets).map(([name, rows]) => [name, entriesOf(name, rows, options)])),
    options,
  );
}

import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { csvText } from "../formats/csv/csv-text.js";
import { calculate } from "../formats/formulas/calculate.js";
import { calculationWarnings } from "../formats/formulas/report.js";
import { analyse, type TableOptions } from "../formats/table/analyse.js";
import { findHeader } from "../formats/table/header.js";
import { cellsOf } from "../formats/table/table.js";
import {
  checkColumns,
  checkSheetNames,
  type Draft,
  type DraftOptions,
  draftFrom,
  entriesOf,
} from "../formats/workbook/draft.js";
import { type Entry, textFormulaWarnings } from "../formats/workbook/entries.js";
import { isBlank, type Value } from "../formats/workbook/values.js";
import { type Sheet, workbookOf } from "../formats/workbook/workbook.js";
import { createWorkbook } from "../formats/xlsx/create.js";
import type { Call } from "./call.js";
import { readOptions, rowsArgument, sourceOptions, writeOptions } from "./options.js";
import { warningsOf } from "./reading.js";
import { openSheets } from "./source.js";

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

async function save(path: string, sheets: Map<string, Content>, options: DraftOptions): Promise<Outcome<string>> {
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

/** The table of a file, to be written in another format. A table with no header gets none. */
async function tableIn(
  path: string,
  call: Call,
  options: TableOptions & Parameters<typeof openSheets>[2],
): Promise<{ headers: string[]; rows: Value[][]; hasHeader: boolean; warnings: string[] }> {
  const { book, sheets } = await openSheets(path, call, options);
  const sheet = sheets[0] as Sheet;
  const headerRow = options.headerRow ?? (findHeader(sheet).looksLikeData ? 0 : undefined);
  const { table, findings } = analyse(book, sheet, { ...options, headerRow });
  const above = sheet.rows.slice(0, Math.max(table.headerRow, 0));
  const leftOut = `${path}: row ${table.headerRow + 1} was taken as the header, and the text above it left out. Give { headerRow: 0 } to keep every row.`;
  const hasTitle = above.some((cells) => cells?.some((value) => !isBlank(value)));
  const warnings = [...(hasTitle && options.headerRow === undefined ? [leftOut] : []), ...warningsOf(path, findings)];
  const rows = table.rows.map((_, index) => cellsOf(table, index));
  return { headers: table.headers, rows, hasHeader: table.headerRow >= 0, warnings };
}

export async function toCsv(call: Call): Promise<Outcome<string>> {
  const { input, output, options } = checkArguments('toCsv("/inbox/q3.xlsx", "/tmp/q3.csv", { sheet: 1 })', call.args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf(readOptions),
  });
  const { delimiter = /\.tsv$/i.test(output) ? "\t" : ",", offset, limit = Number.POSITIVE_INFINITY } = options;
  const { headers, rows, hasHeader, warnings } = await tableIn(input, call, { ...options, delimiter: undefined });
  const text = csvText([...(hasHeader ? [headers] : []), ...rows.slice(offset, offset + limit)], { delimiter });
  return written(output, Buffer.from(text), warnings);
}

export async function fromCsv(call: Call): Promise<Outcome<string>> {
  const { input, output, options } = checkArguments('fromCsv("/inbox/sales.csv", "/out/sales.xlsx")', call.args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf({ ...writeOptions, ...sourceOptions, clean: readOptions.clean, drop: readOptions.drop }),
  });
  const { sheet = "Sheet1", noHeader } = options;
  const table = await tableIn(input, call, { ...options, sheet: undefined });
  const names = options.headers ?? table.headers;
  const picks = table.hasHeader && names.every((name) => table.headers.includes(name));
  if (!picks && names.length !== table.headers.length) checkColumns("headers has", names, table.headers);
  const order = picks ? names.map((name) => table.headers.indexOf(name)) : [...names.keys()];
  const hasHeader = !noHeader && (table.hasHeader || options.headers !== undefined);
  const rows = [...(hasHeader ? [names] : []), ...table.rows.map((cells) => order.map((at) => cells[at]))];
  const entries = rows.map((cells) => cells.map((value): Entry => ({ value })));
  const outcome = await save(output, new Map([[sheet, { entries, names, hasHeader }]]), {
    ...options,
    delimiter: undefined,
  });
  return { ...outcome, warnings: table.warnings };
}

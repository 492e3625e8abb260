import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import type { Outcome } from "../calls/engine-call.js";
import { analyse, type TableOptions } from "../formats/table/analyse.js";
import { findHeader } from "../formats/table/header.js";
import { profileColumn, shortened } from "../formats/table/profile.js";
import { cellsOf } from "../formats/table/table.js";
import { addressOf } from "../formats/workbook/address.js";
import { openWorkbook } from "../formats/workbook/open.js";
import { isBlank, toCell, type Value } from "../formats/workbook/values.js";
import { checkSize, type Sheet, type Workbook } from "../formats/workbook/workbook.js";
import type { Cell, Records, Summary, TableFinding } from "./api.js";
import type { Call } from "./call.js";
import { gridOptions, type Parsed, readOptions, sourceOptions } from "./options.js";
import { openSheets } from "./source.js";

const SAMPLE_ROWS = 3;
const WARNINGS_SHOWN = 6;
/** Items encoded at a time, so that no string holds a whole large table. */
const BATCH_ITEMS = 1000;

export function warningsOf(path: string, findings: readonly TableFinding[]): string[] {
  const more = findings.length - WARNINGS_SHOWN;
  const lines = findings.slice(0, WARNINGS_SHOWN).map(({ message }) => `${path}: ${message}`);
  return more > 0 ? [...lines, `${path}: and ${more} more. describe(path) lists them.`] : lines;
}

/** For the script to parse, so that the host's thread never does. */
function jsonArray(count: number, itemAt: (index: number) => unknown): Uint8Array {
  const pieces = [Buffer.from("[")];
  for (let from = 0; from < count; from += BATCH_ITEMS) {
    const batch: unknown[] = [];
    for (let index = from; index < Math.min(from + BATCH_ITEMS, count); index++) batch.push(itemAt(index));
    pieces.push(Buffer.from((from === 0 ? "" : ",") + JSON.stringify(batch).slice(1, -1)));
  }
  return Buffer.concat([...pieces, Buffer.from("]")]);
}

function pageSize(total: number, { offset, limit = total }: Parsed<typeof gridOptions>): number {
  return Math.max(0, Math.min(limit, total - offset));
}

export async function read(call: Call): Promise<Outcome<unknown>> {
  const { path, options } = checkArguments('read("/inbox/q3.xlsx", { sheet: "Sales", clean: true })', call.args, {
    path: pathArgument,
    options: optionsOf(readOptions),
  });
  if (options.raw && options.clean) throw new TypeError("give raw or clean, not both.");
  const { book, sheets } = await openSheets(path, call, options);
  const sheet = sheets[0] as Sheet;
  const { table, findings, changes } = analyse(book, sheet, options);
  const formulas = Array.from(options.formulas ? sheet.formulas.values() : [], (each) => [addressOf(each), each.text]);
  const about: Omit<Records, "rows"> = {
    sheet: sheet.name,
    headerRow: table.headerRow + 1,
    headers: table.headers,
    totalRows: table.rows.length,
    ...((findings.length > 0 || options.clean) && { findings }),
    ...((options.clean || options.drop) && { changes }),
    ...(options.formulas && { formulas: Object.fromEntries(formulas) }),
  };
  const count = pageSize(table.rows.length, options);
  const columns = table.columns.map((values, at) => [
    table.headers[at],
    jsonArray(count, (index) => toCell(values[options.offset + index])),
  ]);
  const result = { $json: Buffer.from(JSON.stringify(about)), $columns: { rows: columns } };
  const mayBeCover =
    options.sheet === undefined && book.names.length > 1 && (table.headers.length < 2 || table.rows.length === 0);
  const cover = `${path}: the sheet ${shown(sheet.name)} may be only a cover. To read another, give { sheet }: ${shown(book.names)}.`;
  return {
    result,
    warnings: options.offset === 0 ? [...(mayBeCover ? [cover] : []), ...warningsOf(path, findings)] : [],
  };
}

/** A sheet's whole grid, with the text of a CSV given its types. `warnings` name what stayed ambiguous. */
function gridOf(
  book: Workbook,
  sheet: Sheet,
  options: TableOptions,
): { height: number; rowAt(index: number): Value[]; warnings: string[] } {
  let { rows } = sheet;
  let ambiguous: TableFinding[] = [];
  if (book.untyped && !options.raw) {
    const headerRow = options.headerRow ?? (findHeader(sheet).looksLikeData ? 0 : undefined);
    const { table, findings } = analyse(book, sheet, { ...options, headerRow });
    rows = rows.map((cells) => cells?.map((value) => (value === "" ? null : value)));
    table.rows.forEach((row, index) => {
      rows[row] = [...new Array(table.left), ...cellsOf(table, index)];
    });
    ambiguous = findings.filter(({ kind }) => kind.startsWith("ambiguous"));
  }
  const extent = (cells: Sheet["rows"][number]): number => (cells?.findLastIndex((value) => !isBlank(value)) ?? -1) + 1;
  const height = rows.findLastIndex((cells) => extent(cells) > 0) + 1;
  const width = rows.reduce((widest, cells) => Math.max(widest, extent(cells)), 0);
  checkSize(book.path, height * width);
  const rowAt = (index: number): Value[] => Array.from({ length: width }, (_, at) => rows[index]?.[at] ?? null);
  return { height, rowAt, warnings: warningsOf(book.path, ambiguous) };
}

export async function readRows(call: Call): Promise<Outcome<unknown>> {
  const { path, options } = checkArguments('readRows("/inbox/q3.xlsx", { sheet: 1, limit: 20 })', call.args, {
    path: pathArgument,
    options: optionsOf(gridOptions),
  });
  const { book, sheets } = await openSheets(path, call, options);
  const { height, rowAt, warnings } = gridOf(book, sheets[0] as Sheet, options);
  const $json = jsonArray(pageSize(height, options), (index) => rowAt(options.offset + index).map(toCell));
  return { result: { $json }, warnings };
}

export async function sheets(call: Call): Promise<Outcome<unknown>> {
  const { path } = checkArguments('sheets("/inbox/q3.xlsx")', call.args, { path: pathArgument });
  return { result: (await openWorkbook(path, call)).names };
}

function summarise(book: Workbook, sheet: Sheet, options: TableOptions): Summary["sheets"][number] {
  const { table, findings, data } = analyse(book, sheet, { ...options, thorough: true });
  const { headers } = table;
  const brief = (cell: Cell): Cell => (typeof cell === "string" ? shortened(cell) : cell);
  const sample = table.rows.slice(0, SAMPLE_ROWS).map((_, index) => cellsOf(table, index).map(toCell).map(brief));
  return {
    name: sheet.name,
    rows: table.rows.length,
    columns: headers.length,
    headerRow: table.headerRow + 1,
    headers,
    findings,
    profile: data().map((values, at) => profileColumn(headers[at] as string, values)),
    sample: sample.map((cells) => Object.fromEntries(cells.map((cell, at) => [headers[at], cell]))),
  };
}

export async function describe(call: Call): Promise<Outcome<unknown>> {
  const { path, options } = checkArguments('describe("/inbox/q3.xlsx")', call.args, {
    path: pathArgument,
    options: optionsOf(sourceOptions),
  });
  const { book, sheets } = await openSheets(path, call, { ...options, all: true });
  const summaries = sheets.map((sheet) => summarise(book, sheet, options));
  const result: Summary = { path, format: book.format, bytes: call.bytes.length, sheets: summaries };
  return { result };
}

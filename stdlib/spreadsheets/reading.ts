import { checkArguments, optionsOf, pathArgument } from "../../src/support/arguments.js";
import type { Outcome } from "../calls/engine-call.js";
import { analyseTable, type TableOptions } from "../formats/table/analyse.js";
import { mainTable } from "../formats/table/layout.js";
import { sourceOptions } from "../formats/table/options.js";
import { clipSample, profileColumn } from "../formats/table/profile.js";
import { isAmbiguity, openTable, warningsOf } from "../formats/table/records.js";
import { rowValues, type Table } from "../formats/table/table.js";
import { addressOf, areaText } from "../formats/workbook/address.js";
import { openTables } from "../formats/workbook/open.js";
import { openSheets } from "../formats/workbook/open-sheets.js";
import { isBlank, toCell, type Value } from "../formats/workbook/values.js";
import { checkSize, findSheet, type Sheet, type Workbook } from "../formats/workbook/workbook.js";
import { XlsxWorkbook } from "../formats/xlsx/xlsx-workbook.js";
import type { Cell, Records, Summary, TableFinding } from "./api.js";
import type { WorkbookCall } from "./call.js";
import { gridOptions, type Parsed, readOptions } from "./options.js";
import { jsonArray, packedColumn } from "./packing.js";

const SAMPLE_ROWS = 3;
/** The finding about other tables has their whole count. */
const TABLES_LISTED = 50;

function pageSize(total: number, { offset, limit = total }: Parsed<typeof gridOptions>): number {
  return Math.max(0, Math.min(limit, total - offset));
}

function recordOf(table: Table, index: number): Record<string, Cell> {
  return Object.fromEntries(rowValues(table, index).map((value, at) => [table.headers[at], toCell(value)]));
}

export async function read(call: WorkbookCall): Promise<Outcome<unknown>> {
  const { path, options } = checkArguments('read("/inbox/q3.xlsx", { sheet: "Sales" })', call.args, {
    path: pathArgument,
    options: optionsOf(readOptions),
  });
  const { sheet, analysis, warnings } = await openTable(path, call, options);
  const { layout, table, whole, setAside, findings, changes } = analysis;
  const formulas = Array.from(options.formulas ? sheet.formulas.values() : [], (each) => [addressOf(each), each.text]);
  const about: Omit<Records, "rows"> = {
    sheet: sheet.name,
    range: areaText(layout.area),
    headerRow: table.headerRow + 1,
    headers: table.headers,
    totalRows: table.rows.length,
    setAside: setAside.map(([index, kind], before) => {
      return { kind, row: Number(whole.rows[index]) + 1, at: index - before, cells: recordOf(whole, index) };
    }),
    ...(layout.captions.length > 0 && { captions: layout.captions }),
    findings,
    changes,
    ...(options.formulas && { formulas: Object.fromEntries(formulas) }),
    ...sheet.attachments?.(),
  };
  const count = pageSize(table.rows.length, options);
  const columns = table.columns.map((values, at) => [
    table.headers[at],
    ...packedColumn(values.slice(options.offset, options.offset + count)),
  ]);
  const result = { $json: Buffer.from(JSON.stringify(about)), $columns: { rows: columns } };
  return { result, warnings: options.offset === 0 ? warnings : [] };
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
    const headerRow = options.headerRow ?? mainTable(sheet).headerRow + 1;
    const typing = { ...options, headerRow, range: `1:${rows.length || 1}`, clean: false };
    const { whole, columns, findings } = analyseTable(book, { ...sheet, merges: [] }, typing);
    rows = rows.map((cells) => cells?.map((value) => (value === "" ? null : value)));
    columns.forEach(({ plain }, at) => {
      for (const [index, row] of whole.rows.entries())
        (rows[row] as Value[])[Number(whole.indexes[at])] = plain[index] ?? null;
    });
    ambiguous = findings.filter(isAmbiguity);
  }
  const extent = (cells: Sheet["rows"][number]): number => (cells?.findLastIndex((value) => !isBlank(value)) ?? -1) + 1;
  const height = rows.findLastIndex((cells) => extent(cells) > 0) + 1;
  const width = rows.reduce((widest, cells) => Math.max(widest, extent(cells)), 0);
  checkSize(book.path, height * width);
  const rowAt = (index: number): Value[] => Array.from({ length: width }, (_, at) => rows[index]?.[at] ?? null);
  return { height, rowAt, warnings: warningsOf(book.path, ambiguous) };
}

export async function readRows(call: WorkbookCall): Promise<Outcome<unknown>> {
  const { path, options } = checkArguments('readRows("/inbox/q3.xlsx", { sheet: 1, limit: 20 })', call.args, {
    path: pathArgument,
    options: optionsOf(gridOptions),
  });
  const { book, sheets } = await openSheets(path, call, options, (opened) => [findSheet(opened, options.sheet)]);
  const { height, rowAt, warnings } = gridOf(book, sheets[0] as Sheet, options);
  const $json = jsonArray(pageSize(height, options), (index) => rowAt(options.offset + index).map(toCell));
  return { result: { $json }, warnings };
}

export async function sheets(call: WorkbookCall): Promise<Outcome<unknown>> {
  const { path, options } = checkArguments('sheets("/inbox/q3.xlsx")', call.args, {
    path: pathArgument,
    options: optionsOf(sourceOptions),
  });
  return { result: (await openTables(path, call, options)).names };
}

function summarise(book: Workbook, sheet: Sheet, options: TableOptions): Summary["sheets"][number] {
  const { table, all, findings, changes } = analyseTable(book, sheet, options);
  const { headers } = table;
  const first = {
    ...table,
    columns: table.columns.map((values) => values.slice(0, SAMPLE_ROWS).map((value) => clipSample(value))),
  };
  const tables = (all.length > 1 ? all.slice(0, TABLES_LISTED) : []).map((layout, at) => {
    const own = analyseTable(book, sheet, {
      ...options,
      headerRow: layout.headerRow + 1,
      range: areaText(layout.area),
    }).table;
    return {
      table: at + 1,
      range: areaText(layout.area),
      captions: layout.captions,
      headers: own.headers,
      rows: own.rows.length,
    };
  });
  return {
    name: sheet.name,
    rows: table.rows.length,
    columns: headers.length,
    headerRow: table.headerRow + 1,
    headers,
    ...(tables.length > 0 && { tables }),
    findings: [...findings, ...changes.filter(({ kind }) => kind !== "extra-spaces")],
    profile: table.columns.map((values, at) => profileColumn(headers[at] as string, values)),
    sample: table.rows.slice(0, SAMPLE_ROWS).map((_, index) => recordOf(first, index)),
  };
}

export async function describe(call: WorkbookCall): Promise<Outcome<unknown>> {
  const { path, options } = checkArguments('describe("/inbox/q3.xlsx")', call.args, {
    path: pathArgument,
    options: optionsOf(sourceOptions),
  });
  const { book, sheets } = await openSheets(path, call, options, ({ names }) => [...names.keys()]);
  const summaries = sheets.map((sheet) => summarise(book, sheet, options));
  const contents =
    book instanceof XlsxWorkbook && (await import("../formats/xlsx/contents.js")).briefContents(book.file);
  const result: Summary = { path, format: book.format, bytes: call.bytes.length, sheets: summaries, ...contents };
  return { result };
}

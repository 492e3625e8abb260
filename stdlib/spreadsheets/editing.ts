import { posix } from "node:path";
import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import { decodeText } from "../../src/support/text.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { csvText } from "../formats/csv/csv-text.js";
import { OfficePackage } from "../formats/opc/office-package.js";
import { Package } from "../formats/opc/package.js";
import { analyse } from "../formats/table/analyse.js";
import { type Layout, mainTable } from "../formats/table/layout.js";
import { type Area, columnName, parseArea, unquoteSheet } from "../formats/workbook/address.js";
import {
  checkColumns,
  checkSheetNames,
  type DraftOptions,
  entriesOf,
  inOrder,
  keysOf,
} from "../formats/workbook/draft.js";
import { type Entry, entryAt, textFormulaWarnings } from "../formats/workbook/entries.js";
import { openWorkbook } from "../formats/workbook/open.js";
import { findSheet, type Workbook } from "../formats/workbook/workbook.js";
import { PackageEdit } from "../formats/xlsx/package-edit.js";
import { Revision } from "../formats/xlsx/revision.js";
import { sheetXml } from "../formats/xlsx/sheet-xml.js";
import { XlsxWorkbook } from "../formats/xlsx/xlsx-workbook.js";
import type { Call } from "./call.js";
import { rowsArgument, writeOptions } from "./options.js";
import { draftOf, writeRows } from "./writing.js";

/** Excel's limit. */
const MAX_WIDTH = 255;

function editable(book: Workbook, output = book.path): XlsxWorkbook {
  if (!(book instanceof XlsxWorkbook)) {
    const advice = "Read its rows, change them, and write a new file with write(path, rows).";
    throw new Error(`${book.path} is ${book.format}, and only xlsx and xlsm can be changed in place. ${advice}`);
  }
  // Excel refuses a file whose name and content disagree about macros.
  const own = /^\.(xls[xm]|xlt[xm])$/i.exec(posix.extname(book.path))?.[0] ?? `.${book.format}`;
  if (output === book.path || output.toLowerCase().endsWith(own.toLowerCase())) return book;
  throw new RangeError(
    `the copy is the same kind of file as ${book.path}, so its name must end in ${own}, got ${output}.`,
  );
}

/** `Sheet1!C5`, or `C5` in a workbook of one sheet. */
function locate(book: Workbook, address: string, wanted: "cell" | "column"): { index: number; area: Area } {
  const split = address.lastIndexOf("!");
  const area = parseArea(address.slice(split + 1).trim());
  const isRightShape = area && area.left === area.right && (area.top === area.bottom) === (wanted === "cell");
  if (!isRightShape || (split === -1 && book.names.length > 1)) {
    const example = `${book.names[0]}!${wanted === "cell" ? "C5" : "C"}`;
    throw new RangeError(
      `${shown(address)} does not name one ${wanted} and its sheet. Write it like ${shown(example)}.`,
    );
  }
  return { index: split === -1 ? 0 : findSheet(book, unquoteSheet(address.slice(0, split))), area };
}

async function saved(
  revision: Revision,
  path: string,
  entries: Entry[][],
  everything = false,
): Promise<Outcome<string>> {
  const { bytes, warnings } = await revision.save(path, everything);
  return written(path, bytes, [...warnings, ...textFormulaWarnings(path, entries)]);
}

export async function update(call: Call): Promise<Outcome<string>> {
  const example = 'update("/inbox/q3.xlsx", { "Sheet1!C5": 12 }, { output: "/out/q3.xlsx" })';
  const widths = z.optional(z.record(z.string(), z.number().check(z.gt(0), z.maximum(MAX_WIDTH))));
  const { path, cells, options } = checkArguments(example, call.args, {
    path: pathArgument,
    cells: z.record(z.string(), z.unknown()),
    options: optionsOf({ output: z.optional(pathArgument), widths }),
  });
  const book = editable(await openWorkbook(path, call), options.output);
  const revision = new Revision(book);
  const entries = Object.entries(cells).map(([address, input]) => {
    const { index, area } = locate(book, address, "cell");
    if (input === undefined) throw new TypeError(`${address} would be undefined. To empty a cell, give null.`);
    const position = { row: area.top, column: area.left };
    const entry = entryAt(book.names[index] as string, position, input);
    revision.set(index, position, entry);
    return entry;
  });
  for (const [address, width] of Object.entries(options.widths ?? {})) {
    const { index, area } = locate(book, address, "column");
    revision.setWidth(index, area.left, width);
  }
  return saved(revision, options.output ?? path, [entries]);
}

export async function recalculate(call: Call): Promise<Outcome<string>> {
  const { input, output = input } = checkArguments('recalculate("/out/model.xlsx")', call.args, {
    input: pathArgument,
    output: z.optional(pathArgument),
  });
  return saved(new Revision(editable(await openWorkbook(input, call), output)), output, [], true);
}

/** The new rows in the order of the table's columns, and the row of the sheet where they start. */
function fitted(
  book: Workbook,
  index: number,
  rows: unknown[],
  options: DraftOptions,
): { table: Layout; top: number; entries: Entry[][] } {
  const sheet = book.sheet(index);
  const table = mainTable(sheet);
  const { left, right } = table.area;
  const names = new Map(table.columns.map(({ index, name }) => [index, name]));
  const headers = Array.from({ length: right - left + 1 }, (_, at) => names.get(left + at) ?? columnName(left + at));
  if (table.columns.length === 0) return { table, top: 0, entries: entriesOf(sheet.name, rows, options).entries };
  const keys = keysOf(rows);
  checkColumns("the rows have", keys ?? [], headers);
  checkColumns("formats has", Object.keys(options.formats ?? {}), headers);
  const formats = inOrder(options.formats ?? {}, headers) as Array<string | null>;
  const top = (table.rows.at(-1) ?? table.headerRow) + 1;
  const entries = rows.map((row, down) =>
    Array.from(keys ? inOrder(row, headers) : (row as unknown[]), (input, at) => {
      const entry = entryAt(sheet.name, { row: top + down, column: table.area.left + at }, input);
      return { ...entry, format: entry.format ?? formats[at] ?? undefined };
    }),
  );
  return { table, top, entries };
}

function appendText(book: Workbook, bytes: Uint8Array, rows: unknown[], options: DraftOptions): Outcome<string> {
  const { path } = book;
  const { table, entries } = fitted(book, 0, rows, options);
  if (entries.flat().some(({ formula }) => formula)) throw new TypeError(`${path} is text, so it can't hold formulas.`);
  const old = decodeText(bytes, { path });
  const newline = old.includes("\r\n") ? "\r\n" : "\n";
  const delimiter = book.untyped?.delimiter ?? ",";
  const decimal = delimiter !== "," && /\d,\d/.test(old) ? "," : ".";
  const values = entries.map((cells) => [...new Array(table.area.left), ...cells.map(({ value }) => value)]);
  const added = (old === "" || /[\r\n]$/.test(old) ? "" : newline) + csvText(values, { delimiter, newline, decimal });
  const isUtf8 = bytes[0] !== 0xff && bytes[0] !== 0xfe;
  const content = isUtf8 ? Buffer.concat([bytes, Buffer.from(added)]) : Buffer.from(`\ufeff${old}${added}`);
  return written(path, content);
}

function appendSheet(
  book: XlsxWorkbook,
  name: string,
  rows: unknown[],
  options: DraftOptions,
  maxFileBytes: number,
): Promise<Outcome<string>> {
  checkSheetNames([name]);
  const content = entriesOf(name, rows, options);
  checkColumns("formats has", Object.keys(options.formats ?? {}), content.names);
  const edit = new PackageEdit(new OfficePackage(book.file.toBytes(), book.path, maxFileBytes));
  edit.addSheet(name, sheetXml(draftOf(name, content, options), book.styles, book.date1904));
  edit.saveStyles(book.styles, book.partOf("styles"));
  const extended = new XlsxWorkbook(Package.open(edit.save(), book.path, maxFileBytes));
  return saved(new Revision(extended), book.path, content.entries);
}

export async function append(call: Call): Promise<Outcome<string>> {
  const { path, rows, options } = checkArguments(
    'append("/out/log.xlsx", [{ Region: "North", Total: 12 }])',
    call.args,
    {
      path: pathArgument,
      rows: rowsArgument,
      options: optionsOf(writeOptions),
    },
  );
  if (call.bytes.length === 0) return writeRows(path, rows, options);
  const opened = await openWorkbook(path, call, options);
  if (opened.untyped?.delimiter) return appendText(opened, call.bytes, rows, options);
  const book = editable(opened);
  const { sheet } = options;
  const isNew =
    sheet !== undefined && !book.names.some((name) => name.trim().toLowerCase() === sheet.trim().toLowerCase());
  if (isNew) return appendSheet(book, sheet, rows, options, call.maxFileBytes);
  const index = findSheet(book, sheet);
  const { table, top, entries } = fitted(book, index, rows, options);
  const footer = analyse(book, book.sheet(index), {}).changes.find(({ kind }) => /^(totals|trailing)/.test(kind));
  const revision = new Revision(book);
  entries.forEach((cells, down) => {
    cells.forEach((entry, at) => {
      const column = table.area.left + at;
      revision.set(index, { row: top + down, column }, entry, table.rows.length ? { row: top - 1, column } : undefined);
    });
  });
  revision.extendRanges(index, top - 1, top - 1 + entries.length);
  const outcome = await saved(revision, path, entries);
  if (footer)
    outcome.warnings?.push(
      `${path}: the new rows are under row ${footer.row} (${shown(footer.example)}), and no total above counts them.`,
    );
  return outcome;
}

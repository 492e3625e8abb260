// Decides a large file's shape from a sample of its rows, by the analysis that `read` makes of a whole file.
import { isUtf8 } from "node:buffer";
import { decodeText, decodeTextFile } from "../../../src/support/text.js";
import { dialectWith, findDialect } from "../../formats/csv/dialect.js";
import type { Dialect } from "../../formats/csv/scan.js";
import { analyseTable, type TableAnalysis } from "../../formats/table/analyse.js";
import type { RecordOptions } from "../../formats/table/records.js";
import { openWorkbook } from "../../formats/workbook/open.js";
import { emptySheet, type Workbook } from "../../formats/workbook/workbook.js";
import type { FileCopy } from "../job.js";
import { bytesAt, MAX_ROW_BYTES, wholeRows, withFeeds } from "./text-file.js";

export interface Sample {
  book: Workbook;
  dialect: Dialect;
  /** The file's first rows, and then some from further on and its last. */
  rows: string[][];
  /** How many of them follow each other from the top. */
  firstRows: number;
  /** How many come before the first record: titles and the header. */
  top: number;
  /** The lines before them all, such as `sep=;`. */
  preface: number;
  /** The most cells that a row has. */
  width: number;
  /** It ends with the mark by which DOS programs end a file. */
  hasEndMark: boolean;
  analysis: TableAnalysis;
}

const FIRST_BYTES = 32 * 1024;
const MIN_FIRST_ROWS = 200;
/** Places further on, the end among them. In a sorted file they show what its first rows can't, such as a 13th day. */
const [SPOTS, SPOT_BYTES] = [8, 4096];
/** No text has it. */
const NO_SEPARATOR = "\x1f";
const NOT_TEXT =
  "SQL reads CSV, Parquet, JSON and workbooks. If it is compressed other than by gzip or zip, unpack it first.";

async function firstRowsOf(
  source: FileCopy,
  given: string | undefined,
): Promise<Omit<Sample, "analysis" | "hasEndMark" | "firstRows" | "top"> & { read: number }> {
  const { path, file, size } = source;
  for (let length = FIRST_BYTES; ; length *= 4) {
    const bytes = await bytesAt(file, 0, length);
    const read = length >= size ? size : Math.max(bytes.lastIndexOf(10), bytes.lastIndexOf(13)) + 1;
    // Some exports pad their texts with NULs, which alone don't make a file binary.
    const decode = isUtf8(bytes.subarray(0, read)) ? decodeText : decodeTextFile;
    const named = { path, instead: NOT_TEXT };
    const text = withFeeds(decode(bytes.subarray(0, read), named));
    const cut = wholeRows(text, given === undefined ? findDialect(text) : dialectWith(text, given));
    const isShort = cut.rows.length < MIN_FIRST_ROWS;
    if (isShort && length < Math.min(size, MAX_ROW_BYTES)) continue;
    // Where the rows end early, the whole text gives the error that says why.
    const whole = isShort && cut.length < text.length / 2 ? text : text.slice(0, cut.length);
    const book = await openWorkbook(path, { bytes: Buffer.from(whole), maxFileBytes: length }, { delimiter: given });
    const rows = book.sheet(0).rows as string[][];
    const width = rows.reduce((most, cells) => Math.max(most, cells.length), 1);
    const dialect = dialectWith(text, width > 1 ? String(book.untyped?.delimiter) : NO_SEPARATOR);
    return { book, dialect, rows, width, read, preface: Math.max(0, cut.rows.length - rows.length) };
  }
}

/** Rows from a place that may be inside a quoted cell, so they start after the first that looks whole. */
function rowsWithin(text: string, dialect: Dialect, width: number): string[][] {
  const { rows } = wholeRows(text.slice(text.indexOf("\n") + 1), dialect);
  const first = rows.findIndex((cells) => cells.length === width);
  return first === -1 ? [] : rows.slice(first + 1);
}

/** The table must begin within the first `rows`, and go on to the end. `lineOf` gives a row's number in the file. */
export function refuseOtherTables(
  path: string,
  { layout, all }: TableAnalysis,
  rows: number,
  lineOf: (row: number) => number | undefined,
): void {
  const other = layout.headerRow >= rows ? layout : all.find(({ area }) => area.top > layout.area.bottom);
  if (!other) return;
  const line = lineOf(other.area.top);
  throw new RangeError(
    `${path} has another table under its first${line ? `, from row ${line}` : ""}, and a file this large must have only one. Ask for each in a file of its own.`,
  );
}

export async function sampleOf(source: FileCopy, options: RecordOptions): Promise<Sample> {
  const { path, file, size } = source;
  const { read, ...first } = await firstRowsOf(source, options.delimiter);
  const { book, dialect } = first;
  const rows = [...first.rows];
  const usual = Number(rows.findLast((cells) => cells.length > first.width / 2)?.length);
  const length = Math.min(
    Math.max(SPOT_BYTES, Math.ceil((20 * read) / rows.length)),
    Math.floor((size - read) / SPOTS),
  );
  let hasEndMark = false;
  for (let spot = 1; spot <= SPOTS && length > 0; spot++) {
    const end = read + Math.floor(((size - read) * spot) / SPOTS);
    const text = withFeeds((await bytesAt(file, end - length, length)).toString());
    hasEndMark = text.endsWith("\x1a");
    rows.push(...rowsWithin(spot === SPOTS ? `${text.replace("\x1a", "")}\n` : text, dialect, usual));
  }
  const sheet = { ...emptySheet("Sheet1"), rows };
  const analysis = analyseTable(book, sheet, options);
  const { area, headerRow } = analysis.layout;
  refuseOtherTables(path, analysis, first.rows.length, (row) => (row < first.rows.length ? row + 1 : undefined));
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), first.width);
  return {
    ...first,
    rows,
    firstRows: first.rows.length,
    top: Math.max(headerRow + 1, area.top),
    width,
    hasEndMark,
    analysis,
  };
}

import type { Source } from "../inputs.js";
import { type OpenOptions, openTables } from "./open.js";
import { lacksValue, type Sheet, type Workbook } from "./workbook.js";

export interface CachedSource extends Source {
  /** The file stays parsed for a while if it has no more cells than this. */
  cacheCells: number;
}

/** Long enough for a script to describe a file and then read it page by page. */
const KEPT_MS = 5000;

let latest: { key: string; bytes: Uint8Array; book: Workbook; timer: NodeJS.Timeout } | undefined;

function forget(): void {
  clearTimeout(latest?.timer);
  latest = undefined;
}

/** Some of a file's sheets, which must not be changed: the file stays parsed for a while if they are small enough. */
export async function openSheets(
  path: string,
  source: CachedSource,
  options: OpenOptions,
  choose: (book: Workbook) => number[],
): Promise<{ book: Workbook; sheets: Sheet[] }> {
  const { bytes } = source;
  const key = JSON.stringify([path, options.encoding, options.delimiter]);
  const kept = latest?.key === key && Buffer.compare(latest.bytes, bytes) === 0 ? latest.book : undefined;
  forget();
  const book = kept ?? (await openTables(path, source, options));
  const indexes = choose(book);
  const sheets = indexes.map((index) => book.sheet(index));
  // Libraries such as openpyxl and exceljs save formulas without their values.
  const lacking = sheets.some((sheet) => [...sheet.formulas.values()].some((formula) => lacksValue(sheet, formula)));
  if (lacking) await (await import("../formulas/calculate.js")).calculate(book, []);
  const cells = sheets.reduce((sum, { rows }) => rows.reduce((inner, row) => inner + (row?.length ?? 0), sum), 0);
  if (cells <= source.cacheCells) latest = { key, bytes, book, timer: setTimeout(forget, KEPT_MS).unref() };
  return { book, sheets };
}

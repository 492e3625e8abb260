import { didYouMean, shown } from "../../../src/support/arguments.js";
import { allowedSheetName, keyOf, MAX_NAME_LENGTH } from "./address.js";
import { type Entry, entryAt } from "./entries.js";
import { textOf } from "./values.js";
import { emptySheet, type Sheet } from "./workbook.js";

export interface DraftOptions {
  sheet?: string;
  headers?: string[];
  noHeader?: boolean;
  formats?: Record<string, string>;
  delimiter?: string;
}

/** A sheet that is about to be written. */
export interface Draft extends Sheet {
  hasHeader: boolean;
  /** Number formats that were asked for, by `keyOf` and by column. */
  cellFormats: Map<number, string>;
  columnFormats: Array<string | undefined>;
}

export function checkSheetNames(names: readonly string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    const mended = allowedSheetName(name);
    if (mended !== name) {
      const rule = `1 to ${MAX_NAME_LENGTH} characters, without \\ / ? * [ ] or :`;
      throw new RangeError(`Excel refuses the sheet name ${shown(name)}: a name is ${rule}. Use ${shown(mended)}.`);
    }
    if (seen.has(name.toLowerCase()))
      throw new RangeError(`two sheets are named ${shown(name)}, ignoring case. Rename one.`);
    seen.add(name.toLowerCase());
  }
}

/** The keys of all records, in order of appearance, or undefined if the rows are arrays. */
export function keysOf(rows: readonly unknown[]): string[] | undefined {
  const areArrays = Array.isArray(rows[0]);
  const keys = new Set<string>();
  rows.forEach((row, index) => {
    if (typeof row !== "object" || row === null || Array.isArray(row) !== areArrays) {
      const forms = 'all records, [{ Region: "North" }], or all arrays, [["Region"], ["North"]]';
      throw new TypeError(`rows[${index}] is ${shown(row)}. Rows must be ${forms}.`);
    }
    if (!areArrays) for (const key of Object.keys(row)) keys.add(key);
  });
  return areArrays ? undefined : [...keys];
}

export function inOrder(record: unknown, keys: readonly string[]): unknown[] {
  return keys.map((key) => (Object.hasOwn(record as object, key) ? (record as Record<string, unknown>)[key] : null));
}

export function checkColumns(option: string, given: readonly string[], real: readonly string[]): void {
  const unknown = given.find((name) => !real.includes(name));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, real);
  throw new RangeError(
    `${option} ${shown(unknown)}, which is not a column.${hint} The columns: ${real.map(shown).join(", ")}.`,
  );
}

export function draftFrom(name: string, rows: readonly Entry[][], hasHeader: boolean): Draft {
  const draft: Draft = { ...emptySheet(name), hasHeader, cellFormats: new Map(), columnFormats: [] };
  draft.rows = rows.map((entries, row) =>
    entries.map(({ value, formula: text, format }, column) => {
      if (text !== undefined) draft.formulas.set(keyOf({ row, column }), { row, column, text });
      if (format !== undefined) draft.cellFormats.set(keyOf({ row, column }), format);
      return value;
    }),
  );
  return draft;
}

/** The cells of a script's rows, with the header that the options ask for. */
export function entriesOf(
  name: string,
  rows: readonly unknown[],
  { headers, noHeader }: DraftOptions,
): { entries: Entry[][]; names: string[]; hasHeader: boolean } {
  const keys = keysOf(rows);
  const given = headers ?? keys;
  // A column that no record has is allowed, but not in place of one that was misspelt.
  const absent = keys?.length ? (headers?.filter((header) => !keys.includes(header)) ?? []) : [];
  const unused = keys?.filter((key) => !given?.includes(key)) ?? [];
  if (unused.length > 0) checkColumns("headers picks keys of the records, and has", absent, keys ?? []);
  const head = given?.length && !noHeader ? [given.map((value): Entry => ({ value }))] : [];
  const body = rows.map((row, index) =>
    Array.from(keys && given ? inOrder(row, given) : (row as unknown[]), (input, column) =>
      entryAt(name, { row: index + head.length, column }, input),
    ),
  );
  const first = body[0]?.map(({ value }) => value) ?? [];
  const startsWithLabels = !given && !noHeader && body.length > 1 && first.every((value) => typeof value === "string");
  return {
    entries: [...head, ...body],
    names: given ?? first.map(textOf),
    hasHeader: head.length > 0 || startsWithLabels,
  };
}

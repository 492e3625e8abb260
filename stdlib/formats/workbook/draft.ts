import { didYouMean, shown } from "../../../src/support/arguments.js";
import { keyOf, MAX_COLUMNS, MAX_ROWS, type Position } from "./address.js";
import { dateFormatFor, entryAt, inheritedFormat, textFormulaWarning } from "./entries.js";
import { textOf, type Value } from "./values.js";
import { emptySheet, type Sheet, valueAt } from "./workbook.js";

export interface DraftOptions {
  sheet?: string;
  headers?: string[];
  noHeader?: boolean;
  formats?: Record<string, string>;
  delimiter?: string;
}

/** A sheet that is about to be written. */
export interface SheetDraft extends Sheet {
  hasHeader: boolean;
  /** What options call its columns, whether or not they are written. */
  headers: string[];
  warning?: string | undefined;
  /** Number formats that were asked for, by `keyOf` and by column. */
  cellFormats: Map<number, string>;
  columnFormats: Array<string | undefined>;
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

export function draftFrom(name: string, rows: SheetDraft["rows"], hasHeader: boolean): SheetDraft {
  const headers = Array.from(rows[0] ?? [], textOf);
  return { ...emptySheet(name), rows, headers, hasHeader, cellFormats: new Map(), columnFormats: [] };
}

/** Gives drafts' columns the number formats that were asked for by header. */
export function setFormats(drafts: readonly SheetDraft[], formats: Readonly<Record<string, string>> = {}): void {
  const all = drafts.flatMap(({ headers }) => headers);
  if (all.length > 0) checkColumns("formats has", Object.keys(formats), all);
  for (const draft of drafts)
    draft.columnFormats = inOrder(formats, draft.headers).map((format) => (format as string | null) ?? undefined);
}

/** The sheet that a script's rows make, with the header that the options ask for. */
export function draftOf(
  name: string,
  rows: readonly unknown[],
  { headers, noHeader, formats = {} }: DraftOptions,
): SheetDraft {
  const keys = keysOf(rows);
  const given = headers ?? keys;
  // A column that no record has is allowed, but not in place of one that was misspelt.
  const absent = keys?.length ? (headers?.filter((header) => !keys.includes(header)) ?? []) : [];
  const unused = keys?.filter((key) => !given?.includes(key)) ?? [];
  if (unused.length > 0) checkColumns("headers picks keys of the records, and has", absent, keys ?? []);
  const hasHead = Boolean(given?.length) && !noHeader;
  const draft = draftFrom(name, hasHead ? [[...(given ?? [])]] : [], hasHead);
  for (const record of rows) {
    const row = draft.rows.length;
    const cells = keys && given ? inOrder(record, given) : [...(record as unknown[])];
    for (let column = 0; column < cells.length; column++) {
      // Most cells of a large table are numbers, which need no converting.
      if (Number.isFinite(cells[column]) && row < MAX_ROWS && column < MAX_COLUMNS) continue;
      const entry = entryAt(name, { row, column }, cells[column]);
      if (entry.formula !== undefined) draft.formulas.set(keyOf({ row, column }), { row, column, text: entry.formula });
      if (entry.format !== undefined) draft.cellFormats.set(keyOf({ row, column }), entry.format);
      draft.warning ??= textFormulaWarning(entry);
      cells[column] = entry.value;
    }
    draft.rows.push(cells as Value[]);
  }
  const formatAt = (position: Position): string | undefined =>
    draft.cellFormats.get(keyOf(position)) ?? dateFormatFor(valueAt(draft, position));
  const isFormatted = (column: number): boolean =>
    Object.hasOwn(formats, given?.[column] ?? textOf(draft.rows[0]?.[column]));
  for (const [key, { text, column }] of draft.formulas) {
    const format = draft.cellFormats.has(key) || isFormatted(column) ? undefined : inheritedFormat(text, formatAt);
    if (format) draft.cellFormats.set(key, format);
  }
  const first = draft.rows[0] ?? [];
  draft.hasHeader ||= !given && !noHeader && rows.length > 1 && first.every((value) => typeof value === "string");
  draft.headers = given ?? first.map(textOf);
  return draft;
}

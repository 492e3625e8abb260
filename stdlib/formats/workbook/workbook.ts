import { didYouMean, shown } from "../../../src/support/arguments.js";
import type { Summary } from "../../spreadsheets/api.js";
import type { Area, Position } from "./address.js";
import type { Attachments } from "./attachments.js";
import type { Value } from "./values.js";

export interface Formula extends Position {
  /** Without the `=`. */
  text: string;
  /** The cells that an array formula fills. */
  area?: Area | undefined;
  /** That area follows the number of values that it gives. */
  spills?: boolean;
  /** The cell's `cm` attribute, by which Excel knows that it spills. */
  metadata?: string | undefined;
  /** An edit has changed what it means, so its stored value no longer holds. */
  isStale?: boolean;
  /** The file stores it once for a group of cells, under this id. */
  group?: string | undefined;
}

/** What a font changes about the meaning of its text. */
export interface RunStyle {
  bold?: boolean | undefined;
  struck?: boolean | undefined;
  raised?: boolean | undefined;
  lowered?: boolean | undefined;
  font?: string | undefined;
}

/** What a cell's style changes about the meaning of its value. */
export interface Appearance extends RunStyle {
  /** An Excel number format. */
  format: string;
}

export interface Sheet {
  name: string;
  hidden: boolean;
  /** With holes where the file has nothing. A formula's value is here too, unless it has none. */
  rows: Array<Array<Value | undefined> | undefined>;
  /** By `keyOf`. */
  formulas: Map<number, Formula>;
  hiddenRows: Set<number>;
  /** A filter, its own or a table's, is in force. */
  isFiltered?: boolean;
  hiddenColumns: Set<number>;
  merges: Area[];
  /** Shaped like `rows`: indexes into `appearances`. A hole is 0. */
  styles: Array<number[] | undefined>;
  appearances: readonly Appearance[];
  /** By `keyOf`, the text of cells that have raised, struck or symbol runs, as a reader gives it: `10^6`. */
  marked: Map<number, string>;
  /** How many rows at the top the file itself marks as a header, as a Word table may. */
  headerRows?: number | undefined;
  attachments?(): Attachments;
}

/** What formulas call a table: `Sales[Amount]`. */
export interface NamedTable {
  name: string;
  sheet: number;
  area: Area;
  headerRows: number;
  totalsRows: number;
  columns: string[];
}

export interface DefinedName {
  name: string;
  /** Set if only that sheet sees it. */
  sheet: number | undefined;
  formula: string;
}

export interface Workbook {
  path: string;
  format: Summary["format"];
  names: string[];
  /** Parsed at first use. */
  sheet(index: number): Sheet;
  /** Set where the file holds only text, so that types must be read from spellings. */
  untyped?: {
    delimiter?: string /** The decimal marks that the rest of a document has. */;
    marks?: Array<"point" | "comma">;
  };
  date1904?: boolean;
  /** Its formulas are as Excel stores them, with a mark on each that works on arrays. If not, they are as typed. */
  hasStoredFormulas?: boolean;
  /** It is set to "precision as displayed", so each result is rounded as its format shows it. */
  roundsAsShown?: boolean;
  definedNames?: DefinedName[];
  tables?(): NamedTable[];
  /** A formula's number, as the date that the cell's format may make of it. */
  shownAs?(sheet: number, position: Position, number: number): Value;
}

/** Rows times columns. The default 32 MB limit on a file holds about 6 million. */
const MAX_CELLS = 20_000_000;

export function checkSize(path: string, cells: number): void {
  if (cells <= MAX_CELLS) return;
  const limit = MAX_CELLS.toLocaleString("en");
  throw new RangeError(`${path} is too large: a sheet spans more than ${limit} cells. Ask for it in smaller pieces.`);
}

export function emptySheet(name: string, hidden = false): Sheet {
  const looks = { hiddenRows: new Set<number>(), hiddenColumns: new Set<number>(), merges: [], marked: new Map() };
  return { name, hidden, rows: [], formulas: new Map(), styles: [], appearances: [], ...looks };
}

export function workbookOf(path: string, format: Workbook["format"], sheets: Sheet[]): Workbook {
  return { path, format, names: sheets.map(({ name }) => name), sheet: (index) => sheets[index] as Sheet };
}

export function sheetsOf<Kind extends Sheet>(book: { names: string[]; sheet(index: number): Kind }): Kind[] {
  return book.names.map((_, index) => book.sheet(index));
}

export function valueAt(sheet: Sheet, { row, column }: Position): Value | undefined {
  return sheet.rows[row]?.[column];
}

export function setValue(sheet: Sheet, { row, column }: Position, value: Value | undefined): void {
  sheet.rows[row] ??= [];
  sheet.rows[row][column] = value;
}

export function lacksValue(sheet: Sheet, formula: Formula): boolean {
  return valueAt(sheet, formula) === undefined;
}

/** The index of a sheet given by name or by number from 1. The default is the first visible one with cells. */
export function findSheet(book: Workbook, wanted: string | number | undefined): number {
  const { names } = book;
  if (wanted === undefined) {
    const usable = (sheet: Sheet): boolean => !sheet.hidden && sheet.rows.length > 0;
    const first = names.findIndex((_, index) => usable(book.sheet(index)));
    return Math.max(first, 0);
  }
  const loosely = (name: string): boolean => name.trim().toLowerCase() === String(wanted).trim().toLowerCase();
  const exact = typeof wanted === "number" ? wanted - 1 : names.indexOf(wanted);
  const index = names[exact] === undefined ? names.findIndex(loosely) : exact;
  if (index !== -1) return index;
  const hint = typeof wanted === "number" ? " Sheets count from 1." : didYouMean(wanted, names);
  throw new RangeError(
    `${book.path} has no sheet ${shown(wanted)}.${hint} Its sheets: ${names.map(shown).join(", ")}.`,
  );
}

/** For the formats whose encryption `unlock` doesn't undo. */
export function cannotUnlock(path: string): Error {
  return new Error(`${path} is encrypted and needs a password. Ask for a copy without one, or one saved as .xlsx.`);
}

// import { csv, json, text, bytes, sleep } from "env:std";
// All but `sleep` are synchronous, and take text, not paths.

export const csv: {
  /**
   * Records of strings, keyed by the header row. The separator is found unless you give it. Empty rows and a title
   * above the header are skipped. A repeated header gets `_2`; a cell with no header goes under its column's letter.
   */
  parse(text: string, options?: { delimiter?: string; headerRow?: number }): Array<Record<string, string>>;
  /** Every row as an array, the header too. Blank lines are left out. */
  rows(text: string, options?: { delimiter?: string }): string[][];
  /**
   * Records or arrays as CSV. Text that a spreadsheet would run as a formula gets a leading `'`, unless `formulas` is
   * true. `headers` picks and orders the columns of records, or is the first row above arrays.
   */
  stringify(rows: readonly object[], options?: { delimiter?: string; headers?: string[]; formulas?: boolean }): string;
};

export const json: {
  parse(text: string): unknown;
  stringify(value: unknown, pretty?: number | boolean): string;
};

export const text: {
  /** Splits at any kind of line end. A final line end adds no empty line. */
  lines(text: string): string[];
  joinLines(lines: readonly string[]): string;
  /** At most `max` characters, the suffix included. */
  truncate(text: string, max: number, suffix?: string): string;
  /** Removes the indent that all lines share. */
  dedent(text: string): string;
};

export const bytes: {
  fromText(text: string): Uint8Array;
  /** By the byte-order mark, else `encoding`, else UTF-8. */
  toText(bytes: Uint8Array, options?: string | { encoding?: string }): string;
  toBase64(bytes: Uint8Array): string;
  fromBase64(text: string): Uint8Array;
};

/** At most 60000 ms. */
export function sleep(ms: number): Promise<void>;

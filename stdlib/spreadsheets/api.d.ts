/** A date is ISO text ("2024-01-05T00:00:00.000Z", or with the file's offset), a time or duration "10:30:00", a formula its value, an error its code. */
export type Cell = string | number | boolean | null;

/** To write. A Date or ISO text becomes a date. Text that begins with "=" stays text: use { formula }. */
export type Input =
  Cell | Date | undefined | { formula: string; format?: string } | { value: Cell | Date; format?: string };
export type Rows = Array<Record<string, Input>> | Input[][];

export interface SourceOptions {
  /** For CSV. The delimiter is found by itself; the encoding is UTF-8 unless the file is marked. */
  delimiter?: string;
  encoding?: string;
  /** For numbers and dates in text, where the file leaves them ambiguous (1.234, 01/02/2024). */
  decimal?: "." | ",";
  dateOrder?: "dmy" | "mdy";
  /** From 1, or 0 for none. By default it is found, under any titles and blank rows. */
  headerRow?: number;
}

export interface GridOptions extends SourceOptions {
  /** A name, or a number from 1. By default, the first visible sheet with cells, which for `read` is not a cover. */
  sheet?: string | number;
  offset?: number;
  limit?: number;
  /** Leaves CSV fields as the text that they are. */
  raw?: boolean;
}

export type RowKind = "duplicates" | "totals" | "notes" | "headers" | "hidden";

export interface ReadOptions extends GridOptions {
  /** Of several on a sheet or in a PDF or Word file: a number from 1, or its name. */
  table?: number | string;
  /** Exactly these cells, such as "A3:D20". */
  range?: string;
  /** False leaves values as they are. By default "$1,200" is 1200, dates are ISO and " north" is "North". */
  clean?: boolean;
  /** Brings back what is set aside. "headers" are repeats of the header, and a row of units under it. */
  keep?: Array<"totals" | "notes" | "headers" | "hiddenColumns">;
  /** Sets more rows aside: "duplicates", "hidden". */
  drop?: RowKind[];
  formulas?: boolean;
}

export interface WriteOptions {
  /** Default "Sheet1". */
  sheet?: string;
  /** For records, the columns and their order. For arrays, a header row to put first. */
  headers?: string[];
  noHeader?: boolean;
  /** Excel number formats by header: { Revenue: "$#,##0.00", Share: "0.0%" }. */
  formats?: Record<string, string>;
  /** For CSV. */
  delimiter?: string;
}

export type TableFindingKind =
  | "duplicate-rows"
  | "totals-rows"
  | "possible-totals"
  | "other-tables"
  | "hidden-columns"
  | "struck-values"
  | "trailing-notes"
  | "repeated-headers"
  | "hidden-rows"
  | "hidden-sheet"
  | "no-header"
  | "extra-cells"
  | "numbers-as-text"
  | "currency-signs"
  | "mixed-currencies"
  | "ambiguous-numbers"
  | "dates-as-text"
  | "dates-as-numbers"
  | "mixed-date-formats"
  | "ambiguous-dates"
  | "inconsistent-spelling"
  | "extra-spaces"
  | "placeholders"
  | "stray-values"
  | "error-values"
  | "formulas-without-values";

/** Something that would make a total wrong. `row` is the sheet's row of the example. */
export interface TableFinding {
  kind: TableFindingKind;
  column?: string;
  count: number;
  row: number;
  example: string;
  message: string;
}

/** Of the column once cleaned, without totals and notes. */
export interface ColumnProfile {
  name: string;
  type: "number" | "date" | "text" | "boolean" | "empty";
  empty: number;
  min?: Cell;
  max?: Cell;
  distinct?: number;
  values?: string[];
}

export interface Summary {
  path: string;
  format: "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" | "csv" | "tsv" | "html" | "xml" | "pdf" | "docx";
  bytes: number;
  sheets: Array<{
    name: string;
    /** Records, as `read` gives them. */
    rows: number;
    columns: number;
    headerRow: number;
    headers: string[];
    /** If the sheet has several. The rest is about the one that `read` takes by default. */
    tables?: Array<{ table: number; range: string; captions: string[]; headers: string[]; rows: number }>;
    /** What `read` mends or sets aside, and what it can't. */
    findings: TableFinding[];
    profile: ColumnProfile[];
    sample: Array<Record<string, Cell>>;
  }>;
}

export interface Records {
  sheet: string;
  range: string;
  /** The row taken as the header, from 1, or 0 if there is none. */
  headerRow: number;
  headers: string[];
  rows: Array<Record<string, Cell>>;
  /** Before offset and limit. */
  totalRows: number;
  /** The rows that aren't records. `row` is the sheet's, and `at` the index of the record after it. */
  setAside: Array<{ kind: RowKind; row: number; at: number; cells: Record<string, Cell> }>;
  /** Titles and other text around the table. */
  captions?: string[];
  /** What is still wrong. */
  findings: TableFinding[];
  /** What was cleaned or set aside. */
  changes: TableFinding[];
  /** By cell: { D2: "B2*C2" }. */
  formulas?: Record<string, string>;
  links?: Array<{ cell: string; url: string }>;
  /** With the sheet's text boxes, which have no author. */
  comments?: Array<{ cell: string; text: string; author?: string }>;
  /** What else the sheet shows, such as charts. */
  note?: string;
}

/** Each sheet's columns, and what would make a total wrong. Call it before calculating. */
export function describe(path: string, options?: SourceOptions): Promise<Summary>;
export function sheets(path: string): Promise<string[]>;
/** A table's records, cleaned and without its totals and notes. Numbers are numbers in CSV too; "007" stays text. */
export function read(path: string, options?: ReadOptions): Promise<Records>;
/** The whole grid, so rows[0][0] is A1. */
export function readRows(path: string, options?: GridOptions): Promise<Cell[][]>;

// These return the path that they wrote. Formulas are calculated; any that can't be is named on stderr.

/** A finished-looking .xlsx, or .csv or .tsv, by the name. */
export function write(path: string, rows: Rows, options?: WriteOptions): Promise<string>;
export function writeSheets(path: string, sheets: Record<string, Rows>, options?: WriteOptions): Promise<string>;
/** Adds rows under the last, in the sheet's column order. Creates the file or the sheet if need be. */
export function append(path: string, rows: Rows, options?: WriteOptions): Promise<string>;
export interface Edited {
  path: string;
  /** A line for each operation. */
  changes: string[];
  /** What to mend or to tell the user. They are on stderr too. */
  warnings: string[];
}
export function edit(path: string, operations: object[], options?: { output?: string }): Promise<Edited>;
/** Changes cells of an xlsx or xlsm, { "Sheet1!C5": 12 }, and keeps all else: charts, macros, names, styles. */
export function update(
  path: string,
  cells: Record<string, Input>,
  options?: { output?: string /** { "Sheet1!C": 14 } */; widths?: Record<string, number> },
): Promise<string>;
/** Gives every formula its value. Call it after saving through exceljs, which calculates nothing. */
export function recalculate(input: string, output?: string): Promise<string>;
/** `delimiter` is the output's. */
export function toCsv(input: string, output: string, options?: ReadOptions): Promise<string>;
export function fromCsv(
  input: string,
  output: string,
  options?: WriteOptions & SourceOptions & Pick<ReadOptions, "clean" | "keep" | "drop" | "table" | "range">,
): Promise<string>;

/** Each sheet's columns, and what would make a total wrong. Call it before calculating. */
export function describe(path: string, options?: SourceOptions): Promise<Summary>;
export function sheets(path: string, options?: SourceOptions): Promise<string[]>;
/** A table's records, cleaned and without its totals and notes. Numbers are numbers in CSV too; "007" stays text. */
export function read(path: string, options?: ReadOptions): Promise<Records>;
/** The whole grid, so rows[0][0] is A1. */
export function readRows(path: string, options?: GridOptions): Promise<Cell[][]>;

// These return the path that they wrote. Formulas are calculated; any that can't be is named on stderr.

/** A finished-looking .xlsx, or .csv or .tsv, by the name. */
export function write(path: string, rows: Rows, options?: WriteOptions): Promise<string>;
export function writeSheets(path: string, sheets: Record<string, Rows>, options?: WriteOptions): Promise<string>;
/** Adds records after the last and above any total, in the sheet's column order. Creates the file or the sheet if need be. */
export function append(path: string, rows: Rows, options?: WriteOptions): Promise<string>;
/** Applies all the operations, in order, or none. What points at a cell follows it. Without `output`, it edits in place. */
export function edit(path: string, operations: WorkbookEdit[], options?: { output?: string }): Promise<EditedWorkbook>;
/** What differs between two versions of a workbook. A reference that only followed its cell is no difference. */
export function diff(before: string, after: string, options?: { limit?: number }): Promise<Differences>;
/** Short for an edit that sets cells: { "Sheet1!C5": 12 }. */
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

/** A date is ISO text ("2024-01-05T00:00:00.000Z", or with the file's offset), a time or duration "10:30:00", a formula its value, an error its code. */
export type Cell = string | number | boolean | null;

/** To write. A Date or ISO text becomes a date, and "07:30:00" a time. Text that begins with "=" stays text: use { formula }. */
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
  /** Formatting, charts and the rest of `edit`, done once the rows are written. The header is row 1. */
  operations?: WorkbookEdit[];
  /** For CSV. */
  delimiter?: string;
}

export type TableFindingKind =
  | "duplicate-rows"
  | "totals-rows"
  | "possible-totals"
  | "stale-totals"
  | "other-tables"
  | "hidden-columns"
  | "struck-values"
  | "trailing-notes"
  | "repeated-headers"
  | "hidden-rows"
  | "hidden-sheet"
  | "no-header"
  | "possible-record"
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

export interface Summary extends WorkbookContents {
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

/**
 * `at` is "B2", "B2:D9", a row (5, "5:7"), a column ("C", "C:E"), a name or a table ("Sales", "Sales[Amount]"), as the
 * sheet stands after the operations before. `sheet` may be left out if `at` has it ("Costs!B2") or there is only one.
 */
type At = { sheet?: string | number; at: string | number };
type OnSheet = { sheet?: string | number };
/** Colours are "#rrggbb", or null for none. `format` is an Excel number format. */
type Look = { format?: string; color?: string | null; fill?: string | null } & Flags<
  "bold" | "italic" | "underline" | "strike"
>;
type Flags<Names extends string> = Partial<Record<Names, boolean>>;
type Line = "thin" | "medium" | "thick" | "double" | "dashed" | "dotted" | "none";
/** A number, an ISO date or text. */
type Bound = number | string;
/** A heading, or a column's letter. For sortColumns, a row's number. */
type Key = string | number;

export type WorkbookEdit =
  // Give one of the three. A formula is written as for the first cell, and the others get it copied.
  | (At & { op: "set"; value?: Input; formula?: string; rows?: Input[][] })
  // Copies the range's first row down, or its first column across, unless you give a formula.
  | (At & { op: "fill"; formula?: string; direction?: "down" | "across" })
  | (At & { op: "clear"; what?: "contents" | "formats" | "all" })
  // Before `at`. Values start in column A or row 1, or at a cell such as "B11". New lines look like their neighbours,
  // and continue their formulas. `extend` makes sums and charts that end just beside them take them in.
  | (At & { op: "insertRows"; rows?: Input[][]; count?: number; extend?: boolean })
  | (At & { op: "insertColumns"; columns?: Input[][]; count?: number; extend?: boolean })
  | (At & { op: "deleteRows" | "deleteColumns"; count?: number })
  | (At & { op: "moveRows" | "moveColumns"; count?: number; before: string | number })
  // Give the table's whole width. Its header and total stay in place.
  | (At &
      Flags<"descending" | "header"> & {
        op: "sortRows" | "sortColumns";
        by: Key | Array<Key | { by: Key; descending?: boolean }>;
      })
  // `to` is a place among the sheets, from 1.
  | ({ op: "addSheet"; name: string; to?: number; rows?: Rows } & Pick<
      WriteOptions,
      "headers" | "noHeader" | "formats"
    >)
  | (OnSheet & { op: "copySheet"; name: string; to?: number })
  | (OnSheet & { op: "renameSheet"; name: string })
  | (OnSheet & { op: "moveSheet"; to: number })
  | (OnSheet & { op: "hideSheet"; hidden?: boolean })
  | (OnSheet & { op: "deleteSheet" })
  // Changes only what you give. `width` is in characters, `height` in points, and `hidden` is for whole rows or columns.
  | (At &
      Look &
      Flags<"wrap" | "hidden"> & {
        op: "format";
        font?: string;
        size?: number;
        border?:
          | Line
          | { style?: Line; color?: string; sides?: "all" | "outline" | "top" | "bottom" | "left" | "right" };
        align?: "left" | "center" | "right" | "justify" | "general";
        valign?: "top" | "middle" | "bottom";
        indent?: number;
        rotate?: number;
        width?: number | "fit";
        height?: number | "fit";
      })
  | (At & { op: "merge"; remove?: boolean })
  | (OnSheet & { op: "freeze"; rows?: number; columns?: number })
  // These two take the range with its header. `where` hides the other rows: { Region: ["North"] }.
  | (At & { op: "filter"; where?: Record<string, Array<Bound | null>>; remove?: boolean })
  | (At & {
      op: "table";
      name?: string;
      style?: string;
      totals?: Record<string, "sum" | "average" | "count" | "max" | "min">;
      remove?: boolean;
    })
  | (Partial<At> & { op: "name"; name: string; formula?: string; remove?: boolean })
  // Give one test. With no look, it is red. `colorScale` is two or three colours, from low to high.
  | (At &
      Look &
      Flags<"duplicates" | "remove"> & {
        op: "conditionalFormat";
        above?: Bound;
        below?: Bound;
        equals?: Bound;
        between?: [Bound, Bound];
        contains?: string;
        top?: number;
        bottom?: number;
        formula?: string;
        colorScale?: string[];
        dataBar?: string;
      })
  // `list` is the choices, or the range that holds them.
  | (At &
      Flags<"whole" | "remove"> & {
        op: "validation";
        list?: Bound[] | string;
        between?: [Bound, Bound];
        formula?: string;
        message?: string;
      })
  | (At & { op: "note"; text?: string; author?: string; remove?: boolean })
  // `to` is a URL, or a cell such as "Summary!A1".
  | (At & { op: "link"; to?: string; text?: string; remove?: boolean })
  // `at` is the top left cell, or a range to fill. Sizes are in points: a chart is 480 by 288, or 10 columns by 20 rows.
  | (At & { op: "picture"; path: string; width?: number; height?: number; alt?: string })
  | (At &
      Flags<"stacked" | "horizontal"> & {
        op: "chart";
        type: "bar" | "line" | "area" | "pie" | "scatter";
        /** Ranges without their heading, such as "Data!A2:A9". A series' name is text, or a cell: "Data!B1". */
        labels: string;
        series: Array<{ name?: string; values: string; color?: string }>;
        title?: string;
        labelTitle?: string;
        valueTitle?: string;
        prefix?: string;
        suffix?: string;
        width?: number;
        height?: number;
      })
  | (OnSheet & { op: "deleteChart" | "deletePicture"; number?: number })
  // `margin` is in points. A header or footer may hold {page} and {pages}.
  | (OnSheet & {
      op: "print";
      area?: string | null;
      repeatRows?: string | number | null;
      repeatColumns?: string | null;
      orientation?: "portrait" | "landscape";
      paper?: "A3" | "A4" | "A5" | "letter" | "legal";
      pagesWide?: number;
      pagesTall?: number;
      margin?: number;
      header?: string | null;
      footer?: string | null;
      gridlines?: boolean;
    });

export interface EditedWorkbook {
  path: string;
  /** A line for each operation. */
  changes: string[];
  /** What to mend, or to tell the user. They are on stderr too. */
  warnings: string[];
}

/** What an xlsx file holds beside its cells. An empty list is left out. */
export interface WorkbookContents {
  tables?: Array<{ name: string; sheet: string; at: string; columns: string[]; hasTotals?: boolean }>;
  names?: Array<{ name: string; formula: string; sheet?: string }>;
  charts?: Array<{
    sheet: string;
    number: number;
    type: string;
    at?: string;
    title?: string;
    labels?: string;
    series: Array<{ name: string; values: string }>;
  }>;
  pivots?: Array<{ name: string; sheet: string; at: string; source: string }>;
  rules?: Array<{ kind: "conditionalFormat" | "validation"; sheet: string; at: string; rule: string }>;
  filters?: Array<{ sheet: string; at: string }>;
  hasMacros?: boolean;
  /** How many of a kind are past the 40 that are listed. */
  unlisted?: Record<string, number>;
}

/** `cell` is its later address. `formulaBefore` is there if the formula itself changed. */
export interface CellDifference {
  cell: string;
  before: Cell;
  after: Cell;
  formula?: string | null;
  formulaBefore?: string | null;
}

export interface Differences {
  /** Sheets, rows, columns, tables, names, charts, rules and formatting: a line each. */
  structure: string[];
  /** The first 40, or `limit`. */
  cells: CellDifference[];
  totalCells: number;
}

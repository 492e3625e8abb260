/** Dates are ISO text, as `read` gives them. A number that JavaScript can't hold exactly is text. */
export type SqlValue = string | number | boolean | null | SqlValue[] | { [key: string]: SqlValue };
export type Param = string | number | bigint | boolean | Date | null;

/** A file or a glob, with the options of `read` in env:spreadsheets. */
export interface FileTable {
  path: string;
  /** For a .zip with several tables, the name of one. */
  entry?: string;
  sheet?: string | number;
  /** For JSON, the key that holds the list of records. */
  table?: string | number;
  range?: string;
  headerRow?: number;
  delimiter?: string;
  encoding?: string;
  decimal?: "." | ",";
  dateOrder?: "dmy" | "mdy";
  /** Leaves CSV fields as the text that they are. */
  raw?: boolean;
  clean?: boolean;
  keep?: Array<"totals" | "notes" | "headers" | "hiddenColumns">;
  drop?: Array<"duplicates" | "totals" | "notes" | "headers" | "hidden">;
}

export interface QueryOptions {
  /** Names for the query to use: records, a path, a file with options, or what `query` or `read` returned. */
  tables?: Record<string, object[] | string | FileTable | { columns?: string[]; rows: object[] }>;
  /** For $name, or as an array for $1 or ?. A list suits `where id in $ids`. */
  params?: Record<string, Param | Param[]> | Array<Param | Param[]>;
}

export interface QueryResult {
  columns: string[];
  rows: Array<Record<string, SqlValue>>;
}

export interface TableSummary {
  path: string;
  format: string;
  bytes: number;
  rows: number;
  /** With their SQL types. */
  columns: Array<{ name: string; type: string }>;
  sample: Array<Record<string, SqlValue>>;
  notes?: string[];
}

/** One DuckDB SELECT. A quoted path or glob is a table: query("select * from '/inbox/*.csv'"). */
export function query(sql: string, options?: QueryOptions): Promise<QueryResult>;
/** Writes the result, of any size, to a .csv, .tsv, .parquet or .xlsx file instead. */
export function query(
  sql: string,
  options: QueryOptions & { output: string },
): Promise<{ columns: string[]; output: string; totalRows: number }>;
/** The columns, row count and first rows of a file or glob of any size. */
export function describe(path: string, options?: Omit<FileTable, "path">): Promise<TableSummary>;

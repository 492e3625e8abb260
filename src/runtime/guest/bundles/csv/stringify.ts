import { csvLine, guarded } from "../../../../../stdlib/formats/csv/csv-text.js";
import { wrongType } from "../values.js";
import { checkOptions } from "./options.js";

interface Options {
  delimiter?: string;
  headers?: string[];
  formulas?: boolean;
}

export function stringify(rows: readonly object[], options: Options = {}): string {
  checkOptions("csv.stringify", options, ["delimiter", "headers", "formulas"]);
  if (!Array.isArray(rows)) throw wrongType("the rows", "an array of records or of arrays", rows);
  const bad = rows.findIndex((row) => typeof row !== "object" || row === null || row instanceof Promise);
  if (bad !== -1) throw wrongType(`rows[${bad}]`, "a record or an array", rows[bad]);
  const { delimiter = ",", headers = keysOf(rows), formulas = false } = options;
  if (!Array.isArray(headers)) throw wrongType("headers", "an array of names", headers);

  const field = (value: unknown): string =>
    formulas || typeof value === "number" ? textOf(value) : guarded(textOf(value));
  const line = (cells: readonly unknown[]): string => `${csvLine(Array.from(cells, field), delimiter)}\n`;
  const cellsOf = (row: object): unknown[] =>
    Array.isArray(row) ? row : headers.map((name) => (Object.hasOwn(row, name) ? Reflect.get(row, name) : undefined));

  return (headers.length > 0 ? line(headers) : "") + rows.map((row) => line(cellsOf(row))).join("");
}

/** The keys of all the records, so that one which appears late is not lost. */
function keysOf(rows: readonly object[]): string[] {
  const keys = new Set<string>();
  for (const row of rows) if (!Array.isArray(row)) for (const key of Object.keys(row)) keys.add(key);
  return [...keys];
}

function textOf(value: unknown): string {
  if (value instanceof Promise) throw wrongType("a cell", "a value", value);
  if (value instanceof Date) return value.toISOString();
  return value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value);
}

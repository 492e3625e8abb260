import { isBlank, type Value } from "../workbook/values.js";
import { checkSize, type Sheet } from "../workbook/workbook.js";
import type { TableColumn, TableLayout } from "./layout.js";
import { namesIdentifiers, parseNumber } from "./numbers.js";

/** The rows under a header, without the blank ones, by column. */
export interface Table {
  /** The sheet's index of the header's last row, or -1. */
  headerRow: number;
  headers: string[];
  /** The sheet's index of each row, and of each column. */
  rows: number[];
  indexes: number[];
  columns: Value[][];
}

/** A cell merged down the rows belongs to each of them, unless it is an amount, which would then be counted again. */
function fillMerges({ merges }: Sheet, { rows, indexes, headers, columns }: Table): void {
  const tall = merges.filter(({ top, bottom }) => top < bottom);
  const positions = new Map(tall.length > 0 ? rows.map((row, index) => [row, index]) : []);
  for (const { top, left, bottom } of tall) {
    const [at, first] = [indexes.indexOf(left), positions.get(top)];
    const values = columns[at];
    if (!values || first === undefined) continue;
    const value = values[first] as Value;
    const isAmount = typeof value === "number" || (typeof value === "string" && parseNumber(value.trim()));
    if (isAmount && at > 0 && !namesIdentifiers(headers[at] as string)) continue;
    for (let index = first + 1; Number(rows[index]) <= bottom; index++) values[index] = value;
  }
}

/** The cells of some of a table's columns. */
export function tableOf(path: string, sheet: Sheet, layout: TableLayout, wanted: readonly TableColumn[]): Table {
  const indexes = wanted.map(({ index }) => index);
  const shows = (row: number): boolean => indexes.some((column) => !isBlank(sheet.rows[row]?.[column]));
  const rows = wanted.length === layout.columns.length ? layout.rows : layout.rows.filter(shows);
  checkSize(path, rows.length * indexes.length);
  const columns = indexes.map(() => new Array<Value>(rows.length).fill(null));
  for (let index = 0; index < rows.length; index++) {
    const cells = sheet.rows[rows[index] as number] as Value[];
    for (let at = 0; at < columns.length; at++) (columns[at] as Value[])[index] = cells[indexes[at] as number] ?? null;
  }
  const table = { headerRow: layout.headerRow, headers: wanted.map(({ name }) => name), rows, indexes, columns };
  fillMerges(sheet, table);
  return table;
}

/** The cells of one row, by its index in the table. */
export function rowValues({ columns }: Pick<Table, "columns">, index: number): Value[] {
  return columns.map((values) => values[index] ?? null);
}

/** Whether an empty row of the sheet lies right above this one. */
export function isAfterGap({ rows }: Table, index: number): boolean {
  return Number(rows[index]) > Number(rows[index - 1]) + 1;
}

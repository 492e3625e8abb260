import { columnName } from "../workbook/address.js";
import { isBlank, textOf, type Value } from "../workbook/values.js";
import { checkSize, type Sheet } from "../workbook/workbook.js";

/** The rows under a header, without the blank ones, by column. */
export interface Table {
  /** The sheet's indexes of the header, or -1, and of the first column. */
  headerRow: number;
  left: number;
  headers: string[];
  /** The sheet's index of each row. */
  rows: number[];
  columns: Value[][];
}

/** Blank headers become the column's letter, and repeats get `_2`. */
function nameColumns(cells: Array<Value | undefined>, left: number, right: number): string[] {
  const given = Array.from({ length: right - left }, (_, at) =>
    textOf(cells[left + at])
      .trim()
      .replace(/\s+/g, " "),
  );
  const reserved = new Set(given);
  const counts = new Map<string, number>();
  return given.map((text, at) => {
    const base = text || columnName(left + at);
    let count = counts.get(base) ?? (text === "" && reserved.has(base) ? 1 : 0);
    let name: string;
    do name = ++count === 1 ? base : `${base}_${count}`;
    while (count > 1 && reserved.has(name));
    counts.set(base, count);
    reserved.add(name);
    return name;
  });
}

export function tableUnder(path: string, sheet: Sheet, headerRow: number): Table {
  const rows: number[] = [];
  let [left, right] = [Number.POSITIVE_INFINITY, 0];
  for (let index = Math.max(headerRow, 0); index < sheet.rows.length; index++) {
    const cells = sheet.rows[index];
    const first = cells?.findIndex((value) => !isBlank(value)) ?? -1;
    if (!cells || first === -1) continue;
    left = Math.min(left, first);
    if (cells.length > right) right = Math.max(right, cells.findLastIndex((value) => !isBlank(value)) + 1);
    if (index > headerRow) rows.push(index);
  }
  left = Math.min(left, right);
  checkSize(path, rows.length * (right - left));
  const headers = nameColumns(sheet.rows[headerRow] ?? [], left, right);
  const columns = headers.map(() => new Array<Value>(rows.length).fill(null));
  for (let index = 0; index < rows.length; index++) {
    const cells = sheet.rows[rows[index] as number] as Value[];
    for (let at = 0; at < columns.length; at++) (columns[at] as Value[])[index] = cells[left + at] ?? null;
  }
  return { headerRow, left, headers, rows, columns };
}

/** The cells of one row, by its index in the table. */
export function cellsOf({ columns }: Pick<Table, "columns">, index: number): Value[] {
  return columns.map((values) => values[index] ?? null);
}

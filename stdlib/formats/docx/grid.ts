import type { XmlElement } from "../xml/element.js";
import { valAt, within } from "./markup.js";

/** Word's limit on a table's columns. */
const MAX_COLUMNS = 63;

/** A cell, with the columns of its table's grid that it covers. */
export interface PlacedCell {
  cell: XmlElement;
  /** From 0. */
  column: number;
  columns: number;
  /** Whether it is merged into the cell above, and so shows nothing. */
  continues: boolean;
}

function bounded(count: string | undefined, least: number): number {
  return Math.min(Math.max(Math.floor(Number(count)) || 0, least), MAX_COLUMNS);
}

function isContinued(cell: XmlElement, merge: string): boolean {
  return !!cell.child("w:tcPr", merge) && valAt(cell, "w:tcPr", merge) !== "restart";
}

export function columnsSpanned(cell: XmlElement): number {
  return bounded(valAt(cell, "w:tcPr", "w:gridSpan"), 1);
}

export function cellsOf(row: XmlElement): PlacedCell[] {
  const cells: PlacedCell[] = [];
  let column = bounded(valAt(row, "w:trPr", "w:gridBefore"), 0);
  for (const cell of within(row, "w:tc")) {
    const [last, columns] = [cells.at(-1), columnsSpanned(cell)];
    if (last && isContinued(cell, "w:hMerge")) last.columns += columns;
    else cells.push({ cell, column, columns, continues: isContinued(cell, "w:vMerge") });
    column += columns;
  }
  return cells;
}

/** How many of the grid's columns a row reaches across. */
export function reachOf(row: XmlElement): number {
  const last = cellsOf(row).at(-1);
  return last ? last.column + last.columns : 0;
}

import { COLUMNS, ROWS } from "../../formulas/move-areas.js";
import { copierOf } from "../../formulas/tokens.js";
import { isTotalLabel } from "../../table/labels.js";
import { type Area, areaAt, areaText, contains, encloses, overlaps } from "../../workbook/address.js";
import { cellWith, hasContent, styleAt } from "./cell-values.js";
import { changeLines } from "./move-lines.js";
import { copyLook } from "./neighbours.js";
import type { SheetEditor } from "./sheet-editor.js";
import { mergesOn } from "./sheet-ranges.js";
import { stretchRanges, sumsUp } from "./stretch.js";
import { type TableEditor, tablesOn } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";
import { type CellWrite, isEntry, isFilled, writeCells } from "./write-cells.js";

/** Whether a table could grow over an area: nothing is there. */
export function isFree(sheet: SheetEditor, area: Area): boolean {
  for (const [, cell] of sheet.cellsIn(area)) if (hasContent(cell)) return false;
  return ![...mergesOn(sheet), ...tablesOn(sheet).map((table) => table.area)].some((other) => overlaps(other, area));
}

/** Gives the empty cells of a table's new rows their columns' formulas. */
export function fillCalculatedColumns(book: WorkbookEditor, table: TableEditor, rows: Area): void {
  const { sheet, body } = table;
  table.columns.forEach((definition, at) => {
    const source = definition.child("x:calculatedColumnFormula");
    const copy = source?.text && copierOf(source.text);
    for (let row = Math.max(rows.top, body.top); copy && row <= Math.min(rows.bottom, body.bottom); row++) {
      const position = { row, column: body.left + at };
      if (hasContent(sheet.cell(position))) continue;
      const attributes = source.attributes.array ? { t: "array", ref: areaText(areaAt(position)) } : {};
      // With a value, it is calculated as the file spells it, and not taken for a formula that was just typed.
      sheet.put(position, cellWith(book, styleAt(sheet, position), 0, { text: copy(row - body.top, 0), attributes }));
      book.mark(sheet, areaAt(position), "added");
    }
  });
}

/** Makes the rows just under a table's body part of it. What covered the body covers them too, as in Excel. */
export function takeInRows(book: WorkbookEditor, table: TableEditor, body: Area, rows: Area): void {
  const { sheet, area } = table;
  table.resize({ ...area, bottom: rows.bottom + Number(table.hasTotals) });
  stretchRanges(book, sheet, ROWS, rows, (range) => range.top <= body.top && encloses(area, range));
  fillCalculatedColumns(book, table, rows);
  book.effects.push(`the table ${table.name} is now ${areaText(table.area)}`);
}

/** The empty rows just under a table that these writes make records of, if any. A total under it stays outside. */
function rowsUnder({ sheet, area }: TableEditor, writes: readonly CellWrite[]): Area | undefined {
  const [records, totals] = [new Set<number>(), new Set<number>()];
  for (const [position, content] of writes) {
    if (position.row <= area.bottom || !contains({ ...area, bottom: position.row }, position) || !isFilled(content))
      continue;
    const formula = isEntry(content) ? content.formula : content.formula?.text;
    const isLabel =
      isEntry(content) &&
      position.column === area.left &&
      typeof content.value === "string" &&
      isTotalLabel(content.value);
    (isLabel || sumsUp(formula, ROWS, areaAt(position)) ? totals : records).add(position.row);
  }
  let bottom = area.bottom;
  while (records.has(bottom + 1) && !totals.has(bottom + 1)) bottom++;
  const rows = { ...area, top: area.bottom + 1, bottom };
  return bottom > area.bottom && isFree(sheet, rows) ? rows : undefined;
}

/** A name that is written just right of a table's header starts a new column of it. */
function takeInColumns(book: WorkbookEditor, table: TableEditor, writes: readonly CellWrite[]): void {
  const { sheet, area } = table;
  const isName = ([{ row }, content]: CellWrite): boolean =>
    row === area.top && isEntry(content) && typeof content.value === "string";
  const named = new Set(
    table.hasHeader && !table.part.xml.attributes.tableType ? writes.filter(isName).map(([{ column }]) => column) : [],
  );
  let { right } = area;
  while (named.has(right + 1)) right++;
  const added = { ...area, left: area.right + 1, right };
  if (right === area.right || !isFree(sheet, added)) return;
  copyLook(sheet, COLUMNS, area.right, added);
  table.resize({ ...area, right });
  table.setColumns(book, [...table.columns, ...new Array(right - area.right).fill(undefined)]);
  book.effects.push(`the table ${table.name} is now ${areaText(table.area)}`);
}

/** Writes cells as a person's typing would: a table grows over what is written just under or beside it. */
export function enterCells(book: WorkbookEditor, sheet: SheetEditor, writes: readonly CellWrite[]): void {
  for (const table of tablesOn(sheet)) takeInColumns(book, table, writes);
  const growths = tablesOn(sheet).flatMap((table) => {
    const rows = rowsUnder(table, writes);
    if (rows) copyLook(sheet, ROWS, table.body.bottom, rows);
    return rows ? { table, rows } : [];
  });
  writeCells(book, sheet, writes);
  for (const { table, rows } of growths) {
    const { area, body, hasTotals } = table;
    if (hasTotals) {
      changeLines(book, sheet, {
        kind: "move",
        axis: ROWS,
        at: area.bottom,
        count: 1,
        to: rows.bottom + 1,
        within: area,
      });
      table.resize(area);
    }
    takeInRows(book, table, body, { ...rows, top: body.bottom + 1, bottom: body.bottom + 1 + rows.bottom - rows.top });
  }
}

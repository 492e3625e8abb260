import { ROWS } from "../../formulas/move-areas.js";
import { type Area, overlaps } from "../../workbook/address.js";
import { hasContent } from "./cell-values.js";
import { enterCells, fillCalculatedColumns, isFree } from "./grow-tables.js";
import { insertLines } from "./insert-lines.js";
import { continueFormulas, copyLook } from "./neighbours.js";
import type { SheetEditor } from "./sheet-editor.js";
import { fewPlaces, stretchRanges } from "./stretch.js";
import { tablesOn } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";
import type { CellWrite } from "./write-cells.js";

/** Where a sheet's records are. */
export interface RecordRows {
  /** With none yet, its bottom is the header's row. */
  area: Area;
  /** Whether totals or notes follow them. */
  hasFoot: boolean;
}

/**
 * Adds rows after the last record, above any totals. What covered all the records covers these too. `writesAt` gives
 * their cells from the row where they start.
 */
export function appendRows(
  book: WorkbookEditor,
  sheet: SheetEditor,
  { area, hasFoot }: RecordRows,
  count: number,
  writesAt: (top: number) => CellWrite[],
): void {
  const under = (row: number): Area => ({ ...area, top: row + 1, bottom: row + count });
  const added = under(area.bottom);
  const table = tablesOn(sheet).find((each) => overlaps(each.area, { ...area, top: area.bottom }));
  const isFull = table?.body.bottom === area.bottom;
  if (table && isFull && isFree(sheet, under(table.area.bottom))) {
    enterCells(book, sheet, writesAt(table.area.bottom + 1));
    return;
  }
  const isTaken = [...sheet.cellsIn(added)].some(([, cell]) => hasContent(cell));
  if (isTaken || (hasFoot && !table))
    insertLines(book, sheet, { axis: ROWS, at: added.top, count, writes: writesAt(added.top) });
  else {
    const hasRecords = area.bottom >= area.top;
    if (hasRecords) copyLook(sheet, ROWS, area.bottom, added);
    enterCells(book, sheet, writesAt(added.top));
    if (table) fillCalculatedColumns(book, table, added);
    if (hasRecords) continueFormulas(book, sheet, ROWS, area.bottom, added);
  }
  // A sum under the records that starts lower down is the last group's, which the new rows join.
  const stretched = stretchRanges(
    book,
    sheet,
    ROWS,
    added,
    ({ top, bottom }) => bottom === area.bottom && (hasFoot || top <= area.top),
  );
  if (stretched.length > 0) book.warnings.add(`the ranges in ${fewPlaces(stretched)} were extended over the new rows.`);
}

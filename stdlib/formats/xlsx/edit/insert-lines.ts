import { type Axis, ROWS } from "../../formulas/move-areas.js";
import { type Area, areaText, contains } from "../../workbook/address.js";
import { element } from "../../xml/build.js";
import { fillCalculatedColumns, takeInRows } from "./grow-tables.js";
import { changedLines, changeLines } from "./move-lines.js";
import { continueFormulas, copyLook, modelFor } from "./neighbours.js";
import type { SheetEditor } from "./sheet-editor.js";
import { addListed, mergesOn } from "./sheet-ranges.js";
import { fewPlaces, stretchRanges } from "./stretch.js";
import { tablesOn } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";
import { type CellWrite, isFilled, writeCells } from "./write-cells.js";

export interface Insertion {
  axis: Axis;
  at: number;
  count: number;
  /** What the new lines hold, at their places after the insertion. */
  writes: readonly CellWrite[];
  /** Whether ranges that end just beside the new lines are stretched over them. */
  extend?: boolean | undefined;
}

/** A row whose cells are merged across passes that on, unless it would hide a value. */
function copyMerges(sheet: SheetEditor, model: number, added: Area, writes: readonly CellWrite[]): void {
  for (const merge of mergesOn(sheet).filter(({ top, bottom }) => top === model && bottom === model)) {
    const hidden = { ...added, left: merge.left + 1, right: merge.right };
    if (writes.some(([position, content]) => contains(hidden, position) && isFilled(content))) continue;
    for (let row = added.top; row <= added.bottom; row++) {
      addListed(
        sheet.root,
        "x:mergeCells",
        element("x:mergeCell", { ref: areaText({ ...merge, top: row, bottom: row }) }),
      );
    }
  }
}

/** Inserts rows or columns that look like their neighbours. Those with values also continue their formulas. */
export function insertLines(
  book: WorkbookEditor,
  sheet: SheetEditor,
  { axis, at, count, writes, extend }: Insertion,
): void {
  const change = { kind: "insert", axis, at, count } as const;
  const added = changedLines(change);
  const hasValues = writes.some(([, content]) => isFilled(content));
  const tables = axis === ROWS ? tablesOn(sheet) : [];
  const ending = tables.flatMap((table) => {
    const { body, hasTotals } = table;
    const isRecord = writes.some(
      ([{ column }, content]) => column >= body.left && column <= body.right && isFilled(content),
    );
    return body.bottom + 1 === at && (hasTotals || isRecord) ? { table, body } : [];
  });
  const before = ending.length > 0 ? at - 1 : modelFor(sheet, axis, at, hasValues);
  changeLines(book, sheet, change);
  const model = before === at ? at + count : before;
  if (model !== undefined) copyLook(sheet, axis, model, added, !hasValues && ending.length === 0);
  if (model !== undefined && hasValues && axis === ROWS) copyMerges(sheet, model, added, writes);
  writeCells(book, sheet, writes);
  for (const { table, body } of ending) takeInRows(book, table, body, { ...body, top: at, bottom: added.bottom });
  for (const table of tables) {
    const { body } = table;
    fillCalculatedColumns(book, table, added);
    const coversBody = (range: Area): boolean => range.top === added.bottom + 1 && range.bottom === body.bottom;
    if (body.top === at) stretchRanges(book, sheet, ROWS, { ...body, bottom: added.bottom }, coversBody);
  }
  const continued = model !== undefined && hasValues ? continueFormulas(book, sheet, axis, model, added) : 0;
  if (continued > 0) book.effects.push(`${continued} formula(s) of the neighbouring ${axis.name}s were continued`);
  // Only the ranges on the side that the new lines take after.
  const isOnSide = (range: Area): boolean => range[axis.first] < at === (before !== at);
  const stretched = extend ? stretchRanges(book, sheet, axis, added, isOnSide) : [];
  if (stretched.length > 0) book.effects.push(`they now count in ${fewPlaces(stretched)}`);
}

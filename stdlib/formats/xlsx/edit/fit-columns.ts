import { type Area, contains } from "../../workbook/address.js";
import { textOf } from "../../workbook/values.js";
import { COLUMN_PADDING, createRuler, textWidth } from "../display.js";
import { MAX_WIDTH, paddedWidth } from "../layout.js";
import { readStyles } from "../read-styles.js";
import { valueIn } from "./cell-values.js";
import { changeColumns, columnWidthOf } from "./columns.js";
import type { SheetEditor } from "./sheet-editor.js";
import { mergesOn } from "./sheet-ranges.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** Excel's limit. */
export const MAX_COLUMN_WIDTH = 255;

/** Gives the width that each column needs for its cells in an area: for figures alone, or for text too. */
function createGauge(
  book: WorkbookEditor,
): (sheet: SheetEditor, area: Area, withText: boolean, needs?: Map<number, number>) => Map<number, number> {
  const [measure, styles] = [createRuler(), readStyles(book.file.main.related("styles"))];
  const merges = new Map<SheetEditor, Area[]>();
  return (sheet, area, withText, needs = new Map()) => {
    if (!merges.has(sheet)) merges.set(sheet, mergesOn(sheet));
    for (const [position, cell] of sheet.cellsIn(area)) {
      const { format = "General", scale = 1, alwaysFits, bold } = styles[cell.style] ?? {};
      const value = withText || !cell.attributes.t || cell.attributes.t === "n" ? valueIn(book, cell) : null;
      const longest = (): number =>
        Math.min(MAX_WIDTH, Math.max(...textOf(value).split("\n").map(textWidth)) * (bold ? 1.08 : 1));
      const need =
        value === null || alwaysFits ? 0 : (typeof value === "number" ? measure(value, format) : longest()) * scale;
      if (need <= (needs.get(position.column) ?? 0) || merges.get(sheet)?.some((merge) => contains(merge, position)))
        continue;
      needs.set(position.column, need);
    }
    return needs;
  };
}

export function setWidth(sheet: SheetEditor, { left, right }: Area, width: number): void {
  changeColumns(sheet, [left, right], () => ({ width, customWidth: 1 }));
  for (let column = left; column <= right; column++) sheet.sized.add(column);
}

/** Makes each column as wide as its cells in an area need. */
export function fitColumns(book: WorkbookEditor, sheet: SheetEditor, area: Area): void {
  for (const [column, need] of createGauge(book)(sheet, area, true))
    setWidth(sheet, { ...area, left: column, right: column }, paddedWidth(need));
}

/** Widens a column in which a changed figure would show as ####, unless the edit itself gave it its width. */
export function widenForFigures(book: WorkbookEditor): void {
  const changes = [...book.changed.filter(({ how }) => how && /written|added|calculated/.test(how)), ...book.restyled];
  // Calculating alone changes no width.
  if (changes.every(({ how }) => how === "calculated")) return;
  const gauge = createGauge(book);
  for (const sheet of book.sheets) {
    const needs = new Map<number, number>();
    for (const change of changes) if (change.sheet === sheet) gauge(sheet, change.area, false, needs);
    for (const [column, need] of needs) {
      const width = columnWidthOf(sheet, column);
      if (width > 0 && need + COLUMN_PADDING > width && !sheet.sized.has(column))
        changeColumns(sheet, [column, column], () => ({ width: paddedWidth(need), customWidth: 1 }));
    }
  }
}

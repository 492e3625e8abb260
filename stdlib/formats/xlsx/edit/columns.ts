import { COLUMNS, type LineChange, type LineSpan, movedCells, withSpan } from "../../formulas/move-areas.js";
import { WHOLE_SHEET } from "../../workbook/address.js";
import { element } from "../../xml/build.js";
import type { Attributes, XmlElement } from "../../xml/element.js";
import type { SheetEditor } from "./sheet-editor.js";

/** Excel's 8.43 characters and their padding. */
const USUAL_WIDTH = 9.140625;

function spanOfColumn({ attributes }: XmlElement): LineSpan {
  return [Number(attributes.min) - 1, Number(attributes.max) - 1];
}

function over(column: XmlElement, [first, last]: LineSpan): XmlElement[] {
  return first > last ? [] : [column.clone().set({ min: first + 1, max: last + 1 })];
}

function store({ root }: SheetEditor, columns: XmlElement[]): void {
  root.removeAll("x:cols");
  columns.sort((a, b) => spanOfColumn(a)[0] - spanOfColumn(b)[0]);
  if (columns.length > 0) root.add(element("x:cols", {}, columns));
}

function listed({ root }: SheetEditor): XmlElement[] {
  return root.all("x:cols").flatMap((list) => list.all("x:col"));
}

/** A column's width, style and the like, if it has any of its own. */
export function columnSettings(sheet: SheetEditor, column: number): XmlElement["attributes"] | undefined {
  return listed(sheet).find((each) => spanOfColumn(each)[0] <= column && column <= spanOfColumn(each)[1])?.attributes;
}

function usualWidth({ root }: SheetEditor): number {
  const { defaultColWidth, baseColWidth = "8" } = root.child("x:sheetFormatPr")?.attributes ?? {};
  return Number(defaultColWidth) || USUAL_WIDTH + Number(baseColWidth) - 8;
}

/** In digits of the default font. */
export function columnWidthOf(sheet: SheetEditor, column: number): number {
  return Number(columnSettings(sheet, column)?.width ?? usualWidth(sheet));
}

/** Sets attributes on some columns. A span that holds others too is split. */
export function changeColumns(
  sheet: SheetEditor,
  [first, last]: LineSpan,
  change: (old: XmlElement["attributes"]) => Attributes,
): void {
  const [kept, inside]: [XmlElement[], XmlElement[]] = [[], []];
  // A column that is listed with no width has none.
  const plain = element("x:col", { width: usualWidth(sheet) });
  let next = first;
  for (const column of listed(sheet)) {
    const [min, max] = spanOfColumn(column);
    kept.push(...over(column, [min, Math.min(max, first - 1)]), ...over(column, [Math.max(min, last + 1), max]));
    if (max < first || min > last) continue;
    inside.push(...over(plain, [next, min - 1]), ...over(column, [Math.max(min, first), Math.min(max, last)]));
    next = max + 1;
  }
  inside.push(...over(plain, [next, last]));
  for (const column of inside) {
    const { min, max } = column.attributes;
    column.set({ ...change(column.attributes), min, max });
  }
  store(sheet, [...kept, ...inside]);
}

export function moveColumnSettings(sheet: SheetEditor, change: LineChange): void {
  const moved = listed(sheet).flatMap((column) =>
    movedCells(withSpan(WHOLE_SHEET, COLUMNS, spanOfColumn(column)), change).flatMap(({ left, right }) =>
      over(column, [left, right]),
    ),
  );
  store(sheet, moved);
}

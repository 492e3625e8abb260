import { emu } from "../../drawing/paint.js";
import type { Part } from "../../opc/package.js";
import {
  type Area,
  addressOf,
  contains,
  MAX_COLUMNS,
  MAX_ROWS,
  overlaps,
  type Position,
} from "../../workbook/address.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { hasContent } from "./cell-values.js";
import { columnSettings, columnWidthOf } from "./columns.js";
import type { SheetEditor } from "./sheet-editor.js";
import type { StoredCell } from "./stored-row.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** In points. */
export interface DrawingExtent {
  width: number;
  height: number;
}

/** A digit of the usual font is seven pixels wide. */
const POINTS_PER_DIGIT = 5.25;
const USUAL_HEIGHT = 15;
export const ANCHORS = ["xdr:twoCellAnchor", "xdr:oneCellAnchor", "xdr:absoluteAnchor"];
/** The anchors that `place` made, and has itself warned of. */
const placed = new WeakSet<XmlElement>();

function columnPoints(sheet: SheetEditor, column: number): number {
  return isTrue(columnSettings(sheet, column)?.hidden) ? 0 : columnWidthOf(sheet, column) * POINTS_PER_DIGIT;
}

function rowPoints(sheet: SheetEditor, row: number): number {
  const { ht, hidden } = sheet.row(row)?.attributes ?? {};
  return isTrue(hidden)
    ? 0
    : Number(ht ?? sheet.root.child("x:sheetFormatPr")?.attributes.defaultRowHeight ?? USUAL_HEIGHT);
}

export function extentOf(sheet: SheetEditor, { top, left, bottom, right }: Area): DrawingExtent {
  const sum = (first: number, last: number, size: typeof rowPoints): number =>
    Array.from({ length: last - first + 1 }, (_, at) => size(sheet, first + at)).reduce((a, b) => a + b);
  return { width: sum(left, right, columnPoints), height: sum(top, bottom, rowPoints) };
}

/** The line in which a length from the start of another ends, and how far into it. */
function endOf(
  start: number,
  length: number,
  limit: number,
  size: (line: number) => number,
): [line: number, offset: number] {
  let [line, left] = [start, length];
  for (; line < limit - 1 && left >= size(line) - 0.01; line++) left -= size(line);
  return [line, emu(Math.max(left, 0))];
}

/** The part that holds what is drawn on a sheet. It is added if there is none. */
export function drawingOf({ part, root }: SheetEditor): Part {
  const own = part.relationship(root.child("x:drawing")?.attributes["r:id"])?.part;
  if (own) return own;
  const added = part.add("drawing", element("xdr:wsDr"));
  root.put(element("x:drawing", { "r:id": added.id }));
  return added.part;
}

export function freeShapeId(drawing: Part): number {
  return Math.max(1, ...drawing.xml.descendants("xdr:cNvPr").map(({ attributes }) => Number(attributes.id) || 0)) + 1;
}

/** The cells that a drawing lies over. One with a size in place of a second corner is given as its first cell. */
export function areaUnder(anchor: XmlElement | undefined): Area | undefined {
  const [from, to = from] = anchor?.all("xdr:from", "xdr:to") ?? [];
  const line = (corner: XmlElement | undefined, name: string): number => Number(corner?.child(name)?.text);
  return (
    from && {
      top: line(from, "xdr:row"),
      left: line(from, "xdr:col"),
      bottom: line(to, "xdr:row"),
      right: line(to, "xdr:col"),
    }
  );
}

/** A drawing's charts or pictures, in the order that `describe` gives. */
export function drawingItems(
  drawing: Part | undefined,
  ...names: string[]
): Array<{ item: XmlElement; anchor: XmlElement | undefined }> {
  const items = drawing?.xml.descendants(...names).filter((item) => !item.ancestor("mc:Fallback")) ?? [];
  return items.map((item) => ({ item, anchor: item.ancestor(...ANCHORS) }));
}

/** The cells whose middle a drawing hides. */
function hiddenBy(sheet: SheetEditor, anchor: XmlElement): Area | undefined {
  const [area, [from, to]] = [areaUnder(anchor), anchor.all("xdr:from", "xdr:to")];
  if (!area || !from || !to) return undefined;
  const isPastMiddle = (corner: XmlElement, offset: string, points: number): number =>
    Number(Number(corner.child(offset)?.text) > emu(points / 2));
  return {
    top: area.top + isPastMiddle(from, "xdr:rowOff", rowPoints(sheet, area.top)),
    left: area.left + isPastMiddle(from, "xdr:colOff", columnPoints(sheet, area.left)),
    bottom: area.bottom - 1 + isPastMiddle(to, "xdr:rowOff", rowPoints(sheet, area.bottom)),
    right: area.right - 1 + isPastMiddle(to, "xdr:colOff", columnPoints(sheet, area.right)),
  };
}

/** Warns of values that were put in empty cells behind a drawing that the file already had. */
export function reportCovered(book: WorkbookEditor): void {
  for (const sheet of book.sheets) {
    const added = book.changed.filter((change) => change.sheet === sheet && change.how === "added");
    const anchors = added.length > 0 ? sheet.part.related("drawing")?.xml.all(...ANCHORS) : undefined;
    for (const anchor of anchors?.filter((each) => !placed.has(each)) ?? []) {
      const hidden = hiddenBy(sheet, anchor);
      const isHidden = ([position, cell]: [Position, StoredCell]): boolean =>
        hasContent(cell) && added.some(({ area }) => contains(area, position));
      const found =
        hidden && added.some(({ area }) => overlaps(area, hidden)) && [...sheet.cellsIn(hidden)].find(isHidden);
      if (!found) continue;
      book.warnings.add(
        `${book.placeOf(sheet, found[0])} lies behind a chart, picture or shape. Insert rows or columns to make room first.`,
      );
    }
  }
}

/** Puts a chart's frame or a picture on a sheet, and warns if it hides anything. */
export function place(
  book: WorkbookEditor,
  sheet: SheetEditor,
  corner: Position,
  { width, height }: DrawingExtent,
  item: XmlElement,
): void {
  const [right, across] = endOf(corner.column, width, MAX_COLUMNS, (column) => columnPoints(sheet, column));
  const [bottom, down] = endOf(corner.row, height, MAX_ROWS, (row) => rowPoints(sheet, row));
  const covered = {
    top: corner.row,
    left: corner.column,
    bottom: bottom - Number(down === 0),
    right: right - Number(across === 0),
  };
  const { xml: root } = drawingOf(sheet);
  const hidden = [...sheet.cellsIn(covered)].find(([, cell]) => hasContent(cell))?.[0];
  const hides = (other: Area | undefined): boolean =>
    other !== undefined &&
    other.top < covered.bottom &&
    covered.top < other.bottom &&
    other.left < covered.right &&
    covered.left < other.right;
  const what = hidden
    ? `what ${addressOf(hidden)} holds`
    : root
        .all(...ANCHORS)
        .map(areaUnder)
        .some(hides) && "another chart or picture";
  if (what)
    book.warnings.add(
      `the ${item.name === "xdr:pic" ? "picture" : "chart"} at ${book.placeOf(sheet, corner)} covers ${what}. Put it where the sheet is empty.`,
    );
  const at = (name: string, column: number, x: number, row: number, y: number): XmlElement =>
    element(
      name,
      {},
      Object.entries({ col: column, colOff: x, row, rowOff: y }).map(([key, value]) =>
        element(`xdr:${key}`, {}, `${value}`),
      ),
    );
  const corners = [at("xdr:from", corner.column, 0, corner.row, 0), at("xdr:to", right, across, bottom, down)];
  const anchor = xml`<xdr:twoCellAnchor editAs="oneCell">${corners}${item}<xdr:clientData/></xdr:twoCellAnchor>`;
  root.append(anchor);
  placed.add(anchor);
}

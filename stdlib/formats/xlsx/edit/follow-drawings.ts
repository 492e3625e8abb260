import { type LineChange, type LineSpan, movedLine, movedPosition, ROWS } from "../../formulas/move-areas.js";
import { addressOf, cornerOf, type Position } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
import { changeVml } from "./formula-sites.js";
import type { SheetEditor } from "./sheet-editor.js";
import { refOf } from "./sheet-ranges.js";

const SHAPE = /<((?:\w+:)?shape)\s.*?<\/\1>/gs;
const IS_NOTE = /ObjectType=["']Note/;
const field = (name: string): RegExp => new RegExp(`(?<=<(?:\\w+:)?${name}>)[^<]*`);
const [ROW, COLUMN, ANCHOR] = [field("Row"), field("Column"), field("Anchor")];

/** The lines where a drawing starts and ends after a change. It is never squashed to nothing. */
function movedEdges([from, to]: LineSpan, change: LineChange, stretches: boolean): LineSpan {
  const start = movedLine(from, change) ?? change.at;
  const end = movedLine(to, change) ?? change.at;
  return stretches && change.kind !== "move" && end > start ? [start, end] : [start, start + to - from];
}

function followAnchor(anchor: XmlElement, change: LineChange): void {
  const { editAs = "twoCell", sizeWithCells } = anchor.attributes;
  const name = change.axis === ROWS ? "xdr:row" : "xdr:col";
  const [from, to] = anchor.all("xdr:from", "xdr:to", "x:from", "x:to").map((corner) => corner.child(name));
  if (!from || editAs === "absolute") return;
  const stretches = anchor.name === "x:anchor" ? sizeWithCells === "1" : editAs === "twoCell";
  const [start, end] = movedEdges([Number(from.text), Number((to ?? from).text)], change, stretches);
  from.text = `${start}`;
  if (to) to.text = `${end}`;
}

/** An old-style shape's anchor is a column, an offset, a row and an offset, for each of two corners. */
function shifted(shape: string, by: (corner: Position) => Position): string {
  return shape.replace(ANCHOR, (text) => {
    const numbers = text.split(",").map(Number);
    const { row, column } = by({ row: numbers[2] ?? 0, column: numbers[0] ?? 0 });
    if (row === 0 && column === 0) return text;
    return numbers.map((number, at) => Math.max(0, number + ([column, 0, row, 0][at % 4] as number))).join(", ");
  });
}

function changeShapes({ part, root }: SheetEditor, change: (shape: string) => string): void {
  const vml = part.relationship(root.child("x:legacyDrawing")?.attributes["r:id"])?.part;
  if (vml) changeVml(vml, (text) => text.replace(SHAPE, change));
}

/** Puts each of a sheet's notes and comments on the cell that `to` gives, or removes it. */
export function moveNotes(sheet: SheetEditor, to: (position: Position) => Position | undefined): void {
  for (const { id, type, part } of sheet.part.relationships) {
    const notes = /^(comments|threadedComment)$/.test(type)
      ? part?.xml.descendants("x:comment", "xtc:threadedComment")
      : undefined;
    for (const note of notes ?? []) {
      const area = refOf(note);
      const moved = area && to(cornerOf(area));
      if (moved) note.set({ ref: addressOf(moved) });
      else note.remove();
    }
    if (notes?.every((note) => !note.parent)) sheet.part.unlink(id);
  }
  changeShapes(sheet, (shape) => {
    if (!IS_NOTE.test(shape)) return shape;
    const old = { row: Number(ROW.exec(shape)?.[0]), column: Number(COLUMN.exec(shape)?.[0]) };
    const moved = to(old);
    if (!moved) return "";
    const placed = shape.replace(ROW, `${moved.row}`).replace(COLUMN, `${moved.column}`);
    return shifted(placed, () => ({ row: moved.row - old.row, column: moved.column - old.column }));
  });
}

/** Moves a sheet's charts, pictures, shapes, controls and notes with the cells under them. */
export function followInDrawings(sheet: SheetEditor, change: LineChange): void {
  moveNotes(sheet, (position) => movedPosition(position, change));
  if (change.kind === "move" && change.within) return;
  for (const root of [sheet.root, ...sheet.part.allRelated("drawing").map(({ xml }) => xml)]) {
    for (const anchor of root.descendants("xdr:twoCellAnchor", "xdr:oneCellAnchor", "x:anchor"))
      followAnchor(anchor, change);
  }
  const { name } = change.axis;
  const distance = (corner: Position): Position => ({
    row: 0,
    column: 0,
    [name]: (movedLine(corner[name], change) ?? change.at) - corner[name],
  });
  changeShapes(sheet, (shape) => (IS_NOTE.test(shape) ? shape : shifted(shape, distance)));
}

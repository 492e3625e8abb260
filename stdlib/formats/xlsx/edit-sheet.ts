import { areaAt, areaText, type Position, parseArea, positionOf } from "../workbook/address.js";
import { XmlScanner } from "../xml/scanner.js";
import { applyEdits, parseXml, type XmlEdit } from "../xml/tree.js";
import { insertAt, setAttributes, withAttributes, withPrefix } from "./markup.js";
import { columnIndex, rowIndex } from "./read-sheet.js";

/** Hands out the markup of the cells to be written, in reading order. */
class Pending {
  readonly cells: Position[];
  prefix = "";
  private next = 0;
  private readonly markup: (position: Position) => string;

  constructor(keys: Iterable<number>, markup: (position: Position) => string) {
    this.cells = [...new Set(keys)].sort((a, b) => a - b).map(positionOf);
    this.markup = markup;
  }

  get row(): number {
    return this.cells[this.next]?.row ?? Number.POSITIVE_INFINITY;
  }

  isAt(row: number, column: number): boolean {
    return this.row === row && this.cells[this.next]?.column === column;
  }

  /** Those of a row that lie left of a column. */
  takeCells(row: number, before = Number.POSITIVE_INFINITY): string {
    let xml = "";
    while (this.row === row && Number(this.cells[this.next]?.column) < before) {
      xml += withPrefix(this.prefix, this.markup(this.cells[this.next++] as Position));
    }
    return xml;
  }

  /** New rows, for those above a row. */
  takeRows(before = Number.POSITIVE_INFINITY): string {
    let xml = "";
    while (this.row < before)
      xml += `<${this.prefix}row r="${this.row + 1}">${this.takeCells(this.row)}</${this.prefix}row>`;
    return xml;
  }
}

/** From the tag of an element that may be `<a/>`: an opening tag that content can follow. */
function opened(tag: XmlScanner): string {
  return tag.source.slice(tag.start, tag.end).replace(/\s*\/>$/, ">");
}

function editRow(tag: XmlScanner, row: number, pending: Pending, edits: XmlEdit[]): void {
  const whole = tag.empty ? `${pending.takeCells(row)}</${tag.prefix}row>` : "";
  // `spans` is only a hint, which new cells would make wrong.
  edits.push({ start: tag.start, end: tag.end, text: withAttributes(opened(tag), { spans: null }) + whole });
  if (tag.empty) return;
  let [column, end] = [-1, tag.end];
  while (tag.next() && !tag.closes("row")) {
    if (!tag.opens("c")) continue;
    column = columnIndex(tag, column);
    const { start } = tag;
    tag.readText();
    end = tag.end;
    const before = pending.takeCells(row, column);
    if (pending.isAt(row, column)) edits.push({ start, end, text: before + pending.takeCells(row, column + 1) });
    else if (before) edits.push(insertAt(start, before));
  }
  edits.push(insertAt(end, pending.takeCells(row)));
}

function grownDimension(tag: XmlScanner, cells: readonly Position[]): XmlEdit {
  const area = parseArea(tag.attribute("ref") ?? "") ?? areaAt({ row: 0, column: 0 });
  for (const { row, column } of cells) {
    [area.top, area.bottom] = [Math.min(area.top, row), Math.max(area.bottom, row)];
    [area.left, area.right] = [Math.min(area.left, column), Math.max(area.right, column)];
  }
  return setAttributes(tag.source, { start: tag.start, innerStart: tag.end }, { ref: areaText(area) });
}

/** A sheet's part with some cells, given by `keyOf`, replaced or added. Every other character stays. */
export function withCells(xml: string, keys: Iterable<number>, markup: (position: Position) => string): string {
  const pending = new Pending(keys, markup);
  const edits: XmlEdit[] = [];
  let row = -1;
  for (const tag = new XmlScanner(xml); pending.row !== Number.POSITIVE_INFINITY && tag.next(); ) {
    if (tag.opens("dimension")) edits.push(grownDimension(tag, pending.cells));
    else if (tag.closes("sheetData")) edits.push(insertAt(tag.start, pending.takeRows()));
    else if (tag.opens("sheetData")) {
      pending.prefix = tag.prefix;
      if (!tag.empty) continue;
      edits.push({
        start: tag.start,
        end: tag.end,
        text: `${opened(tag)}${pending.takeRows()}</${tag.prefix}sheetData>`,
      });
    } else if (tag.opens("row")) {
      row = rowIndex(tag, row);
      if (pending.row < row) edits.push(insertAt(tag.start, pending.takeRows(row)));
      if (pending.row === row) editRow(tag, row, pending, edits);
    }
  }
  if (pending.row !== Number.POSITIVE_INFINITY) throw new Error("there is no place for cells");
  return applyEdits(xml, edits);
}

/** A sheet's part with one column's width set. A span of columns that holds it is split. */
export function withWidth(xml: string, column: number, width: number): string {
  const tag = new XmlScanner(xml);
  while (tag.next() && !tag.opens("cols") && !tag.opens("sheetData"));
  const { start, prefix } = tag;
  const hasColumns = tag.opens("cols");
  if (hasColumns) tag.readText();
  const source = hasColumns ? xml.slice(start, tag.end) : "<cols/>";
  const spans = parseXml(source).children.map(({ attributes, start, end }) => ({
    min: Number(attributes.min),
    max: Number(attributes.max),
    markup: source.slice(start, end),
  }));
  const at = column + 1;
  const own = spans.find(({ min, max }) => min <= at && at <= max)?.markup ?? `<${prefix}col/>`;
  const pieces = [
    ...spans.map((span) => ({ ...span, max: Math.min(span.max, at - 1) })),
    { min: at, max: at, markup: withAttributes(own, { width, customWidth: 1 }) },
    ...spans.map((span) => ({ ...span, min: Math.max(span.min, at + 1) })),
  ].filter(({ min, max }) => min <= max);
  const text = pieces.map(({ min, max, markup }) => withAttributes(markup, { min, max })).join("");
  return applyEdits(xml, [
    { start, end: hasColumns ? tag.end : start, text: `<${prefix}cols>${text}</${prefix}cols>` },
  ]);
}

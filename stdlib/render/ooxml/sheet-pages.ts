// A sheet is shown as on a screen, with its row numbers and column letters, and is cut into pages of about a screenful.

import type { Part } from "../../formats/opc/package.js";
import { EMU_PER_POINT, POINTS_PER_PIXEL } from "../../formats/units.js";
import { type Area, MAX_COLUMNS, MAX_ROWS, overlaps } from "../../formats/workbook/address.js";
import { textWidth } from "../../formats/xlsx/display.js";
import { ANCHORS, areaUnder } from "../../formats/xlsx/edit/drawings.js";
import { frozenOn } from "../../formats/xlsx/edit/panes.js";
import type { SheetEditor } from "../../formats/xlsx/edit/sheet-editor.js";
import { columnSpanAt, type XlsxSheet } from "../../formats/xlsx/read-sheet.js";
import type { XmlElement } from "../../formats/xml/element.js";
import type { SheetPage } from "./protocol.js";

/** Rows or columns. Sizes are a screen's pixels. */
interface Axis {
  limit: number;
  pageSize: number;
  sizeOf(line: number): number;
}

type Span = [first: number, last: number];

const PAGE = { width: 1500, height: 1000 };
const [DIGIT, LINE] = [7, 20];
const PIXELS_PER_POINT = 1 / POINTS_PER_PIXEL;
const EMU_PER_PIXEL = EMU_PER_POINT * POINTS_PER_PIXEL;
const MAX_ROW_HEIGHT = 546;
/** A page grows by up to this many times, to hold a chart or picture whole. */
const MOST_GROWTH = 2;
/** Frozen panes are repeated on each page if they take no more of it than this. */
const FROZEN_SHARE = 0.4;
/** Shorter text can't run far out of its cell, and isn't measured. */
const SHORT_TEXT = 8;
const SIZED_ROW = /<(?:\w+:)?row\s(?=[^>]*?\br=["'](\d+))[^>]*?\bht=["']([\d.]+)/g;

function columnsOf(sheet: XlsxSheet): Axis {
  const widths: number[] = [];
  const sizeOf = (column: number): number => {
    widths[column] ??= DIGIT * (columnSpanAt(sheet, column)?.width ?? sheet.defaultWidth);
    return widths[column];
  };
  return { limit: MAX_COLUMNS, pageSize: PAGE.width, sizeOf };
}

function wraps(sheet: XlsxSheet, row: number, column: number): boolean {
  return sheet.appearances[sheet.styles[row]?.[column] ?? 0]?.wraps === true;
}

function rowsOf(sheet: XlsxSheet, { part, root }: SheetEditor, columns: Axis): Axis {
  const usual = Number(root.child("x:sheetFormatPr")?.attributes.defaultRowHeight) * PIXELS_PER_POINT || LINE;
  const heights: number[] = [];
  for (const [text] of part.pieces("</row>"))
    for (const [, row, height] of text.matchAll(SIZED_ROW))
      heights[Number(row) - 1] = Number(height) * PIXELS_PER_POINT;
  const fitted = (row: number): number => {
    let lines = 1;
    sheet.rows[row]?.forEach((value, column) => {
      const room = columns.sizeOf(column) / DIGIT;
      if (typeof value !== "string" || room === 0 || !wraps(sheet, row, column)) return;
      const needed = value.split("\n").reduce((sum, line) => sum + Math.ceil((line.length + 1) / room), 0);
      lines = Math.max(lines, needed);
    });
    return Math.min(MAX_ROW_HEIGHT, Math.max(usual, lines > 1 ? lines * LINE : 0));
  };
  const sizeOf = (row: number): number => (sheet.hiddenRows.has(row) ? 0 : (heights[row] ?? fitted(row)));
  return { limit: MAX_ROWS, pageSize: PAGE.height, sizeOf };
}

/** The line in which a length from the start of another ends. */
function reach({ limit, sizeOf }: Axis, first: number, length: number): number {
  let line = first;
  for (let left = length - sizeOf(line); left > 0 && line < limit - 1; left -= sizeOf(line)) line++;
  return line;
}

function areaOfDrawing(anchor: XmlElement, rows: Axis, columns: Axis): Area {
  const pixels = (text: string | undefined): number => Number(text) / EMU_PER_PIXEL || 0;
  const { top = 0, left = 0, bottom = 0, right = 0 } = areaUnder(anchor) ?? {};
  if (anchor.child("xdr:to")) return { top, left, bottom, right };
  const { cx, cy } = anchor.child("xdr:ext")?.attributes ?? {};
  const { x = anchor.child("xdr:from", "xdr:colOff")?.text, y = anchor.child("xdr:from", "xdr:rowOff")?.text } =
    anchor.child("xdr:pos")?.attributes ?? {};
  return {
    top: reach(rows, top, pixels(y)),
    left: reach(columns, left, pixels(x)),
    bottom: reach(rows, top, pixels(y) + pixels(cy)),
    right: reach(columns, left, pixels(x) + pixels(cx)),
  };
}

/** The last column that a row's values reach, with text that runs on into empty cells. -1 if it has none. */
function endOfRow(sheet: XlsxSheet, row: number, columns: Axis): number {
  const values = sheet.rows[row] ?? [];
  const last = values.length - 1;
  const text = values[last];
  if (typeof text !== "string" || text.length <= SHORT_TEXT || wraps(sheet, row, last)) return last;
  const scale = sheet.appearances[sheet.styles[row]?.[last] ?? 0]?.scale ?? 1;
  return reach(columns, last, Math.min(PAGE.width, DIGIT * scale * textWidth(text.slice(0, PAGE.width))));
}

/** Cuts the lines up to `last` into spans of a page each. A cut goes before or after a drawing, if it can. */
function cut(axis: Axis, [first, last]: Span, room: number, drawings: Span[]): Span[] {
  const spans: Span[] = [];
  const split = (end: number): Span | undefined => drawings.find(([from, to]) => from <= end && end < to);
  for (let start = first; start <= last; ) {
    // The last page takes what would be a sliver.
    const isLast = reach(axis, start, room * 1.2) >= last;
    const even = isLast ? last : Math.max(start, reach(axis, start, room + 1) - 1);
    let [before, after] = [even, even];
    for (let over = split(before); over; over = split(before)) before = over[0] - 1;
    for (let over = split(after); over; over = split(after)) after = over[1];
    const canGrow = after > even && after <= reach(axis, start, room * MOST_GROWTH);
    const isBeforeBetter = before >= start && (!canGrow || even - before < after - even);
    const end = isBeforeBetter ? before : canGrow ? after : even;
    spans.push([start, end]);
    start = end + 1;
  }
  return spans;
}

/** How many frozen lines are repeated, and the room that they leave. */
function frozenPart(axis: Axis, lines: number, last: number): [lines: number, room: number] {
  if (!(lines > 0 && lines <= last && reach(axis, 0, axis.pageSize * FROZEN_SHARE) >= lines)) return [0, axis.pageSize];
  const sizes = Array.from({ length: lines }, (_, line) => axis.sizeOf(line));
  return [lines, sizes.reduce((room, size) => room - size, axis.pageSize)];
}

/** The one page of a chart's own sheet. */
export function pageOfChart(index: number, part: Part | undefined): SheetPage {
  const { cx, cy } = part?.related("drawing")?.xml.child("xdr:absoluteAnchor", "xdr:ext")?.attributes ?? {};
  const pixels = (size: string | undefined, most: number): number =>
    Number(size) > 0 ? Math.min(Math.ceil(Number(size) / EMU_PER_PIXEL) + 1, most * MOST_GROWTH) : most;
  const chart = { width: pixels(cx, PAGE.width), height: pixels(cy, PAGE.height) };
  const area = { top: 0, left: 0, bottom: Math.ceil(chart.height / LINE), right: Math.ceil(chart.width / LINE) };
  return { sheet: index, area, chart, frozen: { rows: 0, columns: 0 } };
}

/** Across and then down, leaving out those with nothing on them. There is always one. */
export function pagesOfSheet(index: number, sheet: XlsxSheet, editor: SheetEditor): SheetPage[] {
  const columns = columnsOf(sheet);
  const rows = rowsOf(sheet, editor, columns);
  const anchors = editor.part.related("drawing")?.xml.descendants(...ANCHORS) ?? [];
  const drawings = anchors
    .map((anchor) => areaOfDrawing(anchor, rows, columns))
    .filter(({ top, left, bottom, right }) => top >= 0 && left >= 0 && bottom < MAX_ROWS && right < MAX_COLUMNS);
  const ends = Array.from(sheet.rows, (_, row) => (sheet.hiddenRows.has(row) ? -1 : endOfRow(sheet, row, columns)));
  const filled = drawings.concat(sheet.merges.filter(({ top, left }) => sheet.rows[top]?.[left] !== undefined));
  let lastRow = filled.reduce((most, { bottom }) => Math.max(most, bottom), ends.length - 1);
  let lastColumn = [...ends, ...filled.map(({ right }) => right)].reduce((most, end) => Math.max(most, end), -1);
  // Empty cells with a border or a fill, as a form has, count as far as the first page goes.
  for (let row = 0, end = reach(rows, 0, PAGE.height); row < end; row++) {
    const styled = Math.min((sheet.styles[row]?.length ?? 0) - 1, reach(columns, 0, PAGE.width) - 1);
    if (styled >= 0) [lastRow, lastColumn] = [Math.max(lastRow, row), Math.max(lastColumn, styled)];
  }
  // One empty line shows that the sheet ends there.
  [lastRow, lastColumn] = [Math.min(lastRow + 1, MAX_ROWS - 1), Math.min(lastColumn + 1, MAX_COLUMNS - 1)];

  const panes = frozenOn(editor);
  const [frozenRows, height] = frozenPart(rows, panes?.rows ?? 0, lastRow);
  const [frozenColumns, width] = frozenPart(columns, panes?.columns ?? 0, lastColumn);
  const tall = drawings.map(({ top, bottom }): Span => [top, bottom]);
  const wide = drawings.map(({ left, right }): Span => [left, right]);
  const across = cut(columns, [frozenColumns, lastColumn], width, wide);
  const areas = cut(rows, [frozenRows, lastRow], height, tall).flatMap(([top, bottom], down) => {
    const from = down === 0 ? 0 : top;
    const shown = ends.slice(from, bottom + 1).flatMap((end, at) => (end === -1 ? [] : { end, row: from + at }));
    return across.flatMap(([left, right], at) => {
      const area = { top, left, bottom, right };
      const hasValues = shown.some(
        ({ row, end }) =>
          end >= (at === 0 ? 0 : left) &&
          (end <= right || sheet.rows[row]?.slice(at === 0 ? 0 : left, right + 1).some((value) => value !== undefined)),
      );
      return hasValues || down + at === 0 || drawings.some((drawing) => overlaps(drawing, area)) ? area : [];
    });
  });
  return areas.map((area) => ({ sheet: index, area, frozen: { rows: frozenRows, columns: frozenColumns } }));
}

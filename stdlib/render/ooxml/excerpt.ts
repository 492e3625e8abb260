// The viewer takes about a kilobyte for each cell that it is given, so of a large sheet it gets the rows around a page.
import { addressOf, parseArea } from "../../formats/workbook/address.js";
import { DateValue, serialOf, textOf } from "../../formats/workbook/values.js";
import type { SheetEditor } from "../../formats/xlsx/edit/sheet-editor.js";
import type { XlsxSheet } from "../../formats/xlsx/read-sheet.js";
import { escapeXml } from "../../formats/xml/escape.js";

/** The first and last row. */
export type Excerpt = readonly [top: number, bottom: number];

/** Conditional formats that compare a cell with all the others in their range. */
const RANKING = /^(colorScale|dataBar|iconSet|top10|aboveAverage|duplicateValues|uniqueValues)$/;
/** Rules often refer to a cell at the head of the sheet, or in a neighbouring row. */
const [HEAD_ROWS, NEIGHBOURS] = [50, 5];
export const MAX_RANKED_CELLS = 200_000;

/** The columns that a ranking format looks at. */
export function rankedColumns({ root }: SheetEditor, sheet: XlsxSheet): number[] {
  const rules = root.all("x:conditionalFormatting").filter(({ children }) => {
    return children.some(({ attributes }) => RANKING.test(attributes.type ?? ""));
  });
  const areas = rules.flatMap(({ attributes: { sqref = "" } }) =>
    sqref.split(" ").flatMap((ref) => parseArea(ref) ?? []),
  );
  const width = areas.length === 0 ? 0 : sheet.rows.reduce((most, row) => Math.max(most, row?.length ?? 0), 0);
  return [...Array(width).keys()].filter((column) =>
    areas.some(({ left, right }) => left <= column && column <= right),
  );
}

function bareCell(sheet: XlsxSheet, row: number, column: number, date1904: boolean): string {
  const value = sheet.rows[row]?.[column];
  const open = `<c r="${addressOf({ row, column })}"`;
  if (value === undefined || value === null) return "";
  if (typeof value === "number") return `${open}><v>${value}</v></c>`;
  if (value instanceof DateValue) return `${open}><v>${serialOf(value, date1904)}</v></c>`;
  return `${open} t="inlineStr"><is><t>${escapeXml(textOf(value))}</t></is></c>`;
}

/** A sheet's XML with only an excerpt's rows, and of the other rows the bare values in the `ranked` columns. */
export function excerptXml(
  editor: SheetEditor,
  sheet: XlsxSheet,
  [top, bottom]: Excerpt,
  ranked: number[],
  date1904: boolean,
): string {
  const merged = new Set(sheet.merges.flatMap((merge) => (merge.top < top && merge.bottom >= top ? merge.top : [])));
  return editor.xmlWith(
    (row) => row < HEAD_ROWS || (top - NEIGHBOURS <= row && row <= bottom + NEIGHBOURS) || merged.has(row),
    (row) => ranked.map((column) => bareCell(sheet, row, column, date1904)).join(""),
  );
}

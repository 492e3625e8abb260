import { isTotalLabel } from "../table/labels.js";
import { areaText, keyOf } from "../workbook/address.js";
import type { Draft } from "../workbook/draft.js";
import { DateValue } from "../workbook/values.js";
import { cellXml } from "./cell-xml.js";
import { type ColumnLayout, layOutColumn, linesIn } from "./layout.js";
import { DECLARATION, MAIN_NAMESPACE } from "./markup.js";
import type { Look, Styles } from "./styles.js";

const FACE = '<name val="Calibri"/><family val="2"/>';
const HEADER = {
  font: `<font><b/><sz val="11"/><color rgb="FFFFFFFF"/>${FACE}</font>`,
  fill: '<fill><patternFill patternType="solid"><fgColor rgb="FF1F3A5F"/></patternFill></fill>',
};
const TOTAL = {
  font: `<font><b/><sz val="11"/>${FACE}</font>`,
  border: '<border><left/><right/><top style="thin"/><bottom/><diagonal/></border>',
};
/** In points. Excel allows no taller row. */
const [LINE_HEIGHT, HEADER_PADDING, MAX_HEIGHT] = [15, 6, 409];
const FROZEN_HEADER = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
/** Columns wider than this together are printed sideways. */
const PORTRAIT_WIDTH = 90;
/** A table of fewer rows is taken in at a glance, and needs no filter. */
const FILTERED_ROWS = 20;

/** Text that follows figures is indented, or the two would touch. A header's figures keep clear of its filter button. */
function looksOf(
  columns: ColumnLayout[],
  isFiltered: boolean,
): Array<Record<"header" | "body" | "total", Look | undefined>> {
  const top = columns.some(({ wraps }) => wraps) ? ' vertical="top"' : "";
  return columns.map(({ isFigures, wraps }, at) => {
    const indent = !isFigures && columns[at - 1]?.isFigures ? ' horizontal="left" indent="1"' : "";
    const wrap = wraps ? ' wrapText="1"' : "";
    const across = isFigures ? ` horizontal="right"${isFiltered ? ' indent="2"' : ""}` : indent;
    const alignment = indent + top + wrap;
    return {
      header: { ...HEADER, alignment: `vertical="center"${across}${wrap}` },
      body: alignment ? { alignment } : undefined,
      total: { ...TOTAL, alignment },
    };
  });
}

/** A whole sheet: a frozen header, columns that fit, formats, a marked totals row, and a page one wide. */
export function sheetXml(draft: Draft, styles: Styles, date1904 = false): string {
  const { rows, hasHeader } = draft;
  const width = rows.reduce((widest, cells) => Math.max(widest, cells?.length ?? 0), 0);
  const columns = Array.from({ length: width }, (_, column) => layOutColumn(draft, column));
  const label = rows.at(-1)?.find((value) => typeof value === "string");
  const totalRow = hasHeader && rows.length > 2 && isTotalLabel(String(label)) ? rows.length - 1 : -1;
  const filterEnd = (totalRow === -1 ? rows.length : totalRow) - 1;
  const isFiltered = hasHeader && filterEnd >= FILTERED_ROWS;
  const looks = looksOf(columns, isFiltered);
  const rowXml = (row: number): string => {
    const role = hasHeader && row === 0 ? "header" : row === totalRow ? "total" : "body";
    const lines = columns.reduce((most, layout, at) => Math.max(most, linesIn(rows[row]?.[at], layout)), 1);
    const height = Math.min(lines * LINE_HEIGHT + (role === "header" ? HEADER_PADDING : 0), MAX_HEIGHT);
    // Joined, since text that is added to keeps every piece alive.
    const xml = [`<row r="${row + 1}"${height > LINE_HEIGHT ? ` ht="${height}" customHeight="1"` : ""}>`];
    columns.forEach((layout, column) => {
      const position = { row, column };
      const value = rows[row]?.[column] ?? null;
      const formula = draft.formulas.get(keyOf(position));
      const look = looks[column]?.[role];
      const usual =
        value instanceof DateValue ? layout.dateFormat : typeof value === "number" ? layout.numberFormat : "";
      const format = draft.cellFormats.get(keyOf(position)) ?? (usual || (formula && draft.columnFormats[column]));
      const base = look ? styles.withLook(look) : 0;
      const style = format ? styles.withFormat(base, format) : base;
      if (value !== null || formula || style) xml.push(cellXml(position, { value, formula, style }, date1904));
    });
    return `${xml.join("")}</row>`;
  };
  const through = (bottom: number): string => areaText({ top: 0, left: 0, bottom, right: Math.max(width - 1, 0) });
  const widths = columns.map(
    ({ width }, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`,
  );
  const isWide = columns.reduce((sum, { width }) => sum + width, 0) > PORTRAIT_WIDTH;
  return [
    `${DECLARATION}<worksheet xmlns="${MAIN_NAMESPACE}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>`,
    `<dimension ref="${through(Math.max(rows.length - 1, 0))}"/>`,
    `<sheetViews><sheetView workbookViewId="0">${hasHeader ? FROZEN_HEADER : ""}</sheetView></sheetViews>`,
    `<sheetFormatPr defaultRowHeight="${LINE_HEIGHT}"/>`,
    width > 0 ? `<cols>${widths.join("")}</cols>` : "",
    `<sheetData>${Array.from(rows.keys(), rowXml).join("")}</sheetData>`,
    isFiltered ? `<autoFilter ref="${through(filterEnd)}"/>` : "",
    `<pageSetup orientation="${isWide ? "landscape" : "portrait"}" fitToHeight="0"/></worksheet>`,
  ].join("");
}

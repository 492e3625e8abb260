import { sumBy } from "../../../../src/support/lists.js";
import { isTotalLabel } from "../../table/labels.js";
import { areaText, columnName, keyOf, quoteSheet } from "../../workbook/address.js";
import type { SheetDraft } from "../../workbook/draft.js";
import { DateValue } from "../../workbook/values.js";
import { element, xml } from "../../xml/build.js";
import { cellXml } from "../cell-xml.js";
import { type ColumnLayout, layOutColumns, ownDateFormat, wrappedLineCount } from "../layout.js";
import { freeze } from "./panes.js";
import type { SheetEditor } from "./sheet-editor.js";
import type { CellLook } from "./style-sheet.js";
import type { WorkbookEditor } from "./workbook-editor.js";

type RowRole = "header" | "body" | "total";

const HEADER: CellLook = { bold: true, color: "#FFFFFF", fill: "#1F3A5F", valign: "middle" };
const TOTAL: CellLook = { bold: true, borders: { top: { style: "thin" } } };
/** In points. Excel allows no taller row. */
const [LINE_HEIGHT, HEADER_PADDING, MAX_HEIGHT] = [15, 6, 409];
/** Columns wider than this together are printed sideways. */
const PORTRAIT_WIDTH = 90;
/** A table of fewer rows is taken in at a glance, and needs no filter. */
const FILTERED_ROWS = 20;

/** Adds an empty sheet after the others. */
export function addSheet(book: WorkbookEditor, name: string): SheetEditor {
  const root = xml`<x:worksheet>
    <x:dimension ref="A1"/><x:sheetViews><x:sheetView workbookViewId="0"/></x:sheetViews>
    <x:sheetFormatPr defaultRowHeight="${LINE_HEIGHT}"/><x:sheetData/>
  </x:worksheet>`;
  return book.sheet(book.addTab(name, book.file.main.add("worksheet", root).id));
}

/** Text that follows figures is indented, or the two would touch. A header's figures keep clear of its filter button. */
function looksOf(columns: ColumnLayout[], isFiltered: boolean): Array<Record<RowRole, CellLook>> {
  const top = columns.some(({ wraps }) => wraps) && { valign: "top" };
  return columns.map(({ isFigures, wraps }, at) => {
    const indent = !isFigures && columns[at - 1]?.isFigures && { indent: 1 };
    const wrap = wraps && { wrap: true };
    const across = isFigures ? { align: "right", ...(isFiltered && { indent: 2 }) } : indent;
    const body = { ...indent, ...top, ...wrap };
    return { header: { ...HEADER, ...across, ...wrap }, body, total: { ...TOTAL, ...body } };
  });
}

function* rowsXml(
  book: WorkbookEditor,
  draft: SheetDraft,
  columns: ColumnLayout[],
  looks: Array<Record<RowRole, CellLook>>,
  totalRow: number,
): Generator<string> {
  const { rows, hasHeader, formulas, cellFormats, columnFormats } = draft;
  const letters = columns.map((_, column) => columnName(column));
  const known = columns.map(() => ({
    header: new Map<string, number>(),
    body: new Map<string, number>(),
    total: new Map<string, number>(),
  }));
  const styleFor = (column: number, role: RowRole, format: string): number => {
    const styles = known[column]?.[role] as Map<string, number>;
    const style = styles.get(format);
    if (style !== undefined) return style;
    styles.set(format, book.styles.restyled(0, { ...looks[column]?.[role], format: format || undefined }));
    return styles.get(format) as number;
  };
  const [isPlain, wraps] = [formulas.size + cellFormats.size === 0, columns.some((layout) => layout.wraps)];
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row] ?? [];
    const role = hasHeader && row === 0 ? "header" : row === totalRow ? "total" : "body";
    const lines = wraps ? Math.max(...columns.map((layout, at) => wrappedLineCount(cells[at], layout))) : 1;
    const height = Math.min(lines * LINE_HEIGHT + (role === "header" ? HEADER_PADDING : 0), MAX_HEIGHT);
    const number = `${row + 1}`;
    let markup = `<row r="${number}"${height > LINE_HEIGHT ? ` ht="${height}" customHeight="1"` : ""}>`;
    for (let column = 0; column < columns.length; column++) {
      const layout = columns[column] as ColumnLayout;
      const value = cells[column] ?? null;
      const formula = isPlain ? undefined : formulas.get(keyOf({ row, column }));
      let format = isPlain ? undefined : cellFormats.get(keyOf({ row, column }));
      if (typeof value === "number") format ??= layout.numberFormat;
      else if (value instanceof DateValue)
        format ??= columnFormats[column] ?? ownDateFormat(value) ?? layout.dateFormat;
      else if (formula) format ??= columnFormats[column];
      const style = styleFor(column, role, format ?? "");
      if (value !== null || formula || style)
        markup += cellXml(letters[column] + number, style, value, formula, book.date1904);
    }
    yield `${markup}</row>`;
  }
}

/** Fills a new sheet: a frozen header, columns that fit, formats, a marked totals row, and a page one wide. */
export function fillSheet(book: WorkbookEditor, sheet: SheetEditor, draft: SheetDraft): void {
  const { rows, hasHeader } = draft;
  const width = rows.reduce((widest, cells) => Math.max(widest, cells?.length ?? 0), 0);
  const columns = layOutColumns(draft, width);
  const label = rows.at(-1)?.find((value) => typeof value === "string");
  const totalRow = hasHeader && rows.length > 2 && isTotalLabel(String(label)) ? rows.length - 1 : -1;
  const filterEnd = (totalRow === -1 ? rows.length : totalRow) - 1;
  const isFiltered = hasHeader && filterEnd >= FILTERED_ROWS;
  sheet.replaceRows(rowsXml(book, draft, columns, looksOf(columns, isFiltered), totalRow));
  const { root } = sheet;
  const through = (bottom: number): string =>
    areaText({ top: 0, left: 0, bottom: Math.max(bottom, 0), right: Math.max(width - 1, 0) });
  root.ensure("x:dimension").set({ ref: through(rows.length - 1) });
  const widths = columns.map(({ width }, at) => element("x:col", { min: at + 1, max: at + 1, width, customWidth: 1 }));
  if (width > 0) root.add(element("x:cols", {}, widths));
  if (isFiltered) root.add(element("x:autoFilter", { ref: through(filterEnd) }));
  const isWide = sumBy(columns, ({ width }) => width) > PORTRAIT_WIDTH;
  root.ensure("x:sheetPr", "x:pageSetUpPr").set({ fitToPage: 1 });
  root.add(element("x:pageSetup", { orientation: isWide ? "landscape" : "portrait", fitToHeight: 0 }));
  if (!hasHeader) return;
  freeze(sheet, 1, 0);
  book.define("_xlnm.Print_Titles", `${quoteSheet(draft.name)}!$1:$1`, book.indexOf(sheet));
}

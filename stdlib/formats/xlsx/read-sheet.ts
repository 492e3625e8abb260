import { shiftFormula } from "../formulas/tokens.js";
import type { Part } from "../opc/package.js";
import { columnOf, keyOf, MAX_COLUMNS, MAX_ROWS, parseArea } from "../workbook/address.js";
import type { Attachments } from "../workbook/attachments.js";
import { DAY_MS } from "../workbook/serials.js";
import { type DateValue, dateFromIso, ErrorValue, timeOf, type Value } from "../workbook/values.js";
import { checkSize, emptySheet, type Formula, type Sheet } from "../workbook/workbook.js";
import { XmlScanner } from "../xml/scanner.js";
import { isTrue } from "../xml/values.js";
import { PlainCell } from "./plain-cell.js";
import { readAttachments, type StoredLink } from "./read-attachments.js";
import { type CellStyle, numberAs } from "./read-styles.js";
import { type CellText, decodeString, readString, type SharedStrings } from "./strings.js";

export interface ColumnSpan {
  first: number;
  last: number;
  /** In digits of the default font, padding included. 0 if hidden. */
  width: number | undefined;
  style: number;
}

export interface XlsxSheet extends Sheet {
  appearances: readonly CellStyle[];
  columns: ColumnSpan[];
  defaultWidth: number;
  /** What-if tables, which only a spreadsheet program can fill. */
  hasDataTables?: boolean;
}

export interface SheetContext {
  path: string;
  strings: SharedStrings;
  styles: readonly CellStyle[];
  date1904: boolean;
}

/** Excel's 8.43 characters and their padding. */
const DEFAULT_WIDTH = 9.14;
/** No more room than this is made beforehand for a row's styles, which don't count towards a sheet's size. */
const MAX_ROOM = 64;
/** A row has room for no more than this past its last value. */
const MAX_SPARE = 4;
/** Four times what Excel lets one type, since a file adds prefixes. Some mistakes take squared time to pass over. */
const MAX_FORMULA_LENGTH = 32_767;

export function blankSheet(name: string, hidden: boolean): XlsxSheet {
  return { ...emptySheet(name, hidden), appearances: [], columns: [], defaultWidth: DEFAULT_WIDTH };
}

/** The index of the row that this tag opens. One with no number follows the last. */
export function rowIndex(tag: XmlScanner, previous: number): number {
  const row = Number(tag.attribute("r") ?? previous + 2) - 1;
  if (!(Number.isInteger(row) && row >= 0 && row < MAX_ROWS)) throw new Error(`there is a row ${row + 1}`);
  return row;
}

export function columnIndex(tag: XmlScanner, previous: number): number {
  const address = tag.attribute("r");
  const column = address === undefined ? previous + 1 : columnOf(address);
  if (column < 0 || column >= MAX_COLUMNS) throw new Error(`there is a cell ${address ?? "past the last column"}`);
  return column;
}

/** A row starts at the last row's length, since an array that grows takes twice the room. This cuts it to its own. */
function trimmed(cells: unknown[] | undefined): number {
  let length = cells?.length ?? 0;
  while (length > 0 && cells?.[length - 1] === undefined) length--;
  if (cells && length < cells.length) cells.length = length;
  return length;
}

class SheetReader {
  readonly links: StoredLink[] = [];
  private tag = new XmlScanner("");
  private readonly sheet: XlsxSheet;
  private readonly context: SheetContext;
  private readonly groups = new Map<string, Formula>();
  /** Dates repeat, and are slow to spell. */
  private readonly dates = new Map<number, DateValue | number>();
  private inData = false;
  private row = -1;
  private column = -1;
  /** The current row's, once it has any. */
  private values: Array<Value | undefined> | undefined;
  private styles: number[] | undefined;
  private lastWidth = 0;
  private lastStyledWidth = 0;
  /** The cells that the rows so far span. */
  private spanned = 0;

  constructor(sheet: XlsxSheet, context: SheetContext) {
    this.sheet = sheet;
    this.context = context;
  }

  readPiece(xml: string, bytes: Uint8Array): void {
    const tag = new XmlScanner(xml);
    const plain = new PlainCell(xml, bytes);
    this.tag = tag;
    while (tag.next()) {
      if (this.inData && tag.opens("c")) this.readCell();
      else if (this.inData && tag.opens("row")) this.startRow();
      else if (tag.opens("sheetData")) this.inData = !tag.empty;
      else if (tag.closes("sheetData")) this.inData = false;
      else if (!this.inData) this.readLayout();
      if (this.inData && this.row !== -1) tag.end = this.readPlainCells(plain, tag.end);
    }
  }

  finish(): void {
    if (this.inData) throw new Error("the XML ends among the cells");
    this.moveTo(-1);
    this.spellOutGroups();
  }

  private startRow(): void {
    this.moveTo(rowIndex(this.tag, this.row));
    if (isTrue(this.tag.attribute("hidden"))) this.sheet.hiddenRows.add(this.row);
  }

  private moveTo(row: number): void {
    const width = trimmed(this.values);
    // A formula that has no value yet will need its place.
    this.lastWidth = Math.max(width, Math.min(this.column + 1, width + MAX_SPARE));
    this.row = row;
    this.column = -1;
    this.lastStyledWidth = Math.min(trimmed(this.styles), MAX_ROOM);
    this.values = this.styles = undefined;
    this.spanned += width;
    checkSize(this.context.path, this.spanned);
  }

  /** Gives where they end. */
  private readPlainCells(plain: PlainCell, start: number): number {
    for (let end = start; ; end = plain.end) {
      if (plain.read(end) && plain.column < MAX_COLUMNS) this.putPlain(plain);
      else if (plain.readRowBreak(end) && plain.number <= MAX_ROWS) this.moveTo(plain.number - 1);
      else return end;
    }
  }

  private putPlain({ type, number, style, column }: PlainCell): void {
    this.column = column;
    if (type === "number") this.put(this.shown(number, style), style);
    else if (type === "shared") this.put(this.sharedString(number), style);
    else this.put(type === "boolean" ? number === 1 : undefined, style);
  }

  private readCell(): void {
    const { tag } = this;
    if (this.row === -1) throw new Error("a cell is outside any row");
    this.column = columnIndex(tag, this.column);
    const type = tag.attribute("t");
    const style = Number(tag.attribute("s") ?? 0);
    const metadata = tag.attribute("cm");
    let stored: string | undefined;
    let inline: CellText | undefined;
    for (const hasContent = !tag.empty; hasContent && tag.next() && !tag.closes("c"); ) {
      if (tag.opens("v")) stored = tag.readText();
      else if (tag.opens("f")) this.readFormula(metadata);
      else if (tag.opens("is")) inline = readString(tag, "is");
    }
    if (inline?.marked !== undefined) this.mark(inline.marked);
    this.put(inline?.text ?? (stored === undefined ? undefined : this.storedValue(stored, type, style)), style);
  }

  private put(value: Value | undefined, style: number): void {
    const { sheet, row, column } = this;
    if (style !== 0) {
      this.styles ??= sheet.styles[row] ??= new Array(this.lastStyledWidth);
      this.styles[column] = style;
    }
    if (value === undefined) return;
    this.values ??= sheet.rows[row] ??= new Array(this.lastWidth);
    this.values[column] = value;
  }

  private storedValue(stored: string, type: string | undefined, style: number): Value | undefined {
    if (type === "str" || type === "inlineStr") return decodeString(stored);
    if (stored.trim() === "") return undefined;
    if (type === "s") return this.sharedString(Number(stored));
    if (type === "b") return isTrue(stored.trim());
    if (type === "d") return dateFromIso(stored) ?? storedTime(stored);
    // Libraries write NaN and Infinity as they come, and Excel then refuses the file.
    return type === "e" || !Number.isFinite(Number(stored))
      ? new ErrorValue(stored)
      : this.shown(Number(stored), style);
  }

  private sharedString(index: number): string {
    const { texts, marked } = this.context.strings;
    const text = texts[index];
    if (marked.size > 0 && marked.has(index)) this.mark(marked.get(index) as string);
    if (text === undefined) throw new Error(`a cell refers to text number ${index}, which is missing`);
    return text;
  }

  private mark(text: string): void {
    this.sheet.marked.set(keyOf({ row: this.row, column: this.column }), text);
  }

  private shown(number: number, style: number): DateValue | number {
    const look = this.context.styles[style];
    if (look?.dateKind === undefined) return number;
    if (look.dateKind !== "date" || look.offset) return numberAs(number, look, this.context.date1904);
    let value = this.dates.get(number);
    if (value === undefined) {
      value = numberAs(number, look, this.context.date1904);
      this.dates.set(number, value);
    }
    return value;
  }

  private readFormula(metadata: string | undefined): void {
    const { tag, row, column } = this;
    const type = tag.attribute("t");
    const area = type === "array" ? parseArea(tag.attribute("ref") ?? "") : undefined;
    const group = type === "shared" ? tag.attribute("si") : undefined;
    const text = tag.readText().replace(/^=/, "");
    if (text.length > MAX_FORMULA_LENGTH) throw new Error(`a formula has over ${MAX_FORMULA_LENGTH} characters`);
    this.sheet.hasDataTables ||= type === "dataTable";
    if (text === "" && group === undefined) return;
    const formula = { row, column, text, area, group, metadata, spills: metadata !== undefined };
    if (text !== "" && group !== undefined) this.groups.set(group, formula);
    this.sheet.formulas.set(keyOf(formula), formula);
  }

  private spellOutGroups(): void {
    for (const formula of this.sheet.formulas.values()) {
      const first = formula.text === "" ? this.groups.get(formula.group ?? "") : undefined;
      if (first) formula.text = shiftFormula(first.text, formula.row - first.row, formula.column - first.column);
    }
  }

  private readLayout(): void {
    const { tag, sheet } = this;
    if (tag.opens("col")) {
      const { min, max, width, hidden, style } = tag.attributes();
      const shown = isTrue(hidden) ? 0 : width === undefined ? undefined : Number(width);
      sheet.columns.push({ first: Number(min) - 1, last: Number(max) - 1, width: shown, style: Number(style ?? 0) });
      const end = shown === 0 ? Math.min(Number(max), MAX_COLUMNS) : 0;
      for (let column = Math.max(Number(min) - 1, 0); column < end; column++) sheet.hiddenColumns.add(column);
    } else if (tag.opens("hyperlink")) {
      const { ref = "", ":id": id, location } = tag.attributes();
      this.links.push({ cell: ref, id, location });
    } else if (tag.opens("sheetPr")) {
      sheet.isFiltered ||= isTrue(tag.attribute("filterMode"));
    } else if (tag.opens("customSheetViews")) {
      // Their filters are not in force.
      tag.readText();
    } else if (tag.opens("filters") || tag.opens("customFilters")) {
      sheet.isFiltered = true;
    } else if (tag.opens("sheetFormatPr")) {
      const { defaultColWidth, baseColWidth = "8" } = tag.attributes();
      sheet.defaultWidth = Number(defaultColWidth) || DEFAULT_WIDTH + Number(baseColWidth) - 8;
    } else if (tag.opens("mergeCell")) {
      const area = parseArea(tag.attribute("ref") ?? "");
      if (area) sheet.merges.push(area);
    }
  }
}

/** Strict files store a time of day as `10:30:00`. */
function storedTime(text: string): Value {
  const onFirstDay = Date.parse(`1970-01-01T${text.replace(/^T|Z$/g, "")}Z`);
  return Number.isNaN(onFirstDay) ? text : timeOf(onFirstDay / DAY_MS);
}

/** Fills a blank sheet from its part. */
export function readSheet(part: Part, sheet: XlsxSheet, context: SheetContext): void {
  const reader = new SheetReader(sheet, context);
  for (const [xml, bytes] of part.pieces("</row>")) reader.readPiece(xml, bytes);
  reader.finish();
  const { links } = reader;
  sheet.appearances = context.styles;
  sheet.attachments = (): Attachments => readAttachments(part, links);
}

export function columnSpanAt(sheet: XlsxSheet, column: number): ColumnSpan | undefined {
  return sheet.columns.find(({ first, last }) => first <= column && column <= last);
}

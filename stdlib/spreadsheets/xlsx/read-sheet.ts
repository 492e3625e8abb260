import { XmlScanner } from "../../shared/ooxml/scanner.js";
import { shiftFormula } from "../formulas/tokens.js";
import { type Area, columnOf, keyOf, MAX_COLUMNS, MAX_ROWS, parseArea } from "../model/address.js";
import { type DateValue, dateFromIso, dateFromSerial, ErrorValue, timeOf, type Value } from "../model/values.js";
import { emptySheet, type Formula, type Sheet } from "../model/workbook.js";
import { isOn } from "./markup.js";
import { PlainCell } from "./plain-cell.js";
import { decodeString, readString } from "./strings.js";
import type { Styles } from "./styles.js";

export interface ColumnSpan {
  first: number;
  last: number;
  /** In digits of the default font, padding included. 0 if hidden. */
  width: number | undefined;
  style: number;
}

export interface XlsxSheet extends Sheet {
  /** Shaped like `rows`. A hole is style 0. */
  styles: Array<number[] | undefined>;
  columns: ColumnSpan[];
  defaultWidth: number;
  merges: Area[];
  /** What-if tables, which only a spreadsheet program can fill. */
  hasDataTables?: boolean;
}

export interface SheetContext {
  strings: readonly string[];
  styles: Styles;
  date1904: boolean;
}

/** Excel's 8.43 characters and their padding. */
const DEFAULT_WIDTH = 9.14;

export function blankSheet(name: string, hidden: boolean): XlsxSheet {
  return { ...emptySheet(name, hidden), styles: [], columns: [], defaultWidth: DEFAULT_WIDTH, merges: [] };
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

class SheetReader {
  private readonly tag: XmlScanner;
  private readonly plain: PlainCell;
  private readonly sheet: XlsxSheet;
  private readonly context: SheetContext;
  private readonly groups = new Map<string, Formula>();
  /** Dates repeat, and are slow to spell. */
  private readonly dates = new Map<number, DateValue | number>();
  private row = -1;
  private column = -1;

  constructor(xml: string, sheet: XlsxSheet, context: SheetContext) {
    this.tag = new XmlScanner(xml);
    this.plain = new PlainCell(xml);
    this.sheet = sheet;
    this.context = context;
  }

  read(): void {
    const { tag } = this;
    let inData = false;
    while (tag.next()) {
      if (inData && tag.opens("c")) this.readCell();
      else if (inData && tag.opens("row")) this.startRow();
      else if (tag.opens("sheetData")) inData = !tag.empty;
      else if (tag.closes("sheetData")) inData = false;
      else if (!inData) this.readLayout();
      if (inData && this.row !== -1) this.readPlainCells();
    }
    if (inData) throw new Error("the XML ends among the cells");
    this.spellOutGroups();
  }

  private startRow(): void {
    this.row = rowIndex(this.tag, this.row);
    this.column = -1;
    if (isOn(this.tag.attribute("hidden"))) this.sheet.hiddenRows.add(this.row);
  }

  private readPlainCells(): void {
    const { tag, plain } = this;
    while (plain.read(tag.end) && plain.column < MAX_COLUMNS) {
      const { type, number, style } = plain;
      this.column = plain.column;
      this.put(
        type === "s" ? this.sharedString(number) : type === "b" ? number === 1 : this.shown(number, style),
        style,
      );
      tag.end = plain.end;
    }
  }

  private readCell(): void {
    const { tag } = this;
    if (this.row === -1) throw new Error("a cell is outside any row");
    this.column = columnIndex(tag, this.column);
    const type = tag.attribute("t");
    const style = Number(tag.attribute("s") ?? 0);
    const metadata = tag.attribute("cm");
    let stored: string | undefined;
    let inline: string | undefined;
    for (const hasContent = !tag.empty; hasContent && tag.next() && !tag.closes("c"); ) {
      if (tag.opens("v")) stored = tag.readText();
      else if (tag.opens("f")) this.readFormula(metadata);
      else if (tag.opens("is")) inline = readString(tag, "is");
    }
    this.put(inline ?? (stored === undefined ? undefined : this.storedValue(stored, type, style)), style);
  }

  private put(value: Value | undefined, style: number): void {
    const { sheet, row, column } = this;
    if (style !== 0) {
      sheet.styles[row] ??= [];
      sheet.styles[row][column] = style;
    }
    if (value === undefined) return;
    sheet.rows[row] ??= [];
    sheet.rows[row][column] = value;
  }

  private storedValue(stored: string, type: string | undefined, style: number): Value | undefined {
    if (type === "str" || type === "inlineStr") return decodeString(stored);
    if (stored.trim() === "") return undefined;
    if (type === "s") return this.sharedString(Number(stored));
    if (type === "b") return isOn(stored.trim());
    if (type === "d") return dateFromIso(stored) ?? storedTime(stored);
    // Libraries write NaN and Infinity as they come, and Excel then refuses the file.
    return type === "e" || !Number.isFinite(Number(stored))
      ? new ErrorValue(stored)
      : this.shown(Number(stored), style);
  }

  private sharedString(index: number): string {
    const text = this.context.strings[index];
    if (text === undefined) throw new Error(`a cell refers to text number ${index}, which is missing`);
    return text;
  }

  private shown(number: number, style: number): DateValue | number {
    const { dateKind } = this.context.styles.at(style);
    if (dateKind === undefined) return number;
    const value =
      (dateKind === "date" && this.dates.get(number)) || dateFromSerial(number, dateKind, this.context.date1904);
    if (dateKind === "date") this.dates.set(number, value);
    return value;
  }

  private readFormula(metadata: string | undefined): void {
    const { tag, row, column } = this;
    const type = tag.attribute("t");
    const area = type === "array" ? parseArea(tag.attribute("ref") ?? "") : undefined;
    const group = type === "shared" ? tag.attribute("si") : undefined;
    const text = tag.readText().replace(/^=/, "");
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
      const shown = isOn(hidden) ? 0 : width === undefined ? undefined : Number(width);
      sheet.columns.push({ first: Number(min) - 1, last: Number(max) - 1, width: shown, style: Number(style ?? 0) });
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
  return Number.isNaN(onFirstDay) ? text : timeOf(onFirstDay / 86_400_000);
}

/** Fills a blank sheet from its part. */
export function readSheet(xml: string, sheet: XlsxSheet, context: SheetContext): void {
  new SheetReader(xml, sheet, context).read();
}

export function columnSpanAt(sheet: XlsxSheet, column: number): ColumnSpan | undefined {
  return sheet.columns.find(({ first, last }) => first <= column && column <= last);
}

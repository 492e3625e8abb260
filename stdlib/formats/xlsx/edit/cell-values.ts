import type { Position } from "../../workbook/address.js";
import { dateFromIso, dateFromSerial, dateKindOf, ErrorValue, type Value } from "../../workbook/values.js";
import { XmlScanner } from "../../xml/scanner.js";
import { isTrue } from "../../xml/values.js";
import { storedValue } from "../cell-xml.js";
import { decodeString, readString } from "../strings.js";
import type { SheetEditor } from "./sheet-editor.js";
import type { StoredCell, StoredFormula } from "./stored-row.js";
import type { WorkbookEditor } from "./workbook-editor.js";

export function emptyCell(style: number): StoredCell {
  return { style, attributes: {}, value: "" };
}

export function hasContent(cell: StoredCell | undefined): boolean {
  return cell !== undefined && (cell.value !== "" || cell.formula !== undefined);
}

/** A cell's value, with a date as the number that is stored. Null if it has none. */
export function valueIn(book: WorkbookEditor, cell: StoredCell | undefined): Value {
  const type = cell?.attributes.t;
  for (const tag = new XmlScanner(cell?.value ?? ""); tag.next(); ) {
    if (tag.opens("is")) return readString(tag, "is").text;
    if (!tag.opens("v")) continue;
    const text = tag.readText();
    if (type === "str" || type === "inlineStr") return decodeString(text);
    if (text.trim() === "") return null;
    if (type === "s") return book.strings[Number(text)] ?? "";
    if (type === "b") return isTrue(text.trim());
    if (type === "d") return dateFromIso(text)?.serial ?? text;
    return type === "e" ? new ErrorValue(text) : Number(text);
  }
  return null;
}

/** The same, but a date where the cell's format makes it one. */
export function shownValueIn(book: WorkbookEditor, cell: StoredCell | undefined): Value {
  const value = valueIn(book, cell);
  const kind = cell && typeof value === "number" && dateKindOf(book.styles.formatOf(cell.style));
  return kind ? dateFromSerial(value, kind, book.date1904) : value;
}

/** A cell with this style that holds a value, a formula or both. */
export function cellWith(
  book: WorkbookEditor,
  style: number,
  value: Value | undefined,
  formula?: StoredFormula,
): StoredCell {
  const [t, markup] = storedValue(value, formula !== undefined, book.date1904);
  return { style, attributes: { t }, formula, value: markup };
}

/** The style that a cell has, or shows if the file doesn't hold it: its row's, else its column's. */
export function styleAt(sheet: SheetEditor, position: Position): number {
  const row = sheet.row(position.row);
  const own = row?.cells[position.column];
  if (own) return own.style;
  if (isTrue(row?.attributes.customFormat)) return Number(row?.attributes.s ?? 0);
  const number = position.column + 1;
  const span = sheet.root
    .child("x:cols")
    ?.children.find(({ attributes: { min, max } }) => Number(min) <= number && number <= Number(max));
  return Number(span?.attributes.style ?? 0);
}

/** Call it for a cell whose content is about to go. */
export function release(book: WorkbookEditor, cell: StoredCell | undefined): void {
  if (cell?.attributes.t === "s") book.released.add(Number(cell.value.replace(/<[^>]*>/g, "")));
  if (cell?.formula) book.dropCalculationChain();
}

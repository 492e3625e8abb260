import { type CellObject, read, set_cptable, type WorkBook, type WorkSheet } from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import { damaged } from "../damage.js";
import { addressOf, keyOf } from "./address.js";
import { type Attachments, attachmentsOf } from "./attachments.js";
import { dateFromSerial, dateKindOf, ErrorValue, offsetInFormat, type Value, withOffset } from "./values.js";
import { cannotUnlock, emptySheet, type Sheet, setValue, type Workbook, workbookOf } from "./workbook.js";

set_cptable(codePages);

function valueIn({ t: type, v: value, w: text, z: format }: CellObject, date1904: boolean): Value | undefined {
  if (type === "e") return new ErrorValue(text ?? "#VALUE!");
  if (typeof value !== "number") return value instanceof Date ? value.toISOString() : value;
  const kind = dateKindOf(String(format ?? ""));
  const shown = kind ? dateFromSerial(value, kind, date1904) : value;
  return typeof shown === "number" ? shown : withOffset(shown, offsetInFormat(String(format)));
}

function fill(sheet: Sheet, source: WorkSheet | undefined, date1904: boolean): Sheet {
  const formats = new Map([["General", 0]]);
  const [links, comments]: Parameters<typeof attachmentsOf> = [[], []];
  (source?.["!data"] as CellObject[][] | undefined)?.forEach((cells, row) => {
    if (source?.["!rows"]?.[row]?.hidden) sheet.hiddenRows.add(row);
    cells?.forEach((cell, column) => {
      const value = cell ? valueIn(cell, date1904) : undefined;
      if (value !== undefined) setValue(sheet, { row, column }, value);
      if (cell?.f) sheet.formulas.set(keyOf({ row, column }), { row, column, text: cell.f });
      if (cell?.l) links.push({ cell: addressOf({ row, column }), url: cell.l.Target });
      for (const { t: text, a: author } of cell?.c ?? []) {
        comments.push({ cell: addressOf({ row, column }), text, ...(author && { author }) });
      }
      if (typeof value !== "number" || typeof cell.z !== "string" || cell.z === "General") return;
      if (!formats.has(cell.z)) formats.set(cell.z, formats.size);
      sheet.styles[row] ??= [];
      sheet.styles[row][column] = Number(formats.get(cell.z));
    });
  });
  source?.["!cols"]?.forEach((column, index) => {
    if (column?.hidden) sheet.hiddenColumns.add(index);
  });
  sheet.merges = (source?.["!merges"] ?? []).map(({ s, e }) => ({ top: s.r, left: s.c, bottom: e.r, right: e.c }));
  sheet.appearances = Array.from(formats.keys(), (format) => ({ format }));
  sheet.attachments = (): Attachments => attachmentsOf(links, comments);
  return sheet;
}

/** Through SheetJS: binary workbooks, and the HTML and XML that some systems export under the name `.xls`. */
export function readLegacy(path: string, format: Workbook["format"], content: Uint8Array | string): Workbook {
  let book: WorkBook;
  try {
    const type = typeof content === "string" ? "string" : "array";
    book = read(content, { type, dense: true, cellNF: true, cellStyles: true, cellHTML: false, raw: true });
  } catch (cause) {
    throw /password|encrypt/i.test(String(cause)) ? cannotUnlock(path) : damaged(path, cause);
  }
  if (book.SheetNames.length === 0) throw damaged(path, "it has no sheets");
  const date1904 = Boolean(book.Workbook?.WBProps?.date1904);
  const sheets = book.SheetNames.map((name, index) =>
    fill(emptySheet(name, Boolean(book.Workbook?.Sheets?.[index]?.Hidden)), book.Sheets[name], date1904),
  );
  return { ...workbookOf(path, format, sheets), ...(format === "html" && { untyped: {} }) };
}

import { type CellObject, read, set_cptable, type WorkBook, type WorkSheet } from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import { damaged } from "../damage.js";
import type { Package } from "../opc/package.js";
import { addressOf, keyOf } from "./address.js";
import { type Attachments, attachmentsOf } from "./attachments.js";
import { tablesOfPage } from "./html-cells.js";
import { takeFlags, withFlags, xmlStyles } from "./markup-fonts.js";
import { markedRuns } from "./seen.js";
import { dateFromSerial, dateKindOf, ErrorValue, offsetInFormat, type Value, withOffset } from "./values.js";
import {
  type Appearance,
  cannotUnlock,
  emptySheet,
  type RunStyle,
  type Sheet,
  setValue,
  type Workbook,
  workbookOf,
} from "./workbook.js";
import { readXlsFonts, type SheetFonts } from "./xls-fonts.js";
import { readXlsbFonts } from "./xlsb-fonts.js";

set_cptable(codePages);

function valueIn({ t: type, v: value, w: text, z: format }: CellObject, date1904: boolean): Value | undefined {
  if (type === "e") return new ErrorValue(text ?? "#VALUE!");
  if (typeof value !== "number") return value instanceof Date ? value.toISOString() : value;
  const kind = dateKindOf(String(format ?? ""));
  const shown = kind ? dateFromSerial(value, kind, date1904) : value;
  return typeof shown === "number" ? shown : withOffset(shown, offsetInFormat(String(format)));
}

function fill(sheet: Sheet, source: WorkSheet | undefined, date1904: boolean, fonts?: SheetFonts): Sheet {
  const appearances: Appearance[] = [{ format: "General" }];
  const styles = new Map<RunStyle | undefined, Map<string, number>>();
  const styleOf = (font: RunStyle | undefined, format: string): number => {
    const byFormat = styles.get(font) ?? new Map<string, number>();
    if (!byFormat.has(format)) styles.set(font, byFormat.set(format, appearances.push({ ...font, format }) - 1));
    return byFormat.get(format) as number;
  };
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
      if (value === undefined) return;
      const key = keyOf({ row, column });
      sheet.styles[row] ??= [];
      sheet.styles[row][column] = styleOf(fonts?.cells.get(key), String(cell.z ?? "General"));
      const runs = fonts?.runs
        .get(key)
        ?.map(([start, font], at, all) => ({ ...font, text: String(value).slice(start, all[at + 1]?.[0]) }));
      if (runs) sheet.marked.set(key, markedRuns(runs));
    });
  });
  source?.["!cols"]?.forEach((column, index) => {
    if (column?.hidden) sheet.hiddenColumns.add(index);
  });
  sheet.merges = (source?.["!merges"] ?? []).map(({ s, e }) => ({ top: s.r, left: s.c, bottom: e.r, right: e.c }));
  sheet.appearances = appearances;
  sheet.attachments = (): Attachments => attachmentsOf(links, comments);
  return sheet;
}

type LegacyContent = Uint8Array | string;

function parsed(format: Workbook["format"], content: LegacyContent, file?: Package): [WorkBook, SheetFonts[]] {
  const options = { dense: true, cellNF: true, cellStyles: true, cellHTML: false, raw: true };
  if (typeof content !== "string") {
    return [read(content, { ...options, type: "array" }), file ? readXlsbFonts(file) : readXlsFonts(content)];
  }
  const text = withFlags(content);
  const book = read(format === "html" ? tablesOfPage(text) : text, { ...options, type: "string" });
  const styles = xmlStyles(format === "xml" ? content : "");
  return [book, book.SheetNames.map((name) => takeFlags(book.Sheets[name], styles))];
}

/** Through SheetJS: binary workbooks, and the HTML and XML that some systems export under the name `.xls`. */
export function readLegacy(path: string, format: Workbook["format"], content: LegacyContent, file?: Package): Workbook {
  let book: WorkBook;
  let fonts: SheetFonts[];
  try {
    [book, fonts] = parsed(format, content, file);
  } catch (cause) {
    throw /password|encrypt/i.test(String(cause)) ? cannotUnlock(path) : damaged(path, cause);
  }
  if (book.SheetNames.length === 0) throw damaged(path, "it has no sheets");
  const date1904 = Boolean(book.Workbook?.WBProps?.date1904);
  const sheets = book.SheetNames.map((name, index) =>
    fill(emptySheet(name, Boolean(book.Workbook?.Sheets?.[index]?.Hidden)), book.Sheets[name], date1904, fonts[index]),
  );
  return { ...workbookOf(path, format, sheets), ...(format === "html" && { untyped: {} }) };
}

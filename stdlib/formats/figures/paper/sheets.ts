import { findTables } from "../../table/layout.js";
import { placeOf } from "../../workbook/address.js";
import { textOf } from "../../workbook/values.js";
import { type Sheet, sheetsOf, type Workbook } from "../../workbook/workbook.js";
import { isYear, type Shown, shownOf } from "../figure.js";
import { isTotalText, type Pages, type PaperPassage, type Printed, SUMMARY_ROWS } from "./paper.js";

/** A longer table with no total at either end has no figure to check, and is not gone through. */
const END_ROWS = 5;

function cellAt({ rows, styles, appearances }: Sheet, row: number, column: number): string | Shown {
  const value = rows[row]?.[column];
  if (typeof value !== "number") return textOf(value);
  const format = appearances[styles[row]?.[column] ?? 0]?.format ?? "";
  const unit = /%|\p{Sc}/u.exec(format.replace(/\[\$(?=.)|"%"|\\%/g, ""))?.[0];
  return shownOf(value, unit);
}

function pagesOfSheet(book: Workbook, sheet: Sheet): Pick<Pages, "prose" | "tables"> {
  const place = (row: number, column: number): string =>
    book.untyped ? `row ${row + 1}` : placeOf(sheet.name, { row, column });
  const layouts = findTables(sheet);
  const tables = layouts.map(({ area, columns, rows: all, captions, headerRow }): Printed => {
    const hasTotal = (row: number): boolean =>
      columns.some(({ index }) => isTotalText(textOf(sheet.rows[row]?.[index])));
    const isSearched = [...all.slice(0, END_ROWS), ...all.slice(-END_ROWS)].some(hasTotal);
    const rows = isSearched ? all : all.slice(0, SUMMARY_ROWS + 1);
    // Headers in a list of labelled figures would hide its first.
    const top = columns.map(({ index }) => (headerRow < 0 ? "" : cellAt(sheet, headerRow, index)));
    const isData = top.some((cell) => typeof cell !== "string" && !isYear(cell.text));
    const body = isData ? [headerRow, ...rows] : rows;
    return {
      where: place(area.top, area.left),
      heading: [book.untyped ? "" : sheet.name, ...captions].join(" ").trim(),
      rows: [
        columns.map(({ heading }) => (isData ? "" : heading)),
        ...body.map((row) => columns.map(({ index }) => cellAt(sheet, row, index))),
      ],
      headerRows: 1,
      placeOf: (row, column) => place(Number(body[row - 1]), Number(columns[column]?.index)),
    };
  });
  const prose: PaperPassage[] = [];
  for (let row = 0; row < sheet.rows.length; row++) {
    const within = layouts.find(({ area }) => area.top <= row && row <= area.bottom);
    const texts = within ? [] : (sheet.rows[row] ?? []).map(textOf).filter(Boolean);
    if (texts.length > 0) prose.push({ where: place(row, 0), text: texts.join(" "), heading: sheet.name });
  }
  return { prose, tables };
}

export function sheetPages(book: Workbook): Pages {
  const sheets = sheetsOf(book).filter(({ hidden, rows }) => !hidden && rows.length > 0);
  const pages = sheets.map((sheet) => pagesOfSheet(book, sheet));
  return { prose: pages.flatMap(({ prose }) => prose), tables: pages.flatMap(({ tables }) => tables), charts: [] };
}

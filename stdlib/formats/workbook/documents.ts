import type { Source } from "../inputs.js";
import { DECIMAL_MARKS } from "../table/conventions.js";
import { parseNumber } from "../table/numbers.js";
import { evidenceOf } from "../table/survey.js";
import { emptySheet, type Sheet, type Workbook, workbookOf } from "./workbook.js";

/** A table of a PDF or a Word file. A cell that spans others has its text in the top left one. */
interface PrintedTable {
  rows: string[][];
  headerRows: number;
  spans: Array<{ row: number; column: number; rows: number; columns: number }>;
}

function sheetOf({ rows, headerRows, spans }: PrintedTable, index: number): Sheet {
  const merges = spans.map(({ row, column, rows: down, columns: across }) => ({
    top: row,
    left: column,
    bottom: row + down - 1,
    right: column + across - 1,
  }));
  return { ...emptySheet(`Table ${index + 1}`), rows, merges, headerRows };
}

/** A document as a workbook with a sheet for each table. */
function workbookFrom(path: string, format: "pdf" | "docx", tables: PrintedTable[], note?: string): Workbook {
  if (tables.length === 0) throw new Error(`${path} has no table. ${note ?? "Read its text with env:documents."}`);
  const numbers = tables.flatMap(({ rows }) => rows.flat().map((text) => parseNumber(text.trim())));
  const sheets = tables.map(sheetOf).map((sheet) => (note ? { ...sheet, attachments: () => ({ note }) } : sheet));
  return { ...workbookOf(path, format, sheets), untyped: { marks: [...evidenceOf(numbers, DECIMAL_MARKS)] } };
}

export async function readPdfTables(path: string, { bytes }: Source): Promise<Workbook> {
  const [{ withPdf }, { pdfTables }] = await Promise.all([
    import("../pdf/read/document.js"),
    import("../pdf/tables/extract.js"),
  ]);
  const { tables, scanned } = await withPdf(bytes, path, (pdf) => pdfTables(pdf));
  const note =
    scanned.length > 0
      ? `${scanned.length === 1 ? "Page" : "Pages"} ${scanned.join(", ")}: a scan, with no text to take tables from. OCR (env:ocr) can read it.`
      : undefined;
  // On a printed page, a line breaks where the cell ends.
  const unwrapped = (cells: string[]): string[] => cells.map((text) => text.replaceAll("\n", " "));
  return workbookFrom(
    path,
    "pdf",
    tables.map((table) => ({ ...table, rows: table.rows.map(unwrapped) })),
    note,
  );
}

export async function readWordTables(path: string, { bytes }: Source): Promise<Workbook> {
  const { docxTables } = await import("../docx/read/content.js");
  return workbookFrom(path, "docx", docxTables(bytes, path));
}

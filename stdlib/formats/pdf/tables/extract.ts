import type { PdfFile } from "../read/document.js";
import { shareWhere } from "../read/reading-order.js";
import { pageText } from "../read/text.js";
import { overlap, type Stretch } from "./area.js";
import type { CellSpan, PageTable } from "./grid.js";

/** A table of a PDF. Every row has the same length, with "" for an empty cell. */
export interface PdfGrid {
  pages: number[];
  rows: string[][];
  headerRows: number;
  spans: CellSpan[];
}

/** Lines that may stand between the parts of a table, beside those that are on both pages: a footer, a page's number. */
const MOST_BETWEEN = 3;
const CONTINUED = /\b(?:cont(?:inu[a-zé]+|'?d|\.)|con\.|suite|fortsetzung|vervolg|segue)/i;

const headerOf = ({ rows, headerRows }: Pick<PdfGrid, "rows" | "headerRows">, count = headerRows): string =>
  rows.slice(0, count).flat().join("").replace(/\s/g, "");

/** For each column of a later part, the column of the earlier one that it lies under. */
function columnsUnder(earlier: readonly Stretch[], later: readonly Stretch[]): number[] | undefined {
  const places = later.map((column) => {
    const overlaps = earlier.map((each) => overlap(each, column));
    return Math.max(...overlaps) > 0 ? overlaps.indexOf(Math.max(...overlaps)) : -1;
  });
  const isInOrder = places.every((place, at) => place > (places[at - 1] ?? -1));
  return isInOrder && places.length > earlier.length / 2 ? places : undefined;
}

/** Whether each column of the later part's first row holds the same kind of thing as in the rows before it. */
function isAlike({ rows, headerRows }: PdfGrid, row: readonly string[], places: readonly number[]): boolean {
  const startsWithDigit = (text: string): boolean => /^\P{L}*\d/u.test(text);
  return row.every((text, at) => {
    const above = rows
      .slice(headerRows)
      .map((each) => each[places[at] as number] ?? "")
      .filter(Boolean);
    return (
      !text || above.length === 0 || shareWhere(above, (each) => startsWithDigit(each) === startsWithDigit(text)) > 0.1
    );
  });
}

/** Whether nothing stands between two parts but what a page's end and start have anyway. */
function follows(last: PageTable, part: PageTable): boolean {
  const words = (line: string): string => line.replace(/[\d\s]/g, "");
  const fresh = (lines: readonly string[], known: readonly string[]): number => {
    const seen = new Set(known.map(words));
    return lines.filter((line) => !seen.has(words(line))).length;
  };
  if (last.place.direction !== part.place.direction) return false;
  if (part.title && CONTINUED.test(part.title)) return true;
  if (
    part.title &&
    !last.linesAround.above
      .join("")
      .replace(/\s/g, "")
      .includes(part.title.replace(/\s/g, "").replace(/page\d.*/i, ""))
  )
    return false;
  const [before, after] = [last.linesAround, part.linesAround];
  return fresh(before.below, after.below) <= MOST_BETWEEN && fresh(after.above, before.above) <= MOST_BETWEEN;
}

/** Adds a part to the table before it, if it carries that on: under the same header, or with none. */
function carryOn(table: PdfGrid, first: PageTable, part: PageTable): boolean {
  const isRepeated =
    table.headerRows > 0 &&
    part.columns.length === first.columns.length &&
    headerOf(part, table.headerRows) === headerOf(table);
  const places = isRepeated ? [...part.columns.keys()] : columnsUnder(first.columns, part.columns);
  if (!places) return false;
  const hasFigures = table.rows.slice(table.headerRows).some((row) => row.some((text) => /^\P{L}*\d/u.test(text)));
  if (
    !isRepeated &&
    (!isAlike(table, part.rows[0] as string[], places) ||
      (part.headerRows > 0 && !hasFigures && part.linesAround.above.length > 1))
  )
    return false;
  const skipped = isRepeated ? table.headerRows : 0;
  for (const span of part.spans.filter(({ row }) => row >= skipped)) {
    table.spans.push({ ...span, row: span.row - skipped + table.rows.length, column: places[span.column] as number });
  }
  for (const row of part.rows.slice(skipped))
    table.rows.push(first.columns.map((_, at) => row[places.indexOf(at)] ?? ""));
  return true;
}

/** Makes one table of the parts of one that runs over pages. */
export function joinedTables(pages: ReadonlyArray<{ page: number; tables: readonly PageTable[] }>): PdfGrid[] {
  const tables: PdfGrid[] = [];
  let open: { table: PdfGrid; first: PageTable; last: PageTable } | undefined;
  for (const { page, tables: parts } of pages) {
    for (const [at, part] of parts.entries()) {
      if (
        open &&
        at === 0 &&
        open.table.pages.at(-1) === page - 1 &&
        follows(open.last, part) &&
        carryOn(open.table, open.first, part)
      ) {
        open.table.pages.push(page);
        open.last = part;
        continue;
      }
      const table = { pages: [page], rows: [...part.rows], headerRows: part.headerRows, spans: [...part.spans] };
      tables.push(table);
      open = { table, first: part, last: part };
    }
  }
  return tables;
}

/** All the tables, and which pages are scans and so could not be read. */
export function pdfTables(pdf: PdfFile): { tables: PdfGrid[]; scanned: number[] } {
  const pages = Array.from({ length: pdf.pageCount }, (_, at) => at + 1);
  const read = pages.map((page) => {
    const { tables, kind } = pageText(pdf, page);
    return { page, tables, kind };
  });
  return { tables: joinedTables(read), scanned: read.filter(({ kind }) => kind === "scanned").map(({ page }) => page) };
}

import { shown } from "../../src/support/arguments.js";
import type { Finding, TextSection } from "../../src/support/findings.js";
import { groupBy, sumBy } from "../../src/support/lists.js";
import type { TreeFile } from "../formats/image/open.js";
import type { Source } from "../formats/inputs.js";
import { mainTable } from "../formats/table/layout.js";
import { isDigitCode, namesIdentifiers, parseNumber } from "../formats/table/numbers.js";
import { areaText, columnName, keyOf, type Position, placeOf, quoteSheet } from "../formats/workbook/address.js";
import { openWorkbook } from "../formats/workbook/open.js";
import { asSeen } from "../formats/workbook/seen.js";
import { type DateValue, ErrorValue, isBlank, textOf, type Value } from "../formats/workbook/values.js";
import { lacksValue, type Sheet, sheetsOf, valueAt } from "../formats/workbook/workbook.js";
import { displayed } from "../formats/xlsx/display.js";
import { FigureRoom } from "../formats/xlsx/figure-room.js";
import { lossesAgainst } from "../formats/xlsx/losses.js";
import type { XlsxSheet } from "../formats/xlsx/read-sheet.js";
import { isByExcelJs, XlsxWorkbook } from "../formats/xlsx/xlsx-workbook.js";

interface Filled extends Position {
  value: NonNullable<Value>;
}

/** A larger sheet's text is given in blocks of rows, since the host has to take in every section. */
const CELLS_NAMED = 10_000;
const BLOCK_ROWS = 200;

function cellsWhere({ rows }: Sheet, test: (value: NonNullable<Value>, position: Position) => boolean): Filled[] {
  const found: Filled[] = [];
  rows.forEach((values, row) => {
    values?.forEach((value, column) => {
      if (value !== undefined && value !== null && test(value, { row, column })) found.push({ row, column, value });
    });
  });
  return found;
}

/** One finding for each group of cells, at the first of them. */
function grouped<Cell extends Position>(
  sheet: Sheet,
  cells: readonly Cell[],
  groupOf: (cell: Cell) => unknown,
  word: (first: Cell, all: Cell[]) => Omit<Finding, "where">,
): Finding[] {
  const groups = groupBy(cells, groupOf);
  return Array.from(groups.values(), (all) => {
    const { kind, message, fix } = word(all[0], all);
    const more = all.length > 1 ? ` (and ${all.length - 1} more like it)` : "";
    return { kind, where: placeOf(sheet.name, all[0]), message: message + more, fix };
  });
}

function errorCells(sheet: Sheet): Finding[] {
  const formulaAt = (position: Position): string | undefined => sheet.formulas.get(keyOf(position))?.text;
  // `IF(…, NA(), …)` is how a gap is left in a chart.
  const isMeant = (code: string, position: Position): boolean =>
    code === "#N/A" && /.\bNA\(\)/i.test(formulaAt(position) ?? "");
  const cells = cellsWhere(sheet, (value, position) => value instanceof ErrorValue && !isMeant(value.text, position));
  return grouped(
    sheet,
    cells,
    ({ value }) => textOf(value),
    (first) => ({
      kind: "error-cell",
      message: `the cell shows ${textOf(first.value)}${formulaAt(first) ? `, from ${shown(`=${formulaAt(first)}`)}` : ""}`,
      fix: "Mend the formula or the values that it uses, or leave the cell empty.",
    }),
  );
}

function formulasWithoutValues(path: string, sheet: Sheet): Finding[] {
  const formulas = [...sheet.formulas.values()].filter((formula) => lacksValue(sheet, formula));
  return grouped(
    sheet,
    formulas,
    () => "",
    ({ text }) => ({
      kind: "formula-without-value",
      message: `${shown(`=${text}`)} has no value, so previews and other programs show nothing`,
      fix: `Call recalculate(${JSON.stringify(path)}) from env:spreadsheets. If it can't be calculated, write its value.`,
    }),
  );
}

function numbersAsText(sheet: Sheet): Finding[] {
  const header = mainTable(sheet).headerRow;
  const isText = (value: Value, position: Position): value is string =>
    typeof value === "string" && !sheet.formulas.has(keyOf(position));
  const codes = cellsWhere(sheet, (value, position) => isText(value, position) && isDigitCode(value));
  const holdsCodes = new Set(codes.map(({ column }) => column));
  const isLabel = (text: string, { row, column }: Position): boolean =>
    /^\d[\d .]*$/.test(text) &&
    (row <= header ||
      /^(19|20)\d\d$/.test(text) ||
      holdsCodes.has(column) ||
      namesIdentifiers(textOf(valueAt(sheet, { row: header, column }))));
  const cells = cellsWhere(
    sheet,
    (value, position) =>
      isText(value, position) && parseNumber(value.trim()) !== undefined && !isLabel(value.trim(), position),
  );
  return grouped(
    sheet,
    cells,
    ({ column }) => column,
    ({ value }) => ({
      kind: "number-as-text",
      message: `${shown(value)} is text, so sums skip it and it sorts wrongly`,
      fix: 'Write a number, and show its sign or decimals with a number format such as "$#,##0.00" or "0.0%".',
    }),
  );
}

function narrowColumns(path: string, sheet: XlsxSheet): Finding[] {
  const room = new FigureRoom(sheet);
  const cells = cellsWhere(sheet, (value, position) => room.isTooNarrow(value, position));
  return grouped(
    sheet,
    cells,
    ({ column }) => column,
    (first, all) => {
      const width = Math.ceil(all.reduce((most, cell) => Math.max(most, room.needed(cell.value, cell)), 0)) + 2;
      const column = JSON.stringify(`${quoteSheet(sheet.name)}!${columnName(first.column)}`);
      return {
        kind: "column-too-narrow",
        message: `the column is too narrow to show ${displayed(first.value as number | DateValue, room.styleAt(first).format)}`,
        fix: `Make it ${width} wide: update(${JSON.stringify(path)}, {}, { widths: { ${column}: ${width} } }).`,
      };
    },
  );
}

async function lostContent(book: XlsxWorkbook, source: Source, originals: readonly TreeFile[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { path, bytes } of isByExcelJs(book.file.main) ? originals : []) {
    // An upload that won't open is nobody's original.
    const original = await openWorkbook(path, { ...source, bytes }).catch(() => undefined);
    if (original instanceof XlsxWorkbook) findings.push(...lossesAgainst(book, original));
  }
  return findings;
}

/** What is wrong with a workbook as a deliverable. A file of plain text has only to open. */
export async function check(path: string, source: Source, originals: readonly TreeFile[]): Promise<Finding[]> {
  const book = await openWorkbook(path, source);
  if (book.untyped) return [];
  const own = sheetsOf(book).flatMap((sheet, index) => [
    ...errorCells(sheet),
    ...formulasWithoutValues(path, sheet),
    ...numbersAsText(sheet),
    ...(book instanceof XlsxWorkbook && !sheet.hidden ? narrowColumns(path, book.sheet(index)) : []),
  ]);
  return [...(book instanceof XlsxWorkbook ? await lostContent(book, source, originals) : []), ...own];
}

export async function workbookText(path: string, source: Source): Promise<TextSection[]> {
  const book = await openWorkbook(path, source);
  const place = (sheet: Sheet, address: string): string =>
    book.untyped ? address : `${quoteSheet(sheet.name)}!${address}`;
  return sheetsOf(book).flatMap((stored) => {
    const sheet = asSeen(stored, true);
    const { rows } = sheet;
    if (sumBy(rows, (values) => values?.length ?? 0) <= CELLS_NAMED) {
      return cellsWhere(sheet, (value) => !isBlank(value)).map(({ row, column, value }) => ({
        where: place(sheet, columnName(column) + (row + 1)),
        text: textOf(value),
      }));
    }
    return Array.from({ length: Math.ceil(rows.length / BLOCK_ROWS) }, (_, block) => {
      const top = block * BLOCK_ROWS;
      const slice = rows.slice(top, top + BLOCK_ROWS);
      const right = slice.reduce((most, values) => Math.max(most, (values?.length ?? 1) - 1), 0);
      const lines = slice.map((values) => values?.map(textOf).join("\t"));
      return {
        where: place(sheet, areaText({ top, left: 0, bottom: top + slice.length - 1, right })),
        text: lines.join("\n"),
      };
    });
  });
}

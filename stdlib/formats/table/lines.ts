import type { Area } from "../workbook/address.js";
import { DateValue, isBlank, textOf, type Value } from "../workbook/values.js";
import type { Sheet } from "../workbook/workbook.js";
import { parseClock, parseDate } from "./dates.js";
import { isPlaceholder } from "./labels.js";
import { isDigitCode, parseNumber } from "./numbers.js";

/** The cells in which tables are looked for. Rows alone will do, as from the first lines of a large file. */
export type CellGrid = Pick<Sheet, "rows"> &
  Partial<Pick<Sheet, "merges" | "hiddenColumns" | "styles" | "appearances" | "headerRows">>;

/** How a row looks, by the columns that hold words and those that hold figures: numbers and dates. */
export interface GridLine {
  index: number;
  /** Its filled cells' text, by column. */
  texts: Map<number, string>;
  words: number[];
  figures: Set<number>;
  /** Those of its figures that are years or dates. */
  periods: Set<number>;
  size: number;
  /** It could name columns: it is all words, but for a run of years, dates or counting numbers. */
  isLabels: boolean;
  isBold: boolean;
}

/** How many rows under a header show what its columns hold. */
export const ROWS_COMPARED = 5;

/** Fewer figures than this rise by one too often by chance. */
const MIN_SERIES = 4;

function kindOf(value: Value): "word" | "period" | "figure" {
  if (value instanceof DateValue) return "period";
  const text = typeof value === "object" ? "-" : String(value).trim();
  if (/^(19|20)\d\d$/.test(text) || parseDate(text)) return "period";
  if (typeof value !== "string" || parseNumber(text) || parseClock(text) !== undefined) return "figure";
  return isDigitCode(text) || isPlaceholder(text) ? "figure" : "word";
}

export function isBoldAt({ styles, appearances }: CellGrid, row: number, column: number): boolean {
  return appearances?.[styles?.[row]?.[column] ?? 0]?.bold === true;
}

/** No year is shown with a separator or with decimals. */
function isShownAsAmount({ styles, appearances }: CellGrid, row: number, column: number): boolean {
  return /#,#|0\.0/.test(appearances?.[styles?.[row]?.[column] ?? 0]?.format ?? "");
}

/** Whether figures rise by one, as the days of a month do above their columns. */
function isSeries(texts: string[]): boolean {
  const steps = texts.slice(1).map((text, at) => Number(text) - Number(texts[at]));
  return texts.length >= MIN_SERIES && steps.every((step) => step === 1);
}

export function lineAt(grid: CellGrid, index: number, { left, right }: Area): GridLine {
  const cells = grid.rows[index] ?? [];
  const [texts, figures, periods] = [new Map<number, string>(), new Set<number>(), new Set<number>()];
  const words: number[] = [];
  for (let column = left; column <= Math.min(right, cells.length - 1); column++) {
    const value = cells[column];
    if (isBlank(value)) continue;
    const kind = kindOf(value as Value);
    texts.set(column, textOf(value).trim());
    if (kind === "word") words.push(column);
    else figures.add(column);
    if (kind === "period" && !(typeof value === "number" && isShownAsAmount(grid, index, column))) periods.add(column);
  }
  // A merged title is sometimes exported into every cell that it covers.
  const size = words.length > 2 && new Set(texts.values()).size === 1 ? 1 : texts.size;
  const numbers = Array.from(figures, (column) => texts.get(column) as string);
  const isLabels = figures.size === 0 || (periods.size > 1 && periods.size === figures.size) || isSeries(numbers);
  const isBold = [...texts.keys()].every((column) => isBoldAt(grid, index, column));
  return { index, texts, words, figures, periods, size, isLabels, isBold };
}

/** The indexes of an area's rows that hold something, up to `most` of them. */
export function filledRows({ rows }: CellGrid, { top, left, bottom, right }: Area, most = rows.length): number[] {
  const found: number[] = [];
  for (let index = top; index <= Math.min(bottom, rows.length - 1) && found.length < most; index++) {
    const cells = rows[index];
    if (cells === undefined) continue;
    const last = Math.min(right, cells.length - 1);
    let column = left;
    while (column <= last && isBlank(cells[column])) column++;
    if (column <= last) found.push(index);
  }
  return found;
}

export function linesIn(grid: CellGrid, area: Area, most: number): GridLine[] {
  return filledRows(grid, area, most).map((index) => lineAt(grid, index, area));
}

export function holdsFigures(column: number, lines: readonly GridLine[]): boolean {
  const filled = lines.filter(({ texts, size }) => texts.has(column) && size > 1).slice(0, ROWS_COMPARED);
  const compared = filled.length > 0 ? filled : lines.filter(({ texts }) => texts.has(column)).slice(0, ROWS_COMPARED);
  return compared.filter(({ figures }) => figures.has(column)).length > compared.length / 2;
}

/** A line as it reads. */
export function wordingOf({ texts, size }: GridLine): string {
  return [...texts.values()].slice(0, size).join(" ");
}

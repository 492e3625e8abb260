import { namesIdentifiers } from "../table/numbers.js";
import { keyOf } from "../workbook/address.js";
import type { SheetDraft } from "../workbook/draft.js";
import { dateFormatFor } from "../workbook/entries.js";
import { DateValue, textOf, type Value } from "../workbook/values.js";
import { createRuler, textWidth } from "./display.js";

export interface ColumnLayout {
  width: number;
  /** For its numbers and its dates, where the cell has no format of its own. */
  numberFormat: string;
  dateFormat: string;
  isFigures: boolean;
  wraps: boolean;
}

const MIN_WIDTH = 10;
/** Longer text wraps. */
export const MAX_WIDTH = 60;
/** Room for a wider font than we assume, a bold total, and a header's filter button. */
const [SLACK, PADDING, BUTTON] = [1.12, 2, 2.5];
const MAX_DECIMALS = 4;

/** The width of a column for text of this width. */
export function paddedWidth(width: number): number {
  return Math.ceil(width * SLACK + PADDING);
}

/** The format of a date that can't share its column's: a time among days, or one with an offset. */
export function ownDateFormat(date: DateValue): string | undefined {
  return date.hasDay && !date.offset ? undefined : dateFormatFor(date);
}

/** Years, and runs such as invoice numbers, take no thousands separator. */
function areLabels(header: string, numbers: number[]): boolean {
  const areYears = numbers.every((number) => number >= 1900 && number <= 2100);
  const isRun = numbers.length > 1 && numbers.every((number, at) => at === 0 || number === Number(numbers[at - 1]) + 1);
  return namesIdentifiers(header) || areYears || isRun;
}

function numberFormatFor(header: string, numbers: number[]): string {
  if (numbers.every(Number.isInteger)) return areLabels(header, numbers) ? "0" : "#,##0";
  if (numbers.some((number) => number !== 0 && Math.abs(number) < 10 ** -(MAX_DECIMALS - 1))) return "General";
  const most = numbers.some((number) => Math.abs(number) >= 1000) ? 2 : MAX_DECIMALS;
  const fits = (decimals: number): boolean =>
    numbers.every((number) => Math.abs(number * 10 ** decimals - Math.round(number * 10 ** decimals)) < 1e-6);
  let decimals = most === 2 ? 2 : 1;
  while (decimals < most && !fits(decimals)) decimals++;
  return `#,##0.${"0".repeat(decimals)}`;
}

/** The lines that a cell's text takes in its column. */
export function wrappedLineCount(value: Value | undefined, { width, wraps }: ColumnLayout): number {
  if (!wraps || typeof value !== "string") return 1;
  return value
    .split("\n")
    .reduce((sum, line) => sum + Math.max(1, Math.ceil((textWidth(line) * SLACK) / (width - PADDING))), 0);
}

/** What one pass over a column finds. */
interface ColumnSurvey {
  /** Those with no format of their own. */
  numbers: number[];
  dates: Set<DateValue>;
  /** The widest of the figures that have their own format, and of the text. */
  figures: number;
  words: number;
  /** Figures less texts. */
  balance: number;
  hasBreaks: boolean;
}

function surveyColumn(
  { rows, hasHeader, cellFormats }: SheetDraft,
  column: number,
  measure: ReturnType<typeof createRuler>,
): ColumnSurvey {
  const found: ColumnSurvey = { numbers: [], dates: new Set(), figures: 0, words: 0, balance: 0, hasBreaks: false };
  for (let row = Number(hasHeader); row < rows.length; row++) {
    const value = rows[row]?.[column] ?? null;
    if (typeof value === "number" || value instanceof DateValue) {
      const own = cellFormats.size === 0 ? undefined : cellFormats.get(keyOf({ row, column }));
      if (own) found.figures = Math.max(found.figures, measure(value, own));
      else if (typeof value === "number") found.numbers.push(value);
      else found.dates.add(value);
      found.balance++;
    } else if (value !== null) {
      const text = typeof value === "string" ? value : textOf(value);
      const isBroken = text.includes("\n");
      found.hasBreaks ||= isBroken;
      found.balance--;
      if (text.length * 2 <= found.words || found.words >= MAX_WIDTH) continue;
      for (const line of isBroken ? text.split("\n") : [text]) found.words = Math.max(found.words, textWidth(line));
    }
  }
  return found;
}

/** Formats and a width that show all of a column. */
export function layOutColumn(draft: SheetDraft, column: number): ColumnLayout {
  const header = draft.hasHeader ? textOf(draft.rows[0]?.[column]) : "";
  const measure = createRuler();
  const { numbers, dates, balance, hasBreaks, ...widths } = surveyColumn(draft, column, measure);
  const given = draft.columnFormats[column];
  const numberFormat = given ?? numberFormatFor(header, numbers);
  let dateFormat = given ?? "";
  for (const date of given ? [] : dates) {
    const needed = (!ownDateFormat(date) && dateFormatFor(date)) || "";
    if (needed.length > dateFormat.length) dateFormat = needed;
  }
  let { figures } = widths;
  // In one format, no number is wider than the highest or the lowest.
  const ends = numbers.length === 0 ? [] : [Math.max, Math.min].map((pick) => numbers.reduce((a, b) => pick(a, b)));
  for (const number of ends) figures = Math.max(figures, measure(number, numberFormat));
  for (const date of dates) figures = Math.max(figures, measure(date, given ?? ownDateFormat(date) ?? dateFormat));
  const words = Math.max(widths.words, header ? textWidth(header) + BUTTON : 0);
  const width = Math.max(MIN_WIDTH, paddedWidth(figures), Math.min(paddedWidth(words), MAX_WIDTH));
  return {
    width,
    numberFormat,
    dateFormat,
    isFigures: balance > 0,
    wraps: hasBreaks || paddedWidth(words) > MAX_WIDTH,
  };
}

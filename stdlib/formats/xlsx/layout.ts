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
/** Below this, those decimals would show too little of a number. */
const LEAST_SHOWN = 10 ** -(MAX_DECIMALS - 1);

/** The width of a column for text of this width. */
export function paddedWidth(width: number): number {
  return Math.ceil(width * SLACK + PADDING);
}

/** The format of a date that can't share its column's: a time among days, or one with an offset. */
export function ownDateFormat(date: DateValue): string | undefined {
  return date.hasDay && !date.offset ? undefined : dateFormatFor(date);
}

/** What a column's numbers need of their format, gathered as they are met. */
class NumberRange {
  count = 0;
  least = Number.POSITIVE_INFINITY;
  most = Number.NEGATIVE_INFINITY;
  decimals = 0;
  hasTiny = false;
  /** Each is one more than the last. */
  isRun = true;

  add(number: number): void {
    this.isRun &&= this.count === 0 || number === this.most + 1;
    this.count++;
    this.least = Math.min(this.least, number);
    this.most = Math.max(this.most, number);
    if (Number.isInteger(number)) return;
    this.decimals = Math.max(this.decimals, decimalsOf(number));
    this.hasTiny ||= Math.abs(number) < LEAST_SHOWN;
  }
}

/** The decimals that show a number in full, up to the most that are shown. */
function decimalsOf(number: number): number {
  let decimals = 1;
  for (let scale = 10; decimals < MAX_DECIMALS; scale *= 10, decimals++) {
    if (Math.abs(number * scale - Math.round(number * scale)) < 1e-6) break;
  }
  return decimals;
}

function numberFormatFor(header: string, numbers: NumberRange): string {
  const { least, most, decimals, isRun, count } = numbers;
  if (decimals === 0) {
    // Years, and runs such as invoice numbers, take no thousands separator.
    const areLabels = namesIdentifiers(header) || (least >= 1900 && most <= 2100) || (isRun && count > 1);
    return areLabels ? "0" : "#,##0";
  }
  if (numbers.hasTiny) return "General";
  return `#,##0.${"0".repeat(Math.max(most, -least) >= 1000 ? 2 : decimals)}`;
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
  numbers: NumberRange;
  dates: Set<DateValue>;
  measure: ReturnType<typeof createRuler>;
  /** The widest of the figures that have their own format, and of the text. */
  figures: number;
  words: number;
  /** Figures less texts. */
  balance: number;
  hasBreaks: boolean;
}

/** Row by row, which is how the cells lie in memory. */
function surveyColumns({ rows, hasHeader, cellFormats }: SheetDraft, width: number): ColumnSurvey[] {
  const surveys = Array.from({ length: width }, (): ColumnSurvey => {
    const measure = createRuler();
    return {
      numbers: new NumberRange(),
      dates: new Set(),
      measure,
      figures: 0,
      words: 0,
      balance: 0,
      hasBreaks: false,
    };
  });
  for (let row = Number(hasHeader); row < rows.length; row++) {
    const cells = rows[row] ?? [];
    for (let column = 0; column < cells.length; column++) {
      const value = cells[column] ?? null;
      const found = surveys[column] as ColumnSurvey;
      if (typeof value === "number" || value instanceof DateValue) {
        const own = cellFormats.size === 0 ? undefined : cellFormats.get(keyOf({ row, column }));
        if (own) found.figures = Math.max(found.figures, found.measure(value, own));
        else if (typeof value === "number") found.numbers.add(value);
        else found.dates.add(value);
        found.balance++;
      } else if (value !== null) addText(found, typeof value === "string" ? value : textOf(value));
    }
  }
  return surveys;
}

function addText(found: ColumnSurvey, text: string): void {
  const isBroken = text.includes("\n");
  found.hasBreaks ||= isBroken;
  found.balance--;
  if (text.length * 2 <= found.words || found.words >= MAX_WIDTH) return;
  for (const line of isBroken ? text.split("\n") : [text]) found.words = Math.max(found.words, textWidth(line));
}

function layOutColumn(draft: SheetDraft, column: number, survey: ColumnSurvey): ColumnLayout {
  const header = draft.hasHeader ? textOf(draft.rows[0]?.[column]) : "";
  const { numbers, dates, measure, balance, hasBreaks, ...widths } = survey;
  const given = draft.columnFormats[column];
  const numberFormat = given ?? numberFormatFor(header, numbers);
  let dateFormat = given ?? "";
  for (const date of given ? [] : dates) {
    const needed = (!ownDateFormat(date) && dateFormatFor(date)) || "";
    if (needed.length > dateFormat.length) dateFormat = needed;
  }
  let { figures } = widths;
  // In one format, no number is wider than the highest or the lowest.
  const ends = numbers.count === 0 ? [] : [numbers.most, numbers.least];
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

/** Formats and a width that show all of each column. */
export function layOutColumns(draft: SheetDraft, width: number): ColumnLayout[] {
  return surveyColumns(draft, width).map((survey, column) => layOutColumn(draft, column, survey));
}

import { namesIdentifiers } from "../table/numbers.js";
import { keyOf } from "../workbook/address.js";
import type { Draft } from "../workbook/draft.js";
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
export function padded(width: number): number {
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
export function linesIn(value: Value | undefined, { width, wraps }: ColumnLayout): number {
  if (!wraps || typeof value !== "string") return 1;
  return value
    .split("\n")
    .reduce((sum, line) => sum + Math.max(1, Math.ceil((textWidth(line) * SLACK) / (width - PADDING))), 0);
}

/** Formats and a width that show all of a column. */
export function layOutColumn(draft: Draft, column: number): ColumnLayout {
  const start = draft.hasHeader ? 1 : 0;
  const header = draft.hasHeader ? textOf(draft.rows[0]?.[column]) : "";
  const values = draft.rows.slice(start).map((cells) => cells?.[column] ?? null);
  const ownFormat = (at: number): string | undefined =>
    draft.cellFormats.size === 0 ? undefined : draft.cellFormats.get(keyOf({ row: start + at, column }));
  const numbers = values.filter((value, at): value is number => typeof value === "number" && !ownFormat(at));
  const given = draft.columnFormats[column];
  const numberFormat = given ?? numberFormatFor(header, numbers);
  const fullest = (format: string, value: (typeof values)[number]): string => {
    const needed = (value instanceof DateValue && !ownDateFormat(value) && dateFormatFor(value)) || "";
    return needed.length > format.length ? needed : format;
  };
  const dateFormat = given ?? values.reduce(fullest, "");
  const measure = createRuler();
  let [figures, words, balance, hasBreaks] = [0, header ? textWidth(header) + BUTTON : 0, 0, false];
  values.forEach((value, at) => {
    if (typeof value === "number" || value instanceof DateValue) {
      const format =
        ownFormat(at) ?? (typeof value === "number" ? numberFormat : (given ?? ownDateFormat(value) ?? dateFormat));
      figures = Math.max(figures, measure(value, format));
      balance++;
    } else if (value !== null) {
      const text = textOf(value);
      hasBreaks ||= text.includes("\n");
      if (text.length * 2 > words && words < MAX_WIDTH)
        words = text
          .split("\n")
          .map(textWidth)
          .reduce((a, b) => Math.max(a, b), words);
      balance--;
    }
  });
  const width = Math.max(MIN_WIDTH, padded(figures), Math.min(padded(words), MAX_WIDTH));
  return { width, numberFormat, dateFormat, isFigures: balance > 0, wraps: hasBreaks || padded(words) > MAX_WIDTH };
}

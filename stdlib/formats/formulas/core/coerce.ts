import { parseValue } from "numfmt";
import { DAYS_TO_1904 } from "../../workbook/serials.js";
import type { ErrorValue } from "../../workbook/values.js";
import { isError, type Scalar, VALUE } from "./operands.js";

/** Excel shows, compares and rounds this many significant digits. */
const DIGITS = 15;
/** Numbers further apart than this share of their size differ in those digits. */
const NEAR = 1e-14;
/** A sum this small beside its terms is what binary fractions left over. */
const CANCELLED = 2 ** -50;
/** Longer numbers are spelt with an exponent. */
const MAX_NUMBER_LENGTH = 20;
/** No longer text is a date or an amount. */
const MAX_TYPED_LENGTH = 64;
const PLAIN_NUMBER = /^ *[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)? *$/i;

export function toDigits(number: number): number {
  return Number.isInteger(number) && Math.abs(number) < 1e15 ? number : Number(number.toPrecision(DIGITS));
}

/** The whole number that a number is in Excel's digits, if any: `4.35*100` is 435 and must not be cut to 434. */
export function snapped(number: number): number {
  const whole = Math.round(number);
  return sameNumber(number, whole) ? whole : number;
}

export function sameNumber(a: number, b: number): boolean {
  return a === b || (Math.abs(a - b) <= NEAR * Math.abs(a) && toDigits(a) === toDigits(b));
}

/** Excel makes the last addition of a formula, or of a sum, 0 if it nearly is. */
export function finalSum(a: number, b: number): number {
  const sum = a + b;
  return Math.abs(sum) < CANCELLED * Math.abs(a) ? 0 : sum;
}

/** How a workbook spells and counts dates. */
export interface DateConventions {
  date1904: boolean;
  /** Whether 3/4/2024 is in April. It is asked only of text that can be read both ways, or only that way. */
  isDayFirst(): boolean;
}

/** Text that starts with a day and a month in figures, in the American order that the parser reads. */
function monthFirst(text: string, dates: DateConventions): string {
  const [found, a, mark, b] = /^ *(\d\d?)([-/])(\d\d?)(?!\d)/.exec(text) ?? [];
  const isSame = !found || Number(a) === Number(b) || Number(a) > 31 || (Number(b) > 31 && Number(a) <= 12);
  return isSame || !dates.isDayFirst() ? text : `${b}${mark}${a}${text.slice(found.length)}`;
}

/** Excel lets a date mix its separators, or leave one out, where the parser doesn't: `1Oct 21`, `2021-10`. */
function evenlySpaced(text: string): string {
  return text
    .replace(/^ *(\d\d?)[-/ ]*([a-z]{3,9})[-/, ]*(\d)/i, "$1 $2 $3")
    .replace(/^(\d{4})([-/])\d\d?$/, (all, _, mark) => `${all}${mark}1`);
}

/** The number that text would be if typed in an English Excel: `1,250`, `5%`, `$3`, `3/15/2024`, `10:30`. */
export function numberInText(text: string, dates: DateConventions): number | undefined {
  if (PLAIN_NUMBER.test(text)) return Number.isFinite(Number(text)) ? toDigits(Number(text)) : undefined;
  if (text.length > MAX_TYPED_LENGTH || !/\d/.test(text) || /[\t\n\r\u00a0]/.test(text)) return undefined;
  const value = (parseValue(monthFirst(text, dates)) ?? parseValue(evenlySpaced(text)))?.value;
  if (typeof value !== "number") return undefined;
  if (!dates.date1904 || !/\d[-/] *\d+[-/]|^ *\d+[-/]\d+ *$|[a-z]{3}/i.test(text)) return value;
  return value >= DAYS_TO_1904 ? value - DAYS_TO_1904 : undefined;
}

export function toNumber(value: Scalar, dates: DateConventions): number | ErrorValue {
  if (typeof value === "number") return value;
  if (typeof value === "string") return numberInText(value, dates) ?? VALUE;
  return isError(value) ? value : Number(value);
}

export function generalNumberText(number: number): string {
  if (Number.isInteger(number) && Math.abs(number) < 1e15) return String(number);
  const [mantissa = "", power = ""] = Math.abs(number)
    .toExponential(DIGITS - 1)
    .split("e");
  const digits = mantissa.replace(".", "").replace(/0+$/, "");
  const whole = Number(power) + 1;
  const point = (at: number): string =>
    digits.slice(0, at).padEnd(at, "0") + (digits.length > at ? `.${digits.slice(at)}` : "");
  const plain = whole > 0 ? point(whole) : `0.${"0".repeat(-whole)}${digits}`;
  const text = plain.length <= MAX_NUMBER_LENGTH ? plain : `${point(1)}E${power[0]}${power.slice(1).padStart(2, "0")}`;
  return number < 0 ? `-${text}` : text;
}

export function toText(value: Scalar): string | ErrorValue {
  if (typeof value === "string" || isError(value)) return value;
  if (typeof value === "number") return generalNumberText(value);
  return value === null ? "" : value ? "TRUE" : "FALSE";
}

export function toLogical(value: Scalar): boolean | ErrorValue {
  if (typeof value !== "string") return isError(value) ? value : Boolean(value);
  return /^(true|false)$/i.test(value) ? value.length === "true".length : VALUE;
}

let collator: Intl.Collator | undefined;

/** Letter case doesn't count, and hyphens and apostrophes count only between texts that are otherwise the same. */
export function compareText(a: string, b: string): number {
  const [x, y] = [a.toLowerCase(), b.toLowerCase()];
  if (x === y) return 0;
  collator ??= new Intl.Collator("en");
  const order = collator.compare(x.replace(/['-]/g, ""), y.replace(/['-]/g, ""));
  return order || x.length - y.length || (x < y ? -1 : 1);
}

/** Numbers come before text, text before logical values, and those before errors. */
export function rankOf(value: Scalar): number {
  return typeof value === "number" ? 0 : typeof value === "string" ? 1 : typeof value === "boolean" ? 2 : value ? 3 : 4;
}

/** The order of lookups and sorts, where every bit of a number counts, and empty cells come last. */
export function order(a: Scalar, b: Scalar): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b);
  return rankOf(a) - rankOf(b) || (typeof a === "boolean" ? Number(a) - Number(b) : 0);
}

const emptyLike = (other: Scalar): Scalar => (typeof other === "string" ? "" : typeof other === "boolean" ? false : 0);

/** The order of `<` and `>`. An empty cell is the empty value of the other side's type. */
export function compareScalars(a: Scalar, b: Scalar): number {
  const x = a ?? emptyLike(b);
  const y = b ?? emptyLike(a);
  return typeof x === "number" && typeof y === "number" && sameNumber(x, y) ? 0 : order(x, y);
}

export function equal(a: Scalar, b: Scalar): boolean {
  if (a === b) return true;
  if (typeof a === "string" && typeof b === "string")
    return a.length === b.length && a.toLowerCase() === b.toLowerCase();
  return (a === null || b === null || typeof a === typeof b) && compareScalars(a, b) === 0;
}

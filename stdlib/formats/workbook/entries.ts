import { shown } from "../../../src/support/arguments.js";
import { typedFault } from "../formulas/typed-fault.js";
import { parseDate } from "../table/dates.js";
import { cornerOf, MAX_COLUMNS, MAX_ROWS, type Position, parseArea, placeOf } from "./address.js";
import { DateValue, dateAt, dateKindOf, timeFromText, type Value, withOffset } from "./values.js";

/** A cell that a script gave us to write. */
export interface Entry {
  value: Value | undefined;
  formula?: string;
  format?: string | undefined;
}

/** Excel's limits. */
const MAX_TEXT_LENGTH = 32_767;
const MAX_FORMULA_LENGTH = 8192;
const ISO_DATE = /^(\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?)(?:(?<=:.*)(?:Z|([-+]\d\d:\d\d)))?$/;
/** Dates repeat, and are slow to read. This many are remembered. */
const KEPT_DATES = 4096;
const MAKES_DATE =
  /^=?\s*(DATE|DATEVALUE|EDATE|EOMONTH|TODAY|WORKDAY)\((?:[^()]|\([^()]*\))*\)(?:\s*[-+]\s*\d{1,4})?$/i;
const FORMS = 'text, a number, a boolean, a Date, null, { formula: "SUM(B2:B9)", format? } or { value, format? }';

const dates = new Map<string | number, Value>();

/** Excel has no dates before 1900, so those stay text. */
function readDate(given: string | number): Value {
  const [, wallClock = "", offset] = typeof given === "string" ? (ISO_DATE.exec(given) ?? []) : [];
  const ms = typeof given === "number" ? given : (parseDate(wallClock)?.dmy ?? Number.NaN);
  if (ms >= Date.UTC(1900, 0) && ms < Date.UTC(10_000, 0)) return withOffset(dateAt(ms), offset);
  return typeof given === "number" ? new Date(given).toISOString() : given;
}

function dateOrText(given: string | number): Value {
  if (dates.size >= KEPT_DATES) dates.clear();
  const value = dates.get(given) ?? readDate(given);
  dates.set(given, value);
  return value;
}

/** Text that spells a date, a time or a duration as `read` does is stored as one. */
function toValue(input: unknown, asText: boolean): Value {
  if (typeof input === "string") {
    if (input.length > MAX_TEXT_LENGTH)
      throw new TypeError(`over ${MAX_TEXT_LENGTH} characters, a cell's limit. Split it`);
    if (asText || input >= ":") return input;
    return input[4] === "-" && input[7] === "-" ? dateOrText(input) : (timeFromText(input) ?? input);
  }
  if (input === undefined || input === null) return null;
  if (typeof input === "boolean" || (typeof input === "number" && Number.isFinite(input))) return input;
  if (typeof input === "bigint") return String(input).length > 15 ? String(input) : Number(input);
  if (input instanceof Date && !Number.isNaN(input.getTime())) return dateOrText(input.getTime());
  if (typeof input === "number" || input instanceof Date) {
    throw new TypeError(`${input}, which a cell can't hold. Mend the calculation behind it, or write null`);
  }
  throw new TypeError(`${shown(input)}. A cell is ${FORMS}`);
}

function toEntry(input: unknown): Entry {
  if (typeof input !== "object" || input === null || input instanceof Date) return { value: toValue(input, false) };
  // `result` is how exceljs gives a formula's value, which we calculate.
  const { formula, value, format, result: _, ...rest } = input as Record<string, unknown>;
  const isFormula = typeof formula === "string" && /[^=\s]/.test(formula) && formula.length <= MAX_FORMULA_LENGTH;
  const isWellFormed = Object.keys(rest).length === 0 && (format === undefined || typeof format === "string");
  if (isWellFormed && isFormula) {
    const fault = typedFault(formula);
    if (fault) throw new TypeError(`the formula ${shown(formula)}, which Excel refuses: ${fault}`);
    return { value: undefined, formula, format: format ?? (MAKES_DATE.test(formula) ? "yyyy-mm-dd" : undefined) };
  }
  if (isWellFormed && formula === undefined && "value" in input)
    return { value: toValue(value, format === "@"), format };
  throw new TypeError(`${shown(input)}. A cell is ${FORMS}`);
}

export function entryAt(sheet: string, position: Position, input: unknown): Entry {
  if (position.row >= MAX_ROWS || position.column >= MAX_COLUMNS) {
    throw new RangeError(`a sheet holds at most ${MAX_ROWS} rows and ${MAX_COLUMNS} columns. Split the rows.`);
  }
  try {
    return toEntry(input);
  } catch (cause) {
    throw new TypeError(`${placeOf(sheet, position)} would be ${(cause as Error).message}.`, { cause });
  }
}

/** The format that a date needs in a cell that has none. */
export function dateFormatFor(value: Value | undefined): string | undefined {
  if (!(value instanceof DateValue)) return undefined;
  if (!value.hasDay) return "[h]:mm:ss";
  if (value.offset) return `yyyy-mm-dd hh:mm:ss"${value.offset}"`;
  if (value.text.endsWith("T00:00:00.000Z")) return "yyyy-mm-dd";
  return value.text.endsWith(":00.000Z") ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd hh:mm:ss";
}

/** Text that looks meant as a formula stays text, which the model should know. */
export function textFormulaWarning({ value, format }: Entry): string | undefined {
  if (typeof value !== "string" || value[0] !== "=" || format === "@" || !/^=[\w($'-]/.test(value)) return undefined;
  return `${shown(value)} was written as text. For a formula, write { formula: ${shown(value.slice(1))} }.`;
}

const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const KEEPS_UNITS = new RegExp(
  String.raw`^=?(?:(SUM\(|SUBTOTAL\((?:10)?9,)|(?:AVERAGE|MEDIAN|MIN|MAX)\()(${CELL})[:,][^()]*\)$|^=?(${CELL})((?:[-+](?:${CELL}|[\d.]+))*)$`,
  "i",
);

/** As in Excel, a sum or the like is shown as the first cell that it uses is. Times add up to a duration, and
 * a date with days added is a date. */
export function inheritedFormat(
  formula: string,
  formatAt: (position: Position) => string | undefined,
): string | undefined {
  const [, adds, first, only, terms] = KEEPS_UNITS.exec(formula.replaceAll(" ", "")) ?? [];
  const area = parseArea(first ?? only ?? "");
  const format = area && formatAt(cornerOf(area));
  if (!format || /^(general|@)$/i.test(format)) return undefined;
  const kind = (adds || terms) && dateKindOf(format);
  if (kind !== "date") return kind === "time" ? "[h]:mm:ss" : format;
  const isDate = (term: string): boolean => {
    const cell = /[A-Z]/i.test(term) ? parseArea(term) : undefined;
    return cell !== undefined && dateKindOf(formatAt(cornerOf(cell)) ?? "") === "date";
  };
  return terms && !terms.split(/[-+]/).some(isDate) ? format : undefined;
}

import { shown } from "../../../src/support/arguments.js";
import { formulaFault } from "../formulas/parse.js";
import { parseDate } from "../table/dates.js";
import { MAX_COLUMNS, MAX_ROWS, type Position, placeOf } from "./address.js";
import { DateValue, dateAt, type Value } from "./values.js";

/** A cell that a script gave us to write. */
export interface Entry {
  value: Value | undefined;
  formula?: string;
  format?: string | undefined;
}

/** Excel's limits. */
const MAX_TEXT_LENGTH = 32_767;
const MAX_FORMULA_LENGTH = 8192;
const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?Z?)?$/;
const MAKES_DATE = /^=?\s*(DATE|DATEVALUE|EDATE|EOMONTH|TODAY|WORKDAY)\((?:[^()]|\([^()]*\))*\)$/i;
const FORMS = 'text, a number, a boolean, a Date, null, { formula: "SUM(B2:B9)", format? } or { value, format? }';

/** Excel has no dates before 1900, so those are written as text. */
function dateOrText(ms: number, text: string): Value {
  return ms >= Date.UTC(1900, 0) && ms < Date.UTC(10_000, 0) ? dateAt(ms) : text;
}

function toValue(input: unknown, asText: boolean): Value {
  if (input === undefined || input === null) return null;
  if (typeof input === "boolean" || (typeof input === "number" && Number.isFinite(input))) return input;
  if (typeof input === "bigint") return String(input).length > 15 ? String(input) : Number(input);
  if (input instanceof Date && !Number.isNaN(input.getTime())) return dateOrText(input.getTime(), input.toISOString());
  if (typeof input === "number" || input instanceof Date) {
    throw new TypeError(`${input}, which a cell can't hold. Mend the calculation behind it, or write null`);
  }
  if (typeof input !== "string") throw new TypeError(`${shown(input)}. A cell is ${FORMS}`);
  if (input.length > MAX_TEXT_LENGTH)
    throw new TypeError(`over ${MAX_TEXT_LENGTH} characters, a cell's limit. Split it`);
  const ms = !asText && ISO_DATE.test(input) ? parseDate(input)?.dmy : undefined;
  return ms === undefined ? input : dateOrText(ms, input);
}

function toEntry(input: unknown): Entry {
  if (typeof input !== "object" || input === null || input instanceof Date) return { value: toValue(input, false) };
  // `result` is how exceljs gives a formula's value, which we calculate.
  const { formula, value, format, result: _, ...rest } = input as Record<string, unknown>;
  const isFormula = typeof formula === "string" && /[^=\s]/.test(formula) && formula.length <= MAX_FORMULA_LENGTH;
  const isWellFormed = Object.keys(rest).length === 0 && (format === undefined || typeof format === "string");
  if (isWellFormed && isFormula) {
    const fault = formulaFault(formula);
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
  if (value.text.endsWith("T00:00:00.000Z")) return "yyyy-mm-dd";
  return value.text.endsWith(":00.000Z") ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd hh:mm:ss";
}

/** Text that looks meant as a formula stays text, which the model should know. */
export function textFormulaWarnings(path: string, rows: readonly Entry[][]): string[] {
  const looksMeant = ({ value, format }: Entry): boolean =>
    typeof value === "string" && format !== "@" && /^=[\w($'-]/.test(value);
  const value = rows.find((entries) => entries.some(looksMeant))?.find(looksMeant)?.value;
  if (typeof value !== "string") return [];
  return [`${path}: ${shown(value)} was written as text. For a formula, write { formula: ${shown(value.slice(1))} }.`];
}

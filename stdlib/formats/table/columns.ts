import type { TableFindingKind } from "../../spreadsheets/api.js";
import { DateValue, dateAt, dateFromSerial, ErrorValue, isBlank, textOf, type Value } from "../workbook/values.js";
import type { DateText } from "./dates.js";
import { isPlaceholder } from "./header.js";
import { namesIdentifiers } from "./numbers.js";
import { evidenceOf, isPlausibleSerial, type Survey, settle } from "./survey.js";

export type DecimalMark = "point" | "comma";
export type DateOrder = "dmy" | "mdy";

/** A column as the file spells it, as a plain read gives it, and with all that is unambiguous mended. */
export interface Column {
  spelt: readonly Value[];
  plain: Value[];
  clean: Value[];
  /** The indexes of the cells with each fault. */
  faults: Map<TableFindingKind, number[]>;
}

export interface Conventions {
  /** The file has only text, so plain numbers and dates are not faults. */
  untyped: boolean;
  /** From the options, which win, and from the rest of the file, for a column that gives no sign itself. */
  decimal: { given: DecimalMark | undefined; file: DecimalMark | undefined };
  dateOrder: { given: DateOrder | undefined; file(shape: string): DateOrder | undefined };
}

export const DECIMAL_MARKS = ["point", "comma"] as const;
export const DATE_ORDERS = ["dmy", "mdy"] as const;

function flag({ faults }: Column, fault: TableFindingKind, index: number): void {
  if (!faults.has(fault)) faults.set(fault, []);
  faults.get(fault)?.push(index);
}

/** A cell's value under the settled reading, or under the only one that it allows. */
function resolve<Reading extends string>(
  cell: Record<Reading, number | undefined>,
  [one, other]: readonly [Reading, Reading],
  { given, inferred }: { given: Reading | undefined; inferred: Reading | undefined },
): number | undefined {
  if (given) return cell[given];
  if (cell[one] === cell[other] || cell[one] === undefined || cell[other] === undefined)
    return cell[one] ?? cell[other];
  return inferred && cell[inferred];
}

/** For a cell that is not of its column's kind. */
function readStray(column: Column, index: number): void {
  const value = column.plain[index];
  if (isBlank(value)) column.clean[index] = null;
  else if (typeof value === "string" && isPlaceholder(value.trim())) {
    column.clean[index] = null;
    flag(column, "placeholders", index);
  } else if (!(value instanceof ErrorValue)) flag(column, "stray-values", index);
}

function readNumbers(column: Column, { numbers }: Survey, { untyped, decimal }: Conventions): void {
  const inferred = settle(evidenceOf(numbers, DECIMAL_MARKS), decimal.file ? [decimal.file] : []);
  const marks = { given: decimal.given, inferred };
  const units = new Set<string>();
  for (const cell of numbers) if (cell?.unit) units.add(cell.unit);
  column.plain.forEach((value, index) => {
    if (typeof value === "number") return;
    const cell = numbers[index];
    const number = cell && resolve(cell, DECIMAL_MARKS, marks);
    if (!cell || (number === undefined && decimal.given)) readStray(column, index);
    else if (number === undefined) flag(column, "ambiguous-numbers", index);
    else if (cell.unit && units.size > 1) flag(column, "mixed-currencies", index);
    else {
      column.clean[index] = number;
      if (untyped && !cell.unit) column.plain[index] = number;
      else flag(column, cell.unit && cell.unit !== "%" ? "currency-signs" : "numbers-as-text", index);
    }
  });
}

export function datesByShape(dates: Survey["dates"]): Map<string, DateText[]> {
  const shapes = new Map<string, DateText[]>();
  for (const date of dates) if (date) shapes.get(date.shape)?.push(date) ?? shapes.set(date.shape, [date]);
  return shapes;
}

function readDates(column: Column, { dates, numbers }: Survey, { untyped, dateOrder }: Conventions): void {
  const shapes = datesByShape(dates);
  const orders = new Map<string, DateOrder | undefined>();
  let [usual, most] = ["", column.plain.filter((value) => value instanceof DateValue).length];
  for (const [shape, cells] of shapes) {
    const fromFile = dateOrder.file(shape);
    orders.set(shape, settle(evidenceOf(cells, DATE_ORDERS), fromFile ? [fromFile] : []));
    if (cells.length > most) [usual, most] = [shape, cells.length];
  }
  const isUniform = shapes.size === 1 && most === shapes.get(usual)?.length;
  const known = new Map<number, DateValue>();
  column.plain.forEach((value, index) => {
    if (value instanceof DateValue) return;
    const cell = dates[index];
    const serial = typeof value === "number" ? value : Number(numbers[index]?.point);
    const ms = cell && resolve(cell, DATE_ORDERS, { given: dateOrder.given, inferred: orders.get(cell.shape) });
    if (isPlausibleSerial(serial)) {
      column.clean[index] = dateFromSerial(serial, "date", false);
      flag(column, "dates-as-numbers", index);
    } else if (!cell || (ms === undefined && dateOrder.given)) readStray(column, index);
    else if (ms === undefined) flag(column, "ambiguous-dates", index);
    else {
      if (!known.has(ms)) known.set(ms, dateAt(ms));
      column.clean[index] = known.get(ms) as DateValue;
      if (cell.shape !== usual && !isUniform) flag(column, "mixed-date-formats", index);
      else if (!untyped) flag(column, "dates-as-text", index);
      else column.plain[index] = column.clean[index];
    }
  });
  // `01/01/2024` reads the same either way, but half a column of dates would only mislead.
  if (!untyped || !isUniform || !column.faults.has("ambiguous-dates")) return;
  column.spelt.forEach((value, index) => {
    if (dates[index]) column.plain[index] = column.clean[index] = value;
  });
}

/** Case tells random codes such as `aB3x` apart, so those are compared exactly. */
function spellingKey(text: string): string {
  if (/\d/.test(text) && /[a-z]\d*[A-Z]/.test(text)) return text;
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=\p{L}{2})\.$/u, "");
}

/** Values that differ only by case, spaces or a final dot take their commonest spelling. */
function unifySpellings(column: Column): void {
  const tidied = column.plain.map((value) => (typeof value === "string" ? value.trim().replace(/[^\S\n]+/g, " ") : ""));
  const counts = new Map<string, number>();
  // On a tie, `North` is likelier to be meant than `north` or `NORTH`.
  const bonus = (text: string): number => (text !== text.toLowerCase() && text !== text.toUpperCase() ? 0.5 : 0);
  for (const text of tidied) counts.set(text, (counts.get(text) ?? bonus(text)) + 1);
  const keys = new Map(Array.from(counts.keys(), (text) => [text, spellingKey(text)]));
  const usual = new Map<string | undefined, string>();
  for (const [text, count] of counts) {
    const key = keys.get(text);
    if (!usual.has(key) || count > Number(counts.get(usual.get(key) ?? ""))) usual.set(key, text);
  }
  const asWritten = new Set(column.plain);
  column.plain.forEach((value, index) => {
    const text = tidied[index] as string;
    const spelling = usual.get(keys.get(text)) ?? text;
    if (typeof value !== "string" || value === spelling) return;
    column.clean[index] = spelling || null;
    const hasTwin = spelling !== text || asWritten.has(spelling);
    if (spelling) flag(column, hasTwin ? "inconsistent-spelling" : "extra-spaces", index);
  });
}

/** `thorough` adds the comparison of spellings, which costs too much for a plain read. */
export function readColumn(
  { header, values, found }: { header: string; values: Value[]; found: Survey },
  conventions: Conventions,
  thorough: boolean,
): Column {
  const { untyped } = conventions;
  const plain = untyped ? values.map((value) => (value === "" ? null : value)) : values;
  const column: Column = { spelt: values, plain, clean: plain.slice(), faults: new Map() };
  const isLabels = !untyped && namesIdentifiers(header) && !values.some((value) => typeof value === "number");
  if (found.kind === "number" && !isLabels) readNumbers(column, found, conventions);
  else if (found.kind === "date") readDates(column, found, conventions);
  else if (found.kind === "boolean") {
    plain.forEach((value, index) => {
      if (!/^(true|false)$/i.test(textOf(value).trim())) return;
      column.clean[index] = /true/i.test(textOf(value));
      if (untyped) plain[index] = column.clean[index];
    });
  } else if (thorough) unifySpellings(column);
  plain.forEach((value, index) => {
    if (value instanceof ErrorValue) flag(column, "error-values", index);
    else if (untyped && typeof value === "string" && found.kind !== "text" && isBlank(value)) plain[index] = null;
  });
  return column;
}

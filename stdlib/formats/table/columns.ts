import type { TableFindingKind } from "../../spreadsheets/api.js";
import { DateValue, dateAt, ErrorValue, isBlank, textOf, timeOf, type Value, withOffset } from "../workbook/values.js";
import {
  type Conventions,
  DATE_ORDERS,
  type DateOrder,
  DECIMAL_MARKS,
  type DecimalMark,
  datesByShape,
} from "./conventions.js";
import { parseClock } from "./dates.js";
import { isPlaceholder } from "./labels.js";
import { currencyNamed, namesCodes, namesMeasure } from "./numbers.js";
import { respellings } from "./spellings.js";
import { evidenceOf, numberAsDate, type Survey, settledReading } from "./survey.js";

/** A column as the file spells it, with only a text file's plain values typed, and with all that is unambiguous mended. */
export interface Column {
  kind: Survey["kind"];
  /** How its numbers and dates were read, where that was settled. */
  decimal?: DecimalMark | undefined;
  dateOrder?: DateOrder | undefined;
  spelt: Value[];
  plain: Value[];
  clean: Value[];
  /** The indexes of the cells with each fault. */
  faults: Map<TableFindingKind, number[]>;
}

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
  const first = cell[one];
  const second = cell[other];
  if (first === second || first === undefined || second === undefined) return first ?? second;
  return inferred && cell[inferred];
}

/** For a cell that is not of its column's kind. */
function readStray(column: Column, index: number): void {
  const value = column.plain[index];
  if (isBlank(value)) column.clean[index] = null;
  else if (typeof value === "string" && isPlaceholder(value.trim())) {
    column.clean[index] = null;
    flag(column, "placeholders", index);
  } else if (textOf(value).includes("~~")) flag(column, "struck-values", index);
  else if (!(value instanceof ErrorValue)) flag(column, "stray-values", index);
}

function readNumbers(column: Column, { numbers }: Survey, { untyped, decimal }: Conventions): void {
  const inferred = settledReading(evidenceOf(numbers, DECIMAL_MARKS), decimal.file ? [decimal.file] : []);
  const marks = { given: decimal.given, inferred };
  column.decimal = decimal.given ?? inferred;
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
      else flag(column, currencyNamed(cell.unit) ? "currency-signs" : "numbers-as-text", index);
    }
  });
}

function readDates(column: Column, { dates, numbers }: Survey, { untyped, dateOrder }: Conventions): void {
  const shapes = datesByShape(dates);
  const orders = new Map<string, DateOrder | undefined>();
  let [usual, most] = ["", column.plain.filter((value) => value instanceof DateValue).length];
  for (const [shape, cells] of shapes) {
    const fromFile = dateOrder.file(shape);
    orders.set(shape, settledReading(evidenceOf(cells, DATE_ORDERS), fromFile ? [fromFile] : []));
    if (cells.length > most) [usual, most] = [shape, cells.length];
  }
  const isUniform = shapes.size === 1 && most === shapes.get(usual)?.length;
  column.dateOrder = dateOrder.given ?? orders.get(usual);
  const known = new Map<number, DateValue>();
  column.plain.forEach((value, index) => {
    if (value instanceof DateValue) return;
    const cell = dates[index];
    const counted = numberAsDate(numbers[index]?.point ?? value);
    const ms = cell && resolve(cell, DATE_ORDERS, { given: dateOrder.given, inferred: orders.get(cell.shape) });
    if (counted !== undefined) {
      column.clean[index] = counted;
      flag(column, "dates-as-numbers", index);
    } else if (!cell || (ms === undefined && dateOrder.given)) readStray(column, index);
    else if (ms === undefined) flag(column, "ambiguous-dates", index);
    else {
      if (!known.has(ms)) known.set(ms, dateAt(ms));
      column.clean[index] = withOffset(known.get(ms) as DateValue, cell.offset);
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

function readTimes(column: Column, { untyped }: Conventions): void {
  column.plain.forEach((value, index) => {
    if (value instanceof DateValue) return;
    const days = typeof value === "string" ? parseClock(value.trim()) : undefined;
    if (days === undefined) readStray(column, index);
    else column.clean[index] = timeOf(days);
    if (days !== undefined && !untyped) flag(column, "dates-as-text", index);
  });
}

function readBooleans({ plain, clean }: Column, { untyped }: Conventions): void {
  plain.forEach((value, index) => {
    if (!/^(true|false)$/i.test(textOf(value).trim())) return;
    clean[index] = /true/i.test(textOf(value));
    if (untyped) plain[index] = clean[index];
  });
}

function readTexts(column: Column, header: string): void {
  const { to, twins } = respellings(header, column.plain);
  if (to.size === 0) return;
  column.plain.forEach((value, index) => {
    const spelling = to.get(value as string);
    if (spelling === undefined) return;
    column.clean[index] = spelling || null;
    if (spelling) flag(column, twins.has(value as string) ? "inconsistent-spelling" : "extra-spaces", index);
  });
}

/** Whether digits that a workbook stores as text are meant to be: by their header, or as long and all of one length. */
function areCodes(header: string, values: Value[]): boolean {
  const filled = values.filter((value) => !isBlank(value));
  if (filled.some((value) => typeof value === "number")) return false;
  const { length } = String(filled[0]);
  const isSerial = (value: Value): boolean => String(value).length === length && /^\d{7,}$/.test(String(value));
  return namesCodes(header) || (!namesMeasure(header) && filled.every(isSerial));
}

export function readColumn(
  { header, values, found }: { header: string; values: Value[]; found: Survey },
  conventions: Conventions,
): Column {
  const { untyped } = conventions;
  if (found.isTyped) return { kind: found.kind, spelt: values, plain: values, clean: values, faults: new Map() };
  const isLabels = found.kind === "number" && !untyped && !conventions.hasOnlyText && areCodes(header, values);
  const kind = isLabels ? "text" : found.kind;
  const plain = untyped ? values.map((value) => (value === "" ? null : value)) : values;
  const column: Column = { kind, spelt: values, plain, clean: plain.slice(), faults: new Map() };
  if (kind === "number") readNumbers(column, found, conventions);
  else if (kind === "date") readDates(column, found, conventions);
  else if (kind === "time") readTimes(column, conventions);
  else if (kind === "boolean") readBooleans(column, conventions);
  else readTexts(column, header);
  for (let index = 0; index < plain.length; index++) {
    const value = plain[index];
    if (value instanceof ErrorValue) flag(column, "error-values", index);
    else if (value === "") column.clean[index] = null;
    else if (untyped && kind !== "text" && typeof value === "string" && isBlank(value)) plain[index] = null;
  }
  return column;
}

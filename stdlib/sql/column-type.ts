import { DateValue, toCell, type Value } from "../formats/workbook/values.js";

/** The narrowest SQL type that holds some values exactly. A `mixed` column has several families, and is text. */
export interface ColumnType {
  family: "empty" | "number" | "date" | "time" | "boolean" | "text" | "mixed";
  /** A number's decimal places, and 1 for a date with a time. */
  detail: number;
}

/** A number with more decimal places is the result of arithmetic, and no amount. */
export const MAX_PLACES = 9;

/** The digits before the point of a wide decimal, as many as a BIGINT has. */
export const WHOLE_DIGITS = 19;
/** DuckDB is much quicker with a decimal of no more digits, and any exact number fits in them with its cents. */
export const QUICK_DIGITS = 18;

export function placesOf(number: number): number {
  if (Number.isSafeInteger(number)) return 0;
  const [, places] = /^-?\d{1,15}\.(\d+)$/.exec(String(number)) ?? [];
  return Math.min(places?.length ?? Number.POSITIVE_INFINITY, MAX_PLACES + 1);
}

/** SQL has no type for a time with its own offset from UTC, so that stays ISO text. */
function familyOf(value: Value): ColumnType["family"] {
  if (value instanceof DateValue) return !value.hasDay ? "time" : value.offset ? "text" : "date";
  return typeof value === "number" ? "number" : typeof value === "boolean" ? "boolean" : "text";
}

/** `atLeast` is widened as far as the values need. */
export function columnTypeOf(
  values: Iterable<Value>,
  atLeast: ColumnType = { family: "empty", detail: 0 },
): ColumnType {
  let { family, detail } = atLeast;
  for (const value of values) {
    if (value === null) continue;
    const own = familyOf(value);
    if (family !== "empty" && family !== own) return { family: "mixed", detail: 0 };
    family = own;
    if (typeof value === "number") detail = Math.max(detail, placesOf(value));
    else if (own === "date" && !(value as DateValue).text.endsWith("T00:00:00.000Z")) detail = 1;
  }
  return { family, detail };
}

/** The SQL that gives a text, as `castableText` spells it, its type. */
export function castTo({ family, detail }: ColumnType, text: string): string {
  if (family === "date") return `(${text})::${detail ? "timestamp" : "date"}`;
  if (family === "time") return `(${text})::interval`;
  if (family === "boolean") return `(${text})::boolean`;
  if (family !== "number") return text;
  if (detail === 0 || detail > MAX_PLACES) return `(${text})::${detail ? "double" : "bigint"}`;
  return `(${text})::decimal(${detail > 2 ? WHOLE_DIGITS + detail : QUICK_DIGITS}, ${detail})`;
}

export function castableText(value: Value | undefined): string | null {
  const cell = toCell(value);
  return cell === null ? null : String(cell);
}

import { clip } from "../../../src/support/wording.js";
import type { ColumnProfile } from "../../spreadsheets/api.js";
import { DateValue, ErrorValue, isBlank, toCell, type Value } from "../workbook/values.js";

/** A column with no more distinct values than this lists them. */
const LISTED_VALUES = 8;
const SHOWN_LENGTH = 60;

function typeOf(value: Value): ColumnProfile["type"] {
  if (value instanceof DateValue) return "date";
  return typeof value === "number" ? "number" : typeof value === "boolean" ? "boolean" : "text";
}

/** A value as a description shows it: long text is cut. */
export function clipSample<Sample>(value: Sample, length = SHOWN_LENGTH): Sample | string {
  return typeof value === "string" ? clip(value, length) : value;
}

/** The type is that of most cells, and the range is over those. */
export function profileColumn(name: string, values: readonly Value[]): ColumnProfile {
  const filled = values.filter((value) => !isBlank(value));
  const counts = new Map<ColumnProfile["type"], number>([["empty", 0]]);
  for (const value of filled) {
    if (!(value instanceof ErrorValue)) counts.set(typeOf(value), (counts.get(typeOf(value)) ?? 0) + 1);
  }
  const [type] = [...counts].reduce((most, each) => (each[1] > most[1] ? each : most));
  const profile = { name, type, empty: values.length - filled.length };
  if (type === "number" || type === "date") {
    const size = (value: Value): number => (value instanceof DateValue ? value.serial : Number(value));
    const ofType = filled.filter((value) => typeOf(value) === type);
    const min = ofType.reduce((least, value) => (size(value) < size(least) ? value : least));
    const max = ofType.reduce((most, value) => (size(value) > size(most) ? value : most));
    return { ...profile, min: toCell(min), max: toCell(max) };
  }
  if (type !== "text") return profile;
  const distinct = new Set(filled.map((value) => String(toCell(value))));
  const isCategories = distinct.size <= LISTED_VALUES && distinct.size < filled.length;
  return {
    ...profile,
    distinct: distinct.size,
    ...(isCategories && { values: [...distinct].map((text) => clipSample(text)) }),
  };
}

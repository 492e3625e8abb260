import { parseClock } from "../table/dates.js";
import { parseNumber } from "../table/numbers.js";
import { textOf, type Value } from "../workbook/values.js";

/** A spreadsheet program would run text that begins like a formula, so it gets the apostrophe that marks text. */
export function guarded(text: string): string {
  if (!/^\s*[=+\-@]./s.test(text)) return text;
  return parseNumber(text.trim()) || parseClock(text) !== undefined ? text : `'${text}`;
}

/** Fields with any common separator are quoted, so that a reader that has to find ours can't be misled. */
export function csvLine(fields: readonly string[], delimiter: string): string {
  const quoted = (text: string): string =>
    /["\r\n;\t|]|^\s|\s$/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
  // One empty field must not pass for a blank line.
  return fields.map(quoted).join(delimiter) || (fields.length > 0 ? '""' : "");
}

export function csvText(
  rows: ReadonlyArray<ReadonlyArray<Value | undefined> | undefined>,
  { delimiter, newline = "\n", decimal = "." }: { delimiter: string; newline?: string; decimal?: string },
): string {
  const field = (value: Value | undefined): string => {
    if (typeof value === "number") return String(value).replace(".", decimal);
    return typeof value === "string" ? guarded(value) : textOf(value);
  };
  return Array.from(rows, (cells) => csvLine(Array.from(cells ?? [], field), delimiter) + newline).join("");
}

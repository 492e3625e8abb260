import Papa from "papaparse";
import { parseNumber } from "../table/numbers.js";
import { textOf, type Value } from "../workbook/values.js";

/** A spreadsheet program would run text that begins like a formula, so it gets the apostrophe that marks text. */
function fieldOf(value: Value | undefined): string {
  const text = textOf(value);
  const looksLikeFormula = typeof value === "string" && /^[\t\r ]*[=+\-@]./s.test(text) && !parseNumber(text.trim());
  return looksLikeFormula ? `'${text}` : text;
}

export function csvText(
  rows: ReadonlyArray<ReadonlyArray<Value | undefined> | undefined>,
  { delimiter, newline = "\n", decimal = "." }: { delimiter: string; newline?: string; decimal?: string },
): string {
  const field = (value: Value | undefined): string =>
    typeof value === "number" ? String(value).replace(".", decimal) : fieldOf(value);
  const fields = Array.from(rows, (cells) => Array.from(cells ?? [], field));
  return rows.length === 0 ? "" : Papa.unparse(fields, { delimiter, newline }) + newline;
}

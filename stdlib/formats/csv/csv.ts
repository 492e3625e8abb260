import Papa from "papaparse";
import { emptySheet, type Workbook, workbookOf } from "../workbook/workbook.js";

/** In order of preference: where two fit equally, the comma is the likelier to be part of a value. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 200;
const SAMPLE_CHARACTERS = 200_000;
/** No text has it, so every line is one field. */
const NO_DELIMITER = "\u001f\0";

/** The share of lines that split into the commonest number of fields. Titles and notes only lower it a little. */
function regularity(sample: string, delimiter: string): number {
  const { data } = Papa.parse<string[]>(sample, { delimiter, newline: "\n", preview: SAMPLE_ROWS });
  const rows = data.filter((row) => row.some((field) => field.trim() !== ""));
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const split = rows.filter(({ length }) => length > 1).length;
  return (Math.max(0, ...counts.values()) + split) / (2 * rows.length || 1);
}

function findDelimiter(text: string): string {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const [first = "", ...rest] = sample.trim().split("\n", SAMPLE_ROWS);
  const isColumnOfNumbers = !/[,;\t|]/.test(first) && rest.every((line) => /^-?[\d.]*(,\d+)*$/.test(line.trim()));
  const scores = DELIMITERS.map((delimiter) => regularity(sample, delimiter));
  const best = Math.max(...scores);
  if (best === 0) return ",";
  return isColumnOfNumbers || best < 0.3 ? NO_DELIMITER : (DELIMITERS[scores.indexOf(best)] as string);
}

/** Some programs put a space after each delimiter, which would hide the quotes of the field that follows. */
function skipPadding(text: string, delimiter: string): string {
  if (!text.includes(`${delimiter} "`)) return text;
  const before = (at: number): boolean => text.startsWith(delimiter, at - delimiter.length);
  return text.replace(/"[^"]*"|(?<! ) +(?=")/g, (found, at) => (found[0] === " " && before(at) ? "" : found));
}

export function readCsv(path: string, source: string, given: string | undefined): Workbook {
  const declared = /^"?sep=(.)"?\r?\n/i.exec(source);
  const text = source
    .slice(declared?.[0].length)
    .replace(/\r\n?/g, "\n")
    // biome-ignore lint/suspicious/noControlCharactersInRegex: DOS programs end a file with it
    .replace(/\n?\x1a?$/, "");
  const delimiter = given ?? declared?.[1] ?? findDelimiter(text);
  const { data, errors } = Papa.parse<string[]>(skipPadding(text, delimiter), { delimiter, newline: "\n" });
  const [fault] = errors;
  if (fault) {
    const problem = fault.code === "MissingQuotes" ? "a quote that is never closed" : "text after a closing quote";
    throw new Error(
      `${path} is damaged: row ${(fault.row ?? 0) + 1} has ${problem}, so the rows after it can't be told apart. ` +
        "Mend that line in a copy (a quote inside a quoted field is written twice), or give the delimiter option.",
    );
  }
  // Exports write `="007"` to make Excel keep the zeros.
  const unwrapped = (field: string): string => field.replace(/^="(\d+)"$/, "$1");
  const rows = text.includes('="') ? data.map((fields) => fields.map(unwrapped)) : data;
  const sheet = { ...emptySheet("Sheet1"), rows };
  const untyped = { delimiter: delimiter === NO_DELIMITER ? ";" : delimiter };
  return { ...workbookOf(path, delimiter === "\t" ? "tsv" : "csv", [sheet]), untyped };
}

import Papa from "papaparse";
import { asText } from "../values.js";

/** In order of preference on a tie. A comma comes last because it is also a decimal mark and part of prose. */
const SEPARATORS = ["\t", "; ", ";", "|", ", ", ","];
const SAMPLE_CHARACTERS = 64 * 1024;
const SAMPLE_ROWS = 100;

/** Calls `take` with each row of CSV text that is not a blank line. */
export function eachRow(source: unknown, given: string | undefined, take: (cells: string[]) => void): void {
  const whole = asText(source, "the CSV text");
  if (/^\/[^\n,;]{1,200}\.(csv|tsv|txt)$/i.test(whole)) {
    throw new TypeError(`this takes CSV text, not a path: pass await readFile(${JSON.stringify(whole)})`);
  }
  // Excel takes a first line such as `sep=;` as an instruction.
  const [preface = "", declared] = /^\ufeff?(?:"?sep=(.)"?(?:\r\n|\n|\r))?/i.exec(whole) ?? [];
  const text = whole.slice(preface.length);
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const newline = lineEndOf(sample);
  const delimiter = given ?? declared ?? separatorOf(sample, newline);
  Papa.parse<string[]>(text, {
    delimiter,
    newline,
    step({ data: cells, errors: [error] }): void {
      if (error) throw badQuote(text.slice(0, error.index).split(newline).length + (declared ? 1 : 0), delimiter);
      // Rows are split at "\n" alone, so that a file may mix both kinds of line end.
      const last = cells[cells.length - 1] ?? "";
      if (last.endsWith("\r")) cells[cells.length - 1] = last.slice(0, -1);
      if (cells.length > 1 || cells[0] !== "") take(cells);
    },
  });
}

function badQuote(line: number, delimiter: string): SyntaxError {
  return new SyntaxError(
    `the quoted cell that starts on line ${line} of the CSV is not closed properly (the separator is ` +
      `${JSON.stringify(delimiter)}). A quote inside a quoted cell must be doubled; if the separator is wrong, ` +
      "pass { delimiter }.",
  );
}

function lineEndOf(sample: string): "\n" | "\r" {
  const unquoted = sample.replace(/"[^"]*"/g, "");
  return unquoted.includes("\r") && !unquoted.includes("\n") ? "\r" : "\n";
}

/** The separator that splits the most rows into the same number of cells. */
function separatorOf(sample: string, newline: "\n" | "\r"): string {
  const scores = SEPARATORS.map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(sample, { delimiter, newline, preview: SAMPLE_ROWS });
    const { width, count } = commonestWidth(data.filter((cells) => cells.length > 1));
    const faults = errors.filter(({ code }) => code === "InvalidQuotes").length;
    // With a space, it must stand for every use of the bare mark, or the space is only part of some cells.
    const partial = delimiter.length > 1 && sample.replace(/"[^"]*"/g, "").search(`${delimiter[0]}[^ \r\n]`) !== -1;
    return { delimiter, width, count: partial ? 0 : count - faults };
  });
  const [best] = scores.sort((a, b) => b.count - a.count || b.width - a.width);
  return best && best.count > 0 ? best.delimiter : ",";
}

export function commonestWidth(rows: readonly string[][]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width = 0, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { width, count };
}

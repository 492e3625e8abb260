import { asText } from "../values.js";
import { type Dialect, scanRows } from "./scan.js";

/** In order of preference on a tie. A comma comes last because it is also a decimal mark and part of prose. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_CHARACTERS = 64 * 1024;
const SAMPLE_ROWS = 100;

/** Calls `take` with each row of CSV text that is not a blank line. */
export function eachRow(source: unknown, given: string | undefined, take: (cells: string[]) => void): void {
  const text = asText(source, "the CSV text");
  if (/^\/[^\n,;]{1,200}\.(csv|tsv|txt)$/i.test(text)) {
    throw new TypeError(`this takes CSV text, not a path: pass await readFile(${JSON.stringify(text)})`);
  }
  // Excel takes a first line such as `sep=;` as an instruction.
  const [preface = "", declared] = /^\ufeff?(?:"?sep=(.)"?[\r\n])?/i.exec(text) ?? [];
  const sample = text.slice(preface.length, SAMPLE_CHARACTERS);
  const known = given ?? declared;
  const dialect = known === undefined ? likeliestDialect(sample) : dialectOf(sample, known);
  const fault = scanRows(text, preface.length, dialect, take);
  if (fault === -1) return;
  throw new SyntaxError(
    `the quoted cell that starts on line ${text.slice(0, fault).split(/\r\n|\n|\r/).length} of the CSV is not closed ` +
      `properly: ${JSON.stringify(text.slice(fault, fault + 40))}. A quote inside a quoted cell must be doubled. ` +
      `If ${JSON.stringify(dialect.delimiter)} is not the separator, pass { delimiter }.`,
  );
}

function outsideQuotes(sample: string): string {
  return sample.replace(/"[^"]*"/g, '""');
}

/** Spaces are layout only if every unquoted cell after a separator has one. Otherwise they belong to their cells. */
function dialectOf(sample: string, delimiter: string): Dialect {
  const [, ...following] = outsideQuotes(sample).split(delimiter);
  const filled = following.filter((text) => /^[^"\r\n]/.test(text));
  return { delimiter, spaced: filled.length > 0 && filled.every((text) => text.startsWith(" ")) };
}

/** The separator that splits the most rows into the same number of cells. */
function likeliestDialect(sample: string): Dialect {
  const scores = SEPARATORS.filter((mark) => outsideQuotes(sample).includes(mark)).map((delimiter) => {
    const dialect = dialectOf(sample, delimiter);
    const rows: string[][] = [];
    scanRows(sample, 0, dialect, (cells) => rows.push(cells) < SAMPLE_ROWS);
    return { dialect, ...commonestWidth(rows.filter((cells) => cells.length > 1)) };
  });
  const [best] = scores.sort((a, b) => b.count - a.count || b.width - a.width);
  return best?.count ? best.dialect : { delimiter: ",", spaced: false };
}

export function commonestWidth(rows: readonly string[][]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width = 0, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { width, count };
}

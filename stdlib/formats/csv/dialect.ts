import { type Dialect, scanRows } from "./scan.js";

/** In order of preference: where two fit equally, the comma is the likelier to be part of a value. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 200;
const SAMPLE_CHARACTERS = 64 * 1024;
/** No text has it, so every line is one field. */
export const NO_DELIMITER = "\u001f\0";
/** A separator that fits worse than this is only a mark in some lines of one column. */
const LEAST_FIT = 0.3;

function outsideQuotes(sample: string): string {
  return sample.replace(/"[^"]*"/g, '""');
}

/** Spaces are layout only if every unquoted cell after a separator has one. Otherwise they belong to their cells. */
export function dialectWith(text: string, delimiter: string): Dialect {
  const [, ...following] = outsideQuotes(text.slice(0, SAMPLE_CHARACTERS)).split(delimiter);
  const filled = following.filter((rest) => /^[^"\r\n]/.test(rest));
  return { delimiter, spaced: filled.length > 0 && filled.every((rest) => rest.startsWith(" ")) };
}

/** The share of lines that split into the commonest number of cells. Titles and notes only lower it a little. */
function fitOf(sample: string, dialect: Dialect, lines: number): number {
  const counts = new Map<number, number>();
  let [rows, split] = [0, 0];
  scanRows(sample, dialect, (cells) => {
    if (cells.every((cell) => cell.trim() === "")) return true;
    if (cells.length > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
    if (cells.length > 1) split++;
    return ++rows < SAMPLE_ROWS;
  });
  return (Math.max(0, ...counts.values()) + split) / (2 * Math.max(rows, Math.min(lines, SAMPLE_ROWS)));
}

export function findDialect(text: string): Dialect {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const bare = outsideQuotes(sample);
  const [first = "", ...rest] = bare.split(/[\r\n]+/).filter((line) => /[^\s,;|]/.test(line));
  const dialects = DELIMITERS.filter((mark) => bare.includes(mark)).map((mark) => dialectWith(sample, mark));
  const fits = dialects.map((dialect) => fitOf(sample, dialect, rest.length + 1));
  const best = Math.max(0, ...fits);
  if (best === 0) return dialects.at(-1) ?? { delimiter: ",", spaced: false };
  const isColumnOfNumbers = !/[,;\t|]/.test(first) && rest.every((line) => /^-?[\d.]*(,\d+)*$/.test(line.trim()));
  if (isColumnOfNumbers || best < LEAST_FIT) return { delimiter: NO_DELIMITER, spaced: false };
  return dialects[fits.indexOf(best)] as Dialect;
}

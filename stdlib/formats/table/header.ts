import { DateValue, isBlank, type Value } from "../workbook/values.js";
import type { Sheet } from "../workbook/workbook.js";
import { parseDate } from "./dates.js";
import { isIdentifier, parseNumber } from "./numbers.js";

/** How a row looks, by the columns that hold words and those that hold figures: numbers and dates. */
interface Line {
  index: number;
  words: number[];
  figures: Set<number>;
  size: number;
  /** It could name columns: it is all words, but for a run of years or dates. */
  isLabels: boolean;
  afterGap: boolean;
}

/** Filled rows that are looked at, and how many of them may come before the header. */
const SAMPLE_ROWS = 100;
const MAX_PREAMBLE = 40;
const ROWS_COMPARED = 5;

/** What people put for "no value". */
export function isPlaceholder(text: string): boolean {
  return /^(n\/?a|n\.a\.|null|none|nan|nil|\\N|[-–—?.]+)$/i.test(text);
}

function kindOf(value: Value): "word" | "period" | "figure" {
  if (value instanceof DateValue) return "period";
  const text = typeof value === "object" ? "-" : String(value).trim();
  if (/^(19|20)\d\d$/.test(text) || parseDate(text)) return "period";
  return typeof value !== "string" || parseNumber(text) || isIdentifier(text) || isPlaceholder(text)
    ? "figure"
    : "word";
}

function linesOf({ rows }: Sheet): Line[] {
  const lines: Line[] = [];
  for (let index = 0; index < rows.length && lines.length < SAMPLE_ROWS; index++) {
    const cells = (rows[index] ?? []).flatMap((value, column) =>
      isBlank(value) ? [] : [{ column, value, kind: kindOf(value as Value) }],
    );
    if (cells.length === 0) continue;
    const words = cells.filter(({ kind }) => kind === "word").map(({ column }) => column);
    const figures = new Set(cells.filter(({ kind }) => kind !== "word").map(({ column }) => column));
    const periods = cells.filter(({ kind }) => kind === "period").length;
    // A merged title is sometimes exported into every cell that it covers.
    const size = words.length > 2 && new Set(cells.map(({ value }) => value)).size === 1 ? 1 : cells.length;
    const isLabels = figures.size === 0 || (periods > 1 && periods === figures.size);
    lines.push({ index, words, figures, size, isLabels, afterGap: index > (lines.at(-1)?.index ?? index) + 1 });
  }
  return lines;
}

/** Whether a word of this line stands over a column of figures. */
function headsFigures(line: Line, below: Line[]): boolean {
  const rows = below.slice(0, ROWS_COMPARED);
  return line.words.some((column) => rows.filter(({ figures }) => figures.has(column)).length > rows.length / 2);
}

/** Whether what seemed the header is only a caption, such as `Report | Q3`, above the real one. */
function isCaptionOf(lines: Line[], at: number, laterAt: number): boolean {
  const [line, later] = [lines[at] as Line, lines[laterAt] as Line];
  if (!later.isLabels || later.size < line.size) return false;
  const between = lines.slice(at + 1, laterAt);
  const isWider = later.size > line.size;
  const isOwnTable = line.isLabels && between.length > 1 && (line.size > 2 || !isWider);
  if (isOwnTable || between.some(({ size }) => size > line.size)) return false;
  if (!headsFigures(later, lines.slice(laterAt + 1))) return isWider && later.afterGap && later.figures.size === 0;
  return isWider || later.afterGap;
}

/**
 * The index of the row that names the columns, under any titles and blank rows, or -1 if the sheet is empty.
 * `looksLikeData` is set when the table seems to have no header at all.
 */
export function findHeader(sheet: Sheet): { index: number; looksLikeData: boolean } {
  const lines = linesOf(sheet);
  const sizes = lines.map(({ size }) => size).sort((a, b) => b - a);
  // One stray row must not set the width, so of many rows the second widest does.
  const width = sizes[sizes.length > ROWS_COMPARED ? 1 : 0] ?? 0;
  let at = lines.findIndex(({ size }) => size > width / 2);
  if (at === -1) return { index: -1, looksLikeData: false };
  const above = lines[at - 1];
  const isSparseHeader = above?.isLabels && above.size >= width / 2 && !lines[at]?.isLabels;
  if (isSparseHeader && headsFigures(above, lines.slice(at))) at--;
  if (width === 1 && lines[1]?.afterGap && lines[1].isLabels && lines.length > 2 && !lines[2]?.afterGap) at = 1;
  for (let later = at + 1; width > 1 && later < Math.min(lines.length, MAX_PREAMBLE); later++) {
    if (isCaptionOf(lines, at, later)) at = later;
  }
  const header = lines[at] as Line;
  return { index: header.index, looksLikeData: !header.isLabels && !headsFigures(header, lines.slice(at + 1)) };
}

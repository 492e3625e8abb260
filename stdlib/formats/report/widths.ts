import { sum } from "../../../src/support/lists.js";
import { lineRulerFor } from "../text/widths.js";
import type { Grid } from "./tables/grid.js";
import { type Needs, shareWidth } from "./tables/share-width.js";
import { CELL_PADDING, LOOKS } from "./theme.js";

/** A word, in ems: `gap` is the space after it. */
export interface Measured {
  width: number;
  gap: number;
  endsLine: boolean;
}

/** A wide table's type shrinks to fit, as far as this. */
const SMALLEST_TYPE = 6;
const EASY_TYPE = 7;
/** A word longer than this, such as a URL, is broken before the type is shrunk for it. */
const LONG_WORD_EMS = 12;
/** The usual padding. Half of it is given up before the type shrinks. */
const PADDING_EMS = CELL_PADDING.across / LOOKS.cell.size;

function needsOf(cells: readonly Measured[][], unbroken: (row: number) => boolean): Needs {
  let [least, most] = [1, 1];
  for (const [row, words] of cells.entries()) {
    let line = 0;
    for (const { width, gap, endsLine } of words) {
      most = Math.max(most, line + width);
      least = Math.max(
        least,
        unbroken(row) ? Math.min(line + width, 2 * LONG_WORD_EMS) : Math.min(width, LONG_WORD_EMS),
      );
      line = endsLine ? 0 : line + width + gap;
    }
  }
  return { least, most };
}

/** Where the reader's program picks the font, widths are estimates, in ems and on the generous side. */
const emsOf = lineRulerFor({ size: 1, bold: true });

/** A table's words by column, then row, measured with no font. */
export function estimatedWords({ columns, rows }: Grid): Measured[][][] {
  const measured = (text: string): Measured[] =>
    Array.from(text.matchAll(/(\S+)(\s*)/g), ([, word = "", space = ""]) => ({
      width: emsOf(word),
      gap: 0.3,
      endsLine: space.includes("\n"),
    }));
  return columns.map((_, at) => rows.map(({ cells }) => measured(cells[at] ?? "")));
}

function columnNeeds({ columns, rows }: Grid, words: readonly Measured[][][]): Needs[] {
  return words.map((cells, at) => needsOf(cells, (row) => !!columns[at]?.numeric && rows[row]?.role !== "header"));
}

function largestType(needs: readonly Needs[], width: number): number {
  return Math.min(LOOKS.cell.size, width / (sum(needs.map(({ least }) => least)) + needs.length * PADDING_EMS));
}

/** Whether a table would be in type too small to read with ease. */
export function isCramped(grid: Grid, width: number): boolean {
  return largestType(columnNeeds(grid, estimatedWords(grid)), width) < EASY_TYPE;
}

/** The type size, and in ems the padding and each column's room for text. `words` is by column, then row. */
export function fitGrid(
  grid: Grid,
  words: readonly Measured[][][],
  width: number,
): { size: number; padding: number; widths: number[] } {
  const needs = columnNeeds(grid, words);
  const least = sum(needs.map((each) => each.least));
  const sides = 2 * needs.length;
  const size = largestType(needs, width);
  if (size < SMALLEST_TYPE) {
    throw new RangeError(
      `a table of ${needs.length} columns is too wide for the page, even in ${SMALLEST_TYPE} point type. ` +
        "Shorten its headers, or split its columns between two tables.",
    );
  }
  const padding = Math.min(PADDING_EMS, (width / size - least) / sides);
  return { size, padding, widths: shareWidth(needs, width / size - sides * padding) };
}

// A PDF paints its columns in turn. Recognised words have only their places to go by.
import type { Phrase } from "../formats/pdf/read/phrases.js";
import { isWordy } from "../formats/pdf/read/reading-order.js";

/** The phrases that are level with one another, from left to right. */
type Line = Phrase[];

/** Fewer lines than this side by side are an address block or a table's row. */
const LEAST_LINES = 4;
const WORDY_SHARE = 0.5;

function isProse(lines: readonly Line[]): boolean {
  const phrases = lines.flat();
  return phrases.filter(isWordy).length >= Math.max(LEAST_LINES, WORDY_SHARE * phrases.length);
}

/** Just left of each place where several lines of words start, the leftmost first. */
function guttersOf(lines: readonly Line[]): number[] {
  const wordy = lines
    .flat()
    .filter(isWordy)
    .sort((one, other) => one.start - other.start);
  const gutters: number[] = [];
  for (const [at, { start, size }] of wordy.entries()) {
    const isShared = (wordy[at + LEAST_LINES - 1]?.start ?? Infinity) - start < size / 2;
    if (isShared && start - (gutters.at(-1) ?? -Infinity) > 2 * size) gutters.push(start - size / 3);
  }
  return gutters;
}

/** The first stretch of lines that has prose on both sides of a gutter, with no phrase across it. */
function bandAt(lines: readonly Line[], gutter: number): { from: number; to: number; sides: Line[][] } | undefined {
  const crosses = (line: Line): boolean => line.some(({ start, end }) => start < gutter && end > gutter);
  for (let from = 0; from < lines.length; from++) {
    if (crosses(lines[from] as Line) || !lines[from]?.some(isWordy)) continue;
    let to = from;
    while (to < lines.length && !crosses(lines[to] as Line)) to++;
    while (!lines[to - 1]?.some(isWordy)) to--;
    const sides = [true, false].map((left) =>
      lines.slice(from, to).map((line) => line.filter(({ start }) => start < gutter === left)),
    );
    if (sides.every(isProse)) return { from, to, sides };
    from = to - 1;
  }
  return undefined;
}

/** A page's lines as blocks in reading order, each with no columns of prose side by side. */
export function blocksOf(lines: readonly Line[]): Phrase[][] {
  for (const gutter of guttersOf(lines)) {
    const band = bandAt(lines, gutter);
    if (band) return [lines.slice(0, band.from), ...band.sides, lines.slice(band.to)].flatMap(blocksOf);
  }
  return lines.some((line) => line.length > 0) ? [lines.flat()] : [];
}

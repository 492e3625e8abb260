import type { Area } from "../workbook/address.js";
import { headsFigures, periodVerdict } from "./headings.js";
import { type CellGrid, type GridLine, holdsFigures, linesIn, ROWS_COMPARED } from "./lines.js";
import { headingsOf } from "./names.js";

/** The top of a table. */
export interface Header {
  /** The rows that name the columns, from the top one. None if the first row is already a record. */
  lines: GridLine[];
  above: GridLine[];
  /** The first rows under it. */
  below: GridLine[];
  /** Only a year makes it a header, and that could be a record's amount. */
  isDoubtful?: boolean;
}

/** Filled rows that are looked at, and how many of them may come before the header. */
export const SAMPLE_ROWS = 100;
const MAX_PREAMBLE = 40;
const MAX_LEVELS = 4;
const NO_FIGURE_YET = /^(pending|tb[acd]|unknown|missing|error|open|free|cancell?ed|absent|not |no )/i;

function isAfterGap(lines: GridLine[], at: number): boolean {
  return Number(lines[at]?.index) > Number(lines[at - 1]?.index) + 1;
}

/** Whether two words name columns, one of them of figures, and aren't a record that lacks its figure. */
function isHeaderPair(line: GridLine, below: GridLine[]): boolean {
  const texts = [...line.texts];
  const isName = ([column, text]: [number, string]): boolean =>
    text.length > 2 && !NO_FIGURE_YET.test(text) && !below.some((each) => each.texts.get(column) === text);
  const capitals = texts.filter(([, text]) => /^\p{Lu}/u.test(text)).length;
  return (
    line.figures.size === 0 && capitals !== 1 && texts.every(isName) && below.length > 1 && headsFigures(line, below)
  );
}

/** Whether what seemed the header is only a caption, such as `Report | Q3`, above the real one. */
function isCaptionOf(lines: GridLine[], at: number, laterAt: number): boolean {
  const [line, later] = [lines[at] as GridLine, lines[laterAt] as GridLine];
  if (!later.isLabels || later.size < line.size) return false;
  const between = lines.slice(at + 1, laterAt);
  const isWider = later.size > line.size;
  const isOwnTable = line.isLabels && between.length > 1 && (line.size > 2 || !isWider);
  if (isOwnTable || between.some(({ size }) => size > line.size)) return false;
  if (laterAt === at + 1 && line.size === 2 && later.size === 2 && isHeaderPair(later, lines.slice(laterAt + 1)))
    return true;
  // Where the line already heads figures, words in their place are a record's "pending".
  if (!isWider && line.isLabels && between.length > 0 && headsFigures(line, between)) return false;
  if (headsFigures(later, lines.slice(laterAt + 1))) return isWider || isAfterGap(lines, laterAt);
  return isWider && later.figures.size === 0 && (isAfterGap(lines, laterAt) || (later.isBold && !line.isBold));
}

/** The line that names most columns, under any titles. */
function widestHeading(lines: GridLine[]): number {
  const sizes = lines.map(({ size }) => size).sort((a, b) => b - a);
  // One stray row must not set the width, so of many rows the second widest does.
  const width = sizes[sizes.length > ROWS_COMPARED ? 1 : 0] ?? 0;
  let at = lines.findIndex(({ size }) => size > width / 2);
  const above = lines[at - 1];
  const isSparseHeader = above?.isLabels && above.size >= width / 2 && !lines[at]?.isLabels;
  if (isSparseHeader && headsFigures(above, lines.slice(at))) at--;
  // A table with row labels often has nothing in its corner.
  else if (
    at === 1 &&
    width === 2 &&
    !isAfterGap(lines, 1) &&
    above?.figures.size === above?.periods.size &&
    [...(above?.texts.keys() ?? [])][0] === [...(lines[1]?.texts.keys() ?? [])][1] &&
    (above?.isLabels || lines[1]?.isLabels === false)
  )
    at--;
  if (width === 1 && isAfterGap(lines, 1) && lines[1]?.isLabels && lines.length > 2 && !isAfterGap(lines, 2)) at = 1;
  for (let later = at + 1; width > 1 && later < Math.min(lines.length, MAX_PREAMBLE); later++) {
    if (isCaptionOf(lines, at, later)) at = later;
  }
  return at;
}

/** The merges that start on a line, at a cell with something in it. */
function mergesOn({ merges = [] }: CellGrid, { index, texts }: GridLine): Area[] {
  return merges.filter(({ top, left }) => top === index && texts.has(left));
}

/** Whether names that were too long for one row go on in the next: it has other words over every column of figures. */
function isRestOf(heading: GridLine, next: GridLine, below: GridLine[]): boolean {
  const overFigures = [...heading.texts.keys()].filter((column) => holdsFigures(column, below));
  const names = new Set(overFigures.map((column) => next.texts.get(column) ?? ""));
  const areNames = [...names].some((name) => /^\p{Lu}\p{Ll}{2}/u.test(name)) && !names.has("");
  return next.figures.size === 0 && areNames && names.size > 1 && next.isBold === heading.isBold;
}

/** Whether the next line divides some of a heading's columns, as `Q1 | Q2` does under `Sales`. */
function isDividedBy(grid: CellGrid, heading: GridLine, next: GridLine | undefined, below: GridLine[]): boolean {
  if (next?.index !== heading.index + 1 || next.size < 2) return false;
  const merges = mergesOn(grid, heading);
  const spansWords = merges.some(({ left, right }) => left < right && next.texts.has(left) && next.texts.has(right));
  if (spansWords && merges.some(({ bottom }) => bottom >= next.index)) return true;
  if (isRestOf(heading, next, below)) return true;
  const repeats = [...heading.texts].some(([column, text]) => heading.texts.get(column + 1) === text);
  const fillsBlanks = [...next.texts.keys()].some((column) => !heading.texts.has(column));
  const lacksStub = !next.texts.has(Math.min(...heading.texts.keys()));
  return next.isLabels && (spansWords || repeats || (fillsBlanks && lacksStub)) && headsFigures(next, below);
}

/**
 * Whether a line names groups of the columns under it, so that its words belong in their names. A banner over columns
 * that already have names of their own does not.
 */
function isGroupsOver(grid: CellGrid, upper: GridLine | undefined, levels: GridLine[], area: Area): boolean {
  const top = levels[0] as GridLine;
  if (upper?.index !== top.index - 1 || upper.figures.size > upper.periods.size) return false;
  const distinct = (lines: GridLine[]): number => new Set(headingsOf(grid, lines, area).filter(Boolean)).size;
  const starts = [...upper.texts.keys()];
  const stub = Math.min(...levels.flatMap(({ texts }) => [...texts.keys()]));
  if (upper.size === 1 && Number(starts[0]) <= stub) return false;
  if (starts.some((column) => upper.texts.get(column)?.endsWith(":"))) return false;
  if (distinct([upper, ...levels]) > distinct(levels) || top.index < Number(grid.headerRows)) return true;
  if (starts[0] === stub) return false;
  const spans = mergesOn(grid, upper).filter(({ left, right }) => left < right);
  const areSpaced = starts.every((column, at) => top.texts.has(column + 1) && starts[at + 1] !== column + 1);
  return upper.size > 1 && (spans.length === upper.size || areSpaced);
}

/** `row` is the header's last, where the caller knows it. */
export function findHeader(grid: CellGrid, area: Area, row?: number): Header {
  const from = row === undefined ? area.top : Math.max(area.top, row - MAX_PREAMBLE);
  const lines = linesIn(grid, { ...area, top: from }, SAMPLE_ROWS);
  const marked = lines.findIndex(({ index, size }) => index + 1 === grid.headerRows && size > 1);
  let last = row === undefined ? marked : lines.findIndex(({ index }) => index === row);
  const isKnown = last !== -1;
  if (!isKnown && row !== undefined) {
    return {
      lines: [],
      above: lines.filter(({ index }) => index < row),
      below: lines.filter(({ index }) => index > row),
    };
  }
  if (!isKnown) last = widestHeading(lines);
  const found = lines[last];
  if (!found) return { lines: [], above: [], below: [] };
  const rest = lines.slice(last + 1);
  const standsOut = found.isBold && rest[0]?.isBold === false;
  const hasBlankCorner =
    rest.length > 0 && rest.every(({ words }) => Number(words[0]) < Math.min(...found.texts.keys()));
  const isPlain = !(isKnown || standsOut || hasBlankCorner);
  const verdict = isPlain ? periodVerdict(found, rest) : undefined;
  if (isPlain && (verdict === "record" || !(found.isLabels || headsFigures(found, rest)))) {
    // The wide row is a record. Its header, if it has one, is a narrow line of words right above it.
    const narrow = lines[last - 1];
    const isHeader =
      narrow?.isLabels &&
      (narrow.size > 1 || !isAfterGap(lines, last)) &&
      (headsFigures(narrow, lines.slice(last)) || (found.size === 2 && grid.rows[narrow.index]?.length === 2));
    if (!isHeader) {
      const first = lines.findIndex(({ size, figures }) => size > 1 || figures.size > 0);
      return { lines: [], above: lines.slice(0, first), below: lines.slice(first) };
    }
    last--;
  }
  let first = last;
  const hasRoom = (): boolean => last - first + 1 < MAX_LEVELS;
  while (!isKnown && hasRoom() && isDividedBy(grid, lines[last] as GridLine, lines[last + 1], lines.slice(last + 2)))
    last++;
  while (hasRoom() && isGroupsOver(grid, lines[first - 1], lines.slice(first, last + 1), area)) first--;
  const isDoubtful = verdict === "likely" && first === last;
  return {
    lines: lines.slice(first, last + 1),
    above: lines.slice(0, first),
    below: lines.slice(last + 1),
    isDoubtful,
  };
}

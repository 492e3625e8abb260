import type { Area } from "../workbook/address.js";
import { isBlank } from "../workbook/values.js";
import { findHeader, type Header, SAMPLE_ROWS } from "./header.js";
import { headsFigures } from "./headings.js";
import { type CellGrid, filledRows, type GridLine, holdsFigures, lineAt, ROWS_COMPARED, wordingOf } from "./lines.js";

/** Neighbouring columns that hold something, with the rows in which they do. */
interface Band {
  area: Area;
  rows: number[];
  header: Header;
}

/** A table may have this many lines of title right above its header. */
const MAX_TITLE_LINES = 3;
/** How many times a block is cut across and then down. Even a dashboard needs no more. */
const MAX_DEPTH = 3;

/** The columns of an area that hold something, in order. */
export function filledColumns({ rows }: CellGrid, { top, left, bottom, right }: Area): number[] {
  const found: number[] = [];
  let unseen: number[] = [];
  let next = left;
  for (let index = top; index <= Math.min(bottom, rows.length - 1); index++) {
    const cells = rows[index];
    if (cells === undefined) continue;
    while (next <= right && next < cells.length) unseen.push(next++);
    const before = found.length;
    for (let at = 0; at < unseen.length && (unseen[at] as number) < cells.length; at++) {
      if (!isBlank(cells[unseen[at] as number])) found.push(unseen[at] as number);
    }
    if (found.length > before) unseen = unseen.filter((column) => isBlank(cells[column]));
  }
  return found.sort((a, b) => a - b);
}

function bandOf(grid: CellGrid, within: Area): Band {
  const rows = filledRows(grid, within);
  const area = { ...within, top: rows[0] as number, bottom: rows.at(-1) as number };
  return { area, rows, header: findHeader(grid, area) };
}

/** Whether a band could stand alone: under its header, a column of names or dates and then amounts. */
function isWhole({ area, header: { lines, below } }: Band): boolean {
  const [first, ...rest] = lines.at(-1)?.texts.keys() ?? [];
  const isNames = !holdsFigures(area.left, below) || below.some(({ periods }) => periods.has(area.left));
  return first === area.left && isNames && rest.some((column) => holdsFigures(column, below));
}

/** Whether the empty columns between two bands are only spacing inside one table. */
function continues(grid: CellGrid, left: Band, right: Band): boolean {
  const [ours, theirs] = [left.header.lines.at(-1), right.header.lines.at(-1)];
  const headerRow = ours?.index ?? left.area.top - 1;
  const isBridged = grid.merges?.some(
    (merge) => merge.top === headerRow && merge.left <= left.area.right && merge.right === right.area.left - 1,
  );
  if (isBridged || (grid.hiddenColumns?.has(left.area.right + 1) && grid.hiddenColumns.has(right.area.left - 1))) {
    return true;
  }
  const known = new Set(left.rows);
  const body = right.rows.filter((row) => row > headerRow);
  const outside = body.filter((row) => !known.has(row)).length;
  if (right.area.left === right.area.right)
    return outside <= 1 && (body.length > outside || right.rows.includes(headerRow));
  const isRepeat = ours !== undefined && ours.texts.get(left.area.left) === theirs?.texts.get(right.area.left);
  if ((isRepeat && ours.texts.has(left.area.left)) || (isWhole(left) && isWhole(right))) return false;
  if (outside > 1 || body.length === outside) return false;
  const isFigures = holdsFigures(right.area.left, right.header.below);
  // Labels on the left and figures on the right, as in a financial statement.
  if (left.area.left === left.area.right && isFigures) return true;
  const isLevel = theirs === undefined || theirs.index === headerRow;
  const endsWith = left.rows.filter((row) => row > right.area.bottom).length <= (isFigures ? ROWS_COMPARED / 2 : 0);
  return isLevel && endsWith && (outside === 0 || isFigures);
}

/** Cuts an area at the empty columns between tables that stand side by side. */
function sideBySide(grid: CellGrid, area: Area): Area[] {
  const runs: Area[] = [];
  for (const column of filledColumns(grid, area)) {
    const last = runs.at(-1);
    if (last?.right === column - 1) last.right = column;
    else runs.push({ ...area, left: column, right: column });
  }
  if (runs.length === 1) return runs;
  const bands: Band[] = [];
  for (const run of runs) {
    const [last, band] = [bands.at(-1), bandOf(grid, run)];
    if (!last || !continues(grid, last, band)) bands.push(band);
    else if (last.area.left === last.area.right)
      bands[bands.length - 1] = bandOf(grid, { ...run, left: last.area.left });
    else last.area.right = run.right;
  }
  return bands.map((band) => ({ ...area, left: band.area.left, right: band.area.right }));
}

/** Page numbers and dates aside, which change from one printed page to the next. */
function titleOf(lines: GridLine[]): string {
  return lines
    .map(wordingOf)
    .join(" ")
    .replace(/\b\d{1,3}\b/g, "");
}

/** Whether a line after a gap heads another table than the one that `current` heads. */
function startsAnother(line: GridLine, title: GridLine[], below: GridLine[], current: Header): boolean {
  const spelt = (each: GridLine): string => [...each.texts].join().toLowerCase();
  if (current.lines.some((each) => spelt(each) === spelt(line))) {
    // The same header again is a new page, unless each has a title of its own.
    return title.length > 0 && current.above.length > 0 && !titleOf(current.above).includes(titleOf(title));
  }
  const records = current.below.filter(({ index }) => index < Number((title[0] ?? line).index));
  // A record with words such as "pending" for its figures shares other words with its columns, or is in small letters.
  const isKnown = (column: number): boolean =>
    [...records, ...below].some(({ texts }) => texts.get(column) === line.texts.get(column));
  const isSmall = (column: number): boolean =>
    /^\p{Ll}/u.test(line.texts.get(column) ?? "") && /^\p{Lu}/u.test(current.lines.at(-1)?.texts.get(column) ?? "");
  const isRecord = line.words.some((column) => isKnown(column) || (isSmall(column) && holdsFigures(column, records)));
  if (below.length === 0 || (isRecord && !line.isBold)) return false;
  if (headsFigures(line, below)) return true;
  const overWords = (column: number): boolean => below.every(({ words }) => words.includes(column));
  if (line.words.some((column) => holdsFigures(column, records) && overWords(column))) return true;
  return line.isBold && !below.some(({ isBold }) => isBold) && records.at(-1)?.isBold === false;
}

/** Cuts an area above each header that starts another table. */
function stacked(grid: CellGrid, area: Area): Area[] {
  const rows = filledRows(grid, area);
  const lineOf = (at: number): GridLine => lineAt(grid, rows[at] as number, area);
  const isAfterGap = (at: number): boolean => Number(rows[at]) > Number(rows[at - 1]) + 1;
  const parts: Area[] = [];
  let start = 0;
  let settled: Header | undefined;
  for (let gap = 1; gap < rows.length; gap++) {
    if (!isAfterGap(gap)) continue;
    let at = gap;
    const title: GridLine[] = [];
    let line = lineOf(at);
    while (line.size === 1 && line.isLabels && title.length < MAX_TITLE_LINES && at + 1 < rows.length) {
      title.push(line);
      line = lineOf(++at);
    }
    if (!line.isLabels || line.size < 2 || title.some((_, up) => up > 0 && isAfterGap(gap + up))) continue;
    const part = { ...area, top: rows[start] as number, bottom: rows[gap - 1] as number };
    const below = rows.slice(at + 1, at + 1 + ROWS_COMPARED).map((_, down) => lineOf(at + 1 + down));
    // A header is found from the first rows, so more of them change nothing.
    const current = settled ?? findHeader(grid, part);
    settled = gap - start >= SAMPLE_ROWS ? current : undefined;
    const isOnlyTitles =
      current.below.length === 0 || [...current.lines, ...current.below].every(({ size }) => size < 2);
    if (!isOnlyTitles && startsAnother(line, title, below, current)) {
      parts.push(part);
      start = gap;
      settled = undefined;
    }
    gap = at;
  }
  return [...parts, { ...area, top: rows[start] as number, bottom: rows.at(-1) as number }];
}

/** The blocks of an area that belong together: tables, each with its title and notes, and stray cells. */
export function regionsIn(grid: CellGrid, area: Area): Area[] {
  const cut = (whole: Area, depth: number): Area[] =>
    stacked(grid, whole).flatMap((part) => {
      const sides = sideBySide(grid, part);
      return sides.length === 1 || depth === MAX_DEPTH ? sides : sides.flatMap((side) => cut(side, depth + 1));
    });
  return filledRows(grid, area, 1).length === 0 ? [] : cut(area, 1);
}

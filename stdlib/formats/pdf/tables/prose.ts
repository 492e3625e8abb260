// Paragraphs are set aside before tables are looked for, and the gutter beside one is a wall that no table crosses.
import { groupBy } from "../../../../src/support/lists.js";
import { shareWhere } from "../read/reading-order.js";
import { around, overlap, overlapDown, type TableExtent, widthOf } from "./area.js";
import { isValue, type Piece, type PieceLine, pieceLinesOf, wordCount } from "./pieces.js";
import { type Ruling, type Rulings, rulesBetween } from "./rules.js";

/** In ems, from one baseline to the next. */
const LOOSEST_LEADING = 2.1;
const LEAST_LINES = 3;
const LEAST_WORDS = 4;
/** More lines than this are not one cell of a table. */
const CELL_LINES = 10;

/** Lines of one size that stand flush, one under another. */
function stacksOf(lines: readonly PieceLine[], level: readonly Ruling[]): Piece[][] {
  const stacks: Piece[][] = [];
  let open: Piece[][] = [];
  for (const { pieces, baseline } of lines) {
    open = open.filter(
      (stack) => baseline - (stack.at(-1) as Piece).baseline <= LOOSEST_LEADING * (stack[0] as Piece).size,
    );
    for (const piece of pieces) {
      const stack = open.find((each) => {
        const [last, before] = [each.at(-1) as Piece, each.at(-2)];
        const drop = piece.baseline - last.baseline;
        if (drop <= 0 || overlap(last, piece) <= 0 || Math.abs(last.start - piece.start) > 3 * last.size) return false;
        if (Math.abs(last.size - piece.size) > 0.08 * last.size) return false;
        if (before && drop > 1.2 * (last.baseline - before.baseline)) return false;
        if (widthOf(last) < 0.7 * Math.max(widthOf(piece), before ? widthOf(before) : 0)) return false;
        // A paragraph that has passed a picture or a table widens.
        if (before && widthOf(piece) > 1.3 * Math.max(widthOf(last), widthOf(before))) return false;
        const isRule = (rule: Ruling): boolean => overlap(rule, last) > 0.9 * widthOf(last);
        return wordCount(last) >= 3 && !rulesBetween(level, last.bottom, piece.top).some(isRule);
      });
      if (stack) stack.push(piece);
      else if (wordCount(piece) >= LEAST_WORDS) stacks.push(open[open.push([piece]) - 1] as Piece[]);
    }
  }
  return stacks;
}

function runsOn(stack: readonly Piece[]): boolean {
  const [widest, full] = [widthOf(around(stack)), stack.slice(0, -1)];
  if (stack.length < LEAST_LINES || shareWhere(full, (line) => widthOf(line) > 0.78 * widest) < 0.75) return false;
  const carriesOn = shareWhere(stack.slice(1), ({ text }) => !/^[^\p{L}]*\p{Lu}/u.test(text));
  return shareWhere(full, (line) => wordCount(line) >= LEAST_WORDS) >= 0.6 && carriesOn >= 0.5;
}

/** Whether a paragraph is one or more cells: its lines start rows, which other cells are level with. */
function isInTable(stack: readonly Piece[], lineAt: ReadonlyMap<Piece, PieceLine>, prose: ReadonlySet<Piece>): boolean {
  const beside = stack.map((piece) =>
    (lineAt.get(piece) as PieceLine).pieces.filter(
      (other) =>
        !prose.has(other) &&
        Math.abs(other.baseline - piece.baseline) < 0.1 * piece.size &&
        Math.abs(other.size - piece.size) < 0.1 * piece.size,
    ),
  );
  const hasValues = beside.map(
    (others, at) =>
      others.some((other) => isValue(other) && other.start > (stack[at] as Piece).end) &&
      others.every((other) => isValue(other) || other.end < (stack[at] as Piece).start),
  );
  if (shareWhere(hasValues, Boolean) >= 0.25) return true;
  const isShort = (other: Piece): boolean => widthOf(other) < 0.7 * widthOf(around(stack));
  const startsRow =
    (beside[0] as Piece[]).some(isShort) && shareWhere(beside.slice(1), (others) => others.some(isValue)) < 0.3;
  return stack.length <= CELL_LINES && startsRow;
}

/** The tallest upright line through a place that no text or rule crosses. */
function clearAt(at: number, from: TableExtent, pieces: readonly Piece[], level: readonly Ruling[]): Ruling {
  const wall = { at, start: -Infinity, end: Infinity, isEdge: false };
  const stop = (top: number, bottom: number): void => {
    if (bottom <= from.top + 1) wall.start = Math.max(wall.start, bottom);
    else if (top >= from.bottom - 1) wall.end = Math.min(wall.end, top);
  };
  for (const piece of pieces) if (piece.start < at && piece.end > at) stop(piece.top, piece.bottom);
  for (const rule of level) if (rule.start < at - 1 && rule.end > at + 1) stop(rule.at, rule.at);
  return wall;
}

function wallsBeside(
  paragraphs: readonly TableExtent[],
  pieces: readonly Piece[],
  level: readonly Ruling[],
  em: number,
): Ruling[] {
  const gutters = paragraphs.flatMap((paragraph) => {
    const near = pieces.filter((piece) => overlapDown(piece, paragraph) > 0);
    const places = [
      ...(near.some(({ end }) => end < paragraph.start - em) ? [paragraph.start - 0.4 * em] : []),
      ...(near.some(({ start }) => start > paragraph.end) ? [paragraph.end + 0.4 * em] : []),
    ];
    return places.map((at) => ({ paragraph, clear: clearAt(at, paragraph, pieces, level) }));
  });
  // A wall runs from the first paragraph along a gutter to the last, and a heading's height beyond.
  return gutters.map(({ clear }) => {
    const along = gutters.filter(
      (other) => Math.abs(other.clear.at - clear.at) < 2 * em && overlap(other.clear, clear) > 0,
    );
    const { top, bottom } = around(along.map(({ paragraph }) => paragraph));
    return { ...clear, start: Math.max(clear.start, top - 3 * em), end: Math.min(clear.end, bottom + 3 * em) };
  });
}

/** The sides of a table that has rules of one length above and below it, where other text stands beside it. */
function wallsAround(pieces: readonly Piece[], level: readonly Ruling[], em: number): Ruling[] {
  const long = level.filter((rule) => widthOf(rule) > 10 * em);
  const frames = groupBy(long, ({ start, end }) => `${Math.round(start / em)} ${Math.round(end / em)}`);
  return [...frames.values()].flatMap((rules) =>
    rules.slice(1).flatMap(({ at: bottom, start, end }, at) => {
      const top = (rules[at] as Ruling).at;
      const between = pieces.filter((piece) => piece.top >= top && piece.bottom <= bottom + 1);
      const isInside = (piece: Piece): boolean => piece.start > start - 2 && piece.end < end + 2;
      const inside = between.filter(isInside);
      const isCrossed = between.some((piece) => !isInside(piece) && overlap(piece, { start, end }) > 0);
      if (inside.length === between.length || isCrossed) return [];
      const isWider = (rule: Ruling): boolean =>
        overlap(rule, { start, end }) > 0 && widthOf(rule) > end - start + 4 * em;
      if (rulesBetween(level, top, bottom).some(isWider)) return [];
      // Rules over the figures alone leave the table's own labels outside them.
      const rows = pieceLinesOf(inside).filter((line) => line.pieces.length > 1);
      if (
        rows.length < (rules.length > 3 ? 1 : 2) ||
        shareWhere(rows, ({ pieces: [first, ...rest] }) => !isValue(first as Piece) && rest.some(isValue)) < 0.6
      )
        return [];
      return [start - 2, end + 2].map((place) => ({
        at: place,
        start: top - 4 * em,
        end: bottom + 2 * em,
        isEdge: false,
      }));
    }),
  );
}

export function proseIn(
  lines: readonly PieceLine[],
  { level }: Rulings,
  em: number,
): { prose: Set<Piece>; walls: Ruling[] } {
  const pieces = lines.flatMap((line) => line.pieces);
  const lineAt = new Map(lines.flatMap((line) => line.pieces.map((piece) => [piece, line] as const)));
  const stacks = stacksOf(lines, level).filter(runsOn);
  const stacked = new Set(stacks.flat());
  const paragraphs = stacks.filter((stack) => !isInTable(stack, lineAt, stacked));
  const walls = [...wallsBeside(paragraphs.map(around), pieces, level, em), ...wallsAround(pieces, level, em)];
  return { prose: new Set(paragraphs.flat()), walls: walls.sort((one, other) => one.at - other.at) };
}

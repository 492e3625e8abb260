import { centreOf, middleOf, overlap, type TableExtent, widthOf } from "./area.js";
import type { ColumnRoom } from "./columns.js";
import { isValue, merged, type Piece, type PieceLine } from "./pieces.js";
import { passes, type Ruling, type Rulings, rulesBetween } from "./rules.js";

/** A piece of text, and the first and last of the columns that it takes. */
export interface PlacedPiece {
  piece: Piece;
  first: number;
  last: number;
}

export interface PlacedLine extends PieceLine {
  entries: PlacedPiece[];
}

/** A cell takes `rows` rows from `row`, and the columns from `first` to `last`. */
export interface GridCell {
  row: number;
  rows: number;
  first: number;
  last: number;
  pieces: Piece[];
}

export function isBoldRow(cells: readonly GridCell[], row: number): boolean {
  return cells.every((cell) => cell.row !== row || cell.pieces[0]?.bold);
}

/** What is known of a table before its rows are. */
export interface TableFrame {
  area: TableExtent;
  columns: ColumnRoom[];
  rules: Rulings;
  /** Whether rules part most of its columns. */
  isLattice: boolean;
}

export function sharesColumn(one: Omit<PlacedPiece, "piece">, other: Omit<PlacedPiece, "piece">): boolean {
  return one.first <= other.last && other.first <= one.last;
}

function entryOf(piece: Piece, columns: readonly ColumnRoom[]): PlacedPiece {
  const touched = [...columns.keys()].filter((at) => {
    const column = columns[at] as ColumnRoom;
    return overlap(column, piece) > 0.3 * piece.size && overlap(column.text, piece) > 0;
  });
  if (touched.length > 0) return { piece, first: touched[0] as number, last: touched.at(-1) as number };
  const within = Math.max(
    0,
    columns.findLastIndex(({ start }) => start <= centreOf(piece)),
  );
  return { piece, first: within, last: within };
}

function isWalled({ columns, rules }: TableFrame, column: number, height: number): boolean {
  const [before, { start }] = [columns[column - 1], columns[column] as ColumnRoom];
  const from = Math.min(start - 1, Math.max(before?.text.end ?? start, before?.start ?? start));
  return rulesBetween(rules.upright, from, start + 4).some((rule) => passes(rule, height));
}

/** In a lattice a cell ends where its rules do, whatever its text takes. */
function fitToRules(entry: PlacedPiece, others: readonly PlacedPiece[], layout: TableFrame): void {
  const { columns } = layout;
  const { piece } = entry;
  const height = middleOf(piece);
  // Text that is too long for its cell runs on over the rule.
  for (let at = entry.first + 1; at <= entry.last; at++) if (isWalled(layout, at, height)) entry.last = at - 1;
  const isOpen = (at: number): boolean => columns[at]?.isRuled === true && !isWalled(layout, at, height);
  let { first, last } = entry;
  while (isOpen(first)) first--;
  while (isOpen(last + 1)) last++;
  if (others.some((other) => other !== entry && sharesColumn(other, { first, last }))) return;
  // Where only some rows have upright rules, a line of any other row is not a cell across them all.
  const isNear = (from: number, to: number): boolean =>
    rulesBetween(layout.rules.level, from, to).some((rule) => passes(rule, centreOf(piece)));
  const isOwnRow = isNear(piece.top - 1.6 * piece.size, height) && isNear(height, piece.bottom + 1.6 * piece.size);
  if (first === 0 && last === columns.length - 1 && !isOwnRow) return;
  const cell = { start: (columns[first] as ColumnRoom).start, end: (columns[last] as ColumnRoom).end };
  const isCentred = Math.abs(centreOf(cell) - centreOf(piece)) < Math.max(1.5 * piece.size, 0.05 * widthOf(cell));
  if (isCentred || (first === entry.first && !isValue(piece))) Object.assign(entry, { first, last });
}

/** Gives each of a line's pieces its columns. Those in one column become one. */
export function placed(line: PieceLine, layout: TableFrame): PlacedLine {
  const entries: PlacedPiece[] = [];
  for (const piece of line.pieces) {
    const [entry, before] = [entryOf(piece, layout.columns), entries.at(-1)];
    if (before && before.last >= entry.first) {
      if (before.first < entry.first) before.last = entry.first - 1;
      else if (entry.last > before.last) entry.first = before.last + 1;
      else {
        const isTurned = [before.piece, piece].some(({ bottom, top, size }) => bottom - top > 1.2 * size);
        before.piece = isTurned
          ? { ...before.piece, text: `${before.piece.text} ${piece.text}` }
          : merged([before.piece, piece]);
        continue;
      }
    }
    entries.push(entry);
  }
  if (layout.isLattice) for (const entry of entries) fitToRules(entry, entries, layout);
  return { ...line, entries };
}

/** The level rules between two lines or pieces, other than the underlining of the upper one. */
export function rulesUnder({ rules }: TableFrame, upper: Piece | PieceLine, lower: Piece | PieceLine): Ruling[] {
  const words = "pieces" in upper ? upper.pieces : [upper];
  const underlines = (rule: Ruling): boolean =>
    rule.at < upper.baseline + 0.25 * upper.size &&
    words.some(({ start, end, size }) => rule.start > start - 0.4 * size && rule.end < end + 0.4 * size);
  return rulesBetween(rules.level, upper.baseline - 0.3 * upper.size, lower.baseline - 0.3 * lower.size).filter(
    (rule) => !underlines(rule),
  );
}

export function isRuledBetween(layout: TableFrame, upper: Piece, lower: Piece): boolean {
  return rulesUnder(layout, upper, lower).some(
    (rule) => passes(rule, centreOf(upper)) && passes(rule, centreOf(lower)),
  );
}

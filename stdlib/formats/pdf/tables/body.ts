// A rule between two lines starts a row. With none, a line starts one unless it carries on the cells above it.
import { shareWhere } from "../read/reading-order.js";
import { centreOf, overlap, upperMedian, widthOf } from "./area.js";
import type { ColumnRoom } from "./columns.js";
import {
  type GridCell,
  isRuledBetween,
  type PlacedLine,
  type PlacedPiece,
  rulesUnder,
  sharesColumn,
  type TableFrame,
} from "./entries.js";
import { isAmount, isValue, type Piece } from "./pieces.js";
import { passes } from "./rules.js";

/** In ems, from one baseline to the next. Nearer than `overlapping`, one cell is centred beside another. */
const LEADING = { overlapping: 0.8, loosest: 1.6 } as const;
/** Lines this much closer than the table's rows are one cell's. */
const CLOSER = 0.88;
const UNFINISHED = /(?:[,/&(]|\p{L}[-–]|\s\p{Ll}{1,3})$/u;

const hasLabel = ({ entries }: PlacedLine): boolean => entries[0]?.first === 0;
const hasValues = ({ entries }: PlacedLine): boolean => entries.some(({ first, piece }) => first > 0 && isValue(piece));
const isFull = (line: PlacedLine): boolean => hasLabel(line) && line.entries.length > 1;

class RowReader {
  private readonly layout: TableFrame;
  private readonly lines: readonly PlacedLine[];
  /** From the line before a row to its first. */
  private readonly pitch: number;
  /** For each column, whether its cells start with a small letter, so that one says nothing. */
  private readonly isLower: boolean[];

  constructor(lines: readonly PlacedLine[], layout: TableFrame) {
    this.layout = layout;
    this.lines = lines;
    const starts = (line: PlacedLine): boolean =>
      isFull(line) && (hasValues(line) || !/^\p{Ll}/u.test(line.pieces[0]?.text ?? ""));
    this.pitch = upperMedian(
      lines.slice(1).flatMap((line, at) => (starts(line) ? [line.baseline - (lines[at] as PlacedLine).baseline] : [])),
    );
    this.isLower = layout.columns.map((_, column) => {
      const own = lines.flatMap(({ entries }) => entries.filter(({ first }) => first === column));
      return (
        /^\p{Ll}/u.test(own[0]?.piece.text ?? "") && shareWhere(own, ({ piece }) => /^\p{Ll}/u.test(piece.text)) > 0.7
      );
    });
  }

  /** How plainly the lower text carries on from the upper: 2 by its words or spacing, 1 for want of room, or 0. */
  carries(upper: PlacedPiece, lower: PlacedPiece): number {
    const [above, below] = [upper.piece, lower.piece];
    const drop = below.baseline - above.baseline;
    if (drop > Math.max(LEADING.loosest * below.size, CLOSER * this.pitch) || above.bold !== below.bold) return 0;
    if (above.isLed || /:$/.test(above.text) || (isValue(above) && isValue(below))) return 0;
    const isLower = /^\p{Ll}(?![.)] )/u.test(below.text) && !this.isLower[lower.first];
    if (isLower && /^of which/.test(below.text)) return 0;
    const column = this.layout.columns[upper.last] as ColumnRoom;
    const room = column.text.end - (this.layout.columns[upper.first] as ColumnRoom).text.start;
    const word = (widthOf(below) * (1 + (/^\S*/.exec(below.text)?.[0].length ?? 0))) / below.text.length;
    const isFilled = above.end + word > column.text.end || widthOf(above) + word > room;
    if (UNFINISHED.test(above.text) && (isFilled || isLower)) return 2;
    if (isLower || /^\(\D/.test(below.text))
      return widthOf(above) + word > 0.5 * room || (isLower && below.start < above.start + 1) ? 2 : 0;
    if (drop < CLOSER * this.pitch && (isFilled || upper.first > 0 || Math.abs(below.start - above.start) < 1))
      return 2;
    return isFilled && above.text.includes(" ") ? 1 : 0;
  }

  private continues(row: readonly PlacedLine[], at: number): boolean {
    const [line, last, next] = [this.lines[at] as PlacedLine, row.at(-1) as PlacedLine, this.lines[at + 1]];
    const entries = row.flatMap((each) => each.entries);
    const pairs = line.entries.flatMap((lower) => {
      const upper = entries.findLast((entry) => sharesColumn(entry, lower));
      return upper ? [{ upper, lower }] : [];
    });
    const drop = line.baseline - last.baseline;
    if (pairs.some(({ upper, lower }) => lower.first > 0 && isValue(upper.piece) && isValue(lower.piece))) return false;
    if (drop < LEADING.overlapping * Math.min(line.size, last.size)) return true;
    if (pairs.length === 0)
      return drop < CLOSER * this.pitch && drop < 1.3 * line.size && !isAloneAcross(last) && !isAloneAcross(line);
    const scores = pairs.map(({ upper, lower }) => this.carries(upper, lower));
    const best = Math.max(...scores);
    if (!hasLabel(line)) {
      if (isAloneAcross(line)) return best === 2;
      const isWords =
        !line.entries.some(({ piece }) => isAmount(piece)) && pairs.every(({ upper }) => !isAmount(upper.piece));
      const isBeside = line.entries.length < Math.max(...row.map((each) => each.entries.length));
      return (
        best === 2 || (isWords && isBeside && drop <= LEADING.loosest * line.size && (best > 0 || row.some(hasValues)))
      );
    }
    if (line.entries.length === 1 && row.some(isFull)) {
      // It is the end of this row's label, unless it starts the next row's.
      const onward =
        next && hasLabel(next) ? this.carries(line.entries[0] as PlacedPiece, next.entries[0] as PlacedPiece) : 0;
      const isOutdented = line.start < (pairs[0]?.upper.piece.start ?? 0) - 1;
      const isNearer = !next || next.baseline - line.baseline > 1.15 * drop;
      const headsNext = !!next && hasLabel(next) && next.start > line.start + 1;
      return best === 2
        ? !isOutdented || isNearer
        : best === 1 && !isOutdented && !headsNext && (isNearer || (onward === 0 && line.start > last.start + 1));
    }
    if (!row.some(isFull)) return best === 2 || (best === 1 && !this.headsSection(last, at));
    return scores[0] === 2 && scores.every((score) => score > 0) && !(hasValues(line) && row.some(hasValues));
  }

  /** A heading is followed by several rows at one indent, and a label that wraps by one. */
  private headsSection(label: PlacedLine, at: number): boolean {
    const [line, next] = [this.lines[at] as PlacedLine, this.lines[at + 1]];
    const isIndented = line.start > label.start + 1;
    return isIndented ? !!next && Math.abs(next.start - line.start) < 1 : label.entries[0]?.last !== 0;
  }

  rows(from: number, to: number): PlacedLine[][] {
    const rows: PlacedLine[][] = [];
    for (let at = from; at < to; at++) {
      const row = rows.at(-1);
      if (row && this.continues(row, at)) row.push(this.lines[at] as PlacedLine);
      else rows.push([this.lines[at] as PlacedLine]);
    }
    return rows;
  }
}

function isAloneAcross({ entries }: PlacedLine): boolean {
  return entries.length === 1 && entries.every(({ first, last }) => last > first);
}

/** Whether the lines between two rules are several rows, in a table that has a rule for most. */
function holdsRows(band: readonly PlacedLine[]): boolean {
  const amounts = ({ entries }: PlacedLine): number =>
    entries.filter(({ first, piece }) => first > 0 && isAmount(piece)).length;
  const labelled = band.filter(
    (line) => hasLabel(line) && amounts(line) > 0 && !/^[\p{Ll}(]/u.test(line.pieces[0]?.text ?? ""),
  );
  const isStacked = labelled.some((line, at) =>
    labelled[at - 1]?.entries.some((upper) =>
      line.entries.some(
        (lower) =>
          lower.first > 0 &&
          sharesColumn(upper, lower) &&
          isAmount(upper.piece) &&
          isAmount(lower.piece) &&
          !/^\(/.test(lower.piece.text),
      ),
    ),
  );
  return (
    isStacked ||
    band.filter(({ pieces }) => pieces[0]?.isLed).length > 1 ||
    band.filter((line) => amounts(line) > 1).length > 2
  );
}

function rowsIn(lines: readonly PlacedLine[], layout: TableFrame, reader: RowReader): PlacedLine[][] {
  const starts = [...lines.keys()].filter(
    (at) =>
      at === 0 ||
      rulesUnder(layout, lines[at - 1] as PlacedLine, lines[at] as PlacedLine).some((rule) =>
        layout.columns.some(({ text }) => overlap(rule, text) > 0.6 * widthOf(text)),
      ),
  );
  const bands = starts.map((from, at) => ({ from, to: starts[at + 1] ?? lines.length }));
  const free = bands.map(({ from, to }) => reader.rows(from, to));
  const isRowRuled =
    bands.length >= (layout.isLattice ? 2 : 3) ||
    (layout.isLattice && !lines.some(hasValues) && free.flat().filter((row) => row.some(isFull)).length < 3);
  return bands.flatMap(({ from, to }, at) => {
    const [band, rows] = [lines.slice(from, to), free[at] as PlacedLine[][]];
    const full = rows.filter((row) => row.some(isFull));
    const isEven = full.length === band.length && band.every(({ entries }) => entries.length > 2);
    const isList = layout.isLattice
      ? full.length > 3 && full.length >= 0.8 * band.length
      : isEven || (full.length > 2 && full.length > 0.6 * band.length);
    return isRowRuled && !holdsRows(band) && !isList ? [band] : rows;
  });
}

/** In a lattice, a cell with no rule under it takes the rows down to the next one. */
function spanRows(cells: GridCell[], rows: readonly PlacedLine[][], layout: TableFrame, reader: RowReader): GridCell[] {
  const rules = rows
    .slice(1)
    .map((row, at) => rulesUnder(layout, rows[at]?.at(-1) as PlacedLine, row[0] as PlacedLine));
  const dropped = new Set<GridCell>();
  for (const [column, { text }] of layout.columns.entries()) {
    const own = cells.filter(({ first }) => first === column);
    const isOpen = (row: number): boolean =>
      !!rules[row]?.length && !rules[row]?.some((rule) => passes(rule, centreOf(text)));
    for (let top = 0, bottom = 0; top < rows.length; top = ++bottom) {
      while (isOpen(bottom)) bottom++;
      const inside = bottom > top ? own.filter(({ row }) => row >= top && row <= bottom) : [];
      const [cell] = inside;
      const entryOf = (each: GridCell, at: number): PlacedPiece => ({ ...each, piece: each.pieces.at(at) as Piece });
      const isOne = inside.slice(1).every((lower, at) => {
        const [above, below] = [entryOf(inside[at] as GridCell, -1), entryOf(lower, 0)];
        const isTight = below.piece.baseline - above.piece.baseline < 1.35 * below.piece.size && !isValue(below.piece);
        return !isRuledBetween(layout, above.piece, below.piece) && (isTight || reader.carries(above, below) === 2);
      });
      const isTaken = (other: GridCell): boolean =>
        other.first !== column && other.row >= top && other.row <= bottom && sharesColumn(other, cell as GridCell);
      if (!cell || !isOne || cells.some(isTaken)) continue;
      Object.assign(cell, { row: top, rows: bottom - top + 1, pieces: inside.flatMap(({ pieces }) => pieces) });
      for (const other of inside.slice(1)) dropped.add(other);
    }
  }
  return cells.filter((cell) => !dropped.has(cell));
}

/** The cells of a table's body, with rows counted from 0. */
export function bodyCells(lines: readonly PlacedLine[], layout: TableFrame): GridCell[] {
  const reader = new RowReader(lines, layout);
  const rows = rowsIn(lines, layout, reader);
  const cells = rows.flatMap((own, row) => {
    const inRow: GridCell[] = [];
    for (const { piece, first, last } of own.flatMap(({ entries }) => entries)) {
      const cell =
        inRow.find((each) => each.first === first) ??
        inRow.find((each) => each.last > each.first && last > first && sharesColumn(each, { first, last }));
      if (cell) cell.pieces.push(piece);
      else inRow.push({ row, rows: 1, first, last, pieces: [piece] });
    }
    inRow.sort((one, other) => one.first - other.first);
    for (const [at, cell] of inRow.entries()) cell.last = Math.min(cell.last, (inRow[at + 1]?.first ?? Infinity) - 1);
    return inRow;
  });
  return layout.isLattice ? spanRows(cells, rows, layout, reader) : cells;
}

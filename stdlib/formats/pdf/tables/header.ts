import { shareWhere } from "../read/reading-order.js";
import { around, centreOf, overlap, widthOf } from "./area.js";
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
import { isAmount, isValue, isYearHeading, type Piece } from "./pieces.js";
import { coverage, passes, rulesBetween } from "./rules.js";

const MOST_HEADER_LINES = 12;

/** Whether a line has amounts in most of the places where it has anything, after its label. */
function isRecord({ entries }: PlacedLine): boolean {
  const rest = entries.filter(({ first }) => first > 0).map(({ piece }) => piece);
  const isPlain = (piece: Piece): boolean =>
    isAmount(piece) && !isYearHeading(piece) && !/^\(.*[^\d)]\)$|^\([$€£]?0{3}/.test(piece.text);
  return rest.some(isPlain) && shareWhere(rest, isValue) >= 0.3;
}

/** Whether a line under a full row of headings has figures of the same form as the next line that has any. */
function isLikeNext(line: PlacedLine, lines: readonly PlacedLine[]): boolean {
  const at = lines.indexOf(line);
  const form = (each: PlacedLine | undefined): string =>
    each?.entries
      .slice(1)
      .map(({ piece }) => piece.text.replace(/\d[\d,]*/g, "9"))
      .join() ?? "";
  const isHeaded = lines
    .slice(0, at)
    .some(({ entries }) => entries.filter(({ first }) => first > 0).length >= line.entries.length - 1);
  return isHeaded && form(line) === form(lines.slice(at + 1).find(isRecord));
}

/** How many lines come before the table's body, as far as its rules and figures tell. */
export function headerLines(lines: readonly PlacedLine[], layout: TableFrame): number {
  const isLabelled = (line: PlacedLine): boolean => line.entries[0]?.first === 0;
  const text = around(lines);
  const isRuledOff = (line: PlacedLine, at: number): boolean =>
    at > 0 &&
    coverage(rulesUnder(layout, lines[at - 1] as PlacedLine, line), text) > 0.8 &&
    rulesUnder(layout, lines[at - 1] as PlacedLine, line).some(
      (rule) => overlap(rule, (layout.columns[0] as ColumnRoom).text) > 0,
    );
  let ruled = lines.findIndex(isRuledOff);
  // Headings over several columns may be ruled off from the headings under them.
  while (lines[ruled - 1]?.entries.some(({ first, last }) => last > first)) {
    const next = lines.findIndex((line, at) => at > ruled && isRuledOff(line, at));
    const band = lines.slice(ruled, next);
    if (next < 0 || band.some(isRecord) || band.every(({ entries }) => entries.length < 2) || band.length > 5) break;
    ruled = next;
  }
  const records = lines.slice(0, Math.max(0, ruled)).filter((line) => isLabelled(line) && isRecord(line));
  if (
    ruled > 0 &&
    ruled <= MOST_HEADER_LINES &&
    records.length < 2 &&
    !(ruled > 1 && records.some((line) => isLikeNext(line, lines))) &&
    (lines.length > 2 * ruled || lines.slice(ruled).some(isRecord) || layout.isLattice)
  )
    return ruled;
  let body = lines.findIndex(
    (line, at) => isRecord(line) && (isLabelled(line) || (at > 0 && !lines.slice(at, at + 3).some(isLabelled))),
  );
  if (body > MOST_HEADER_LINES) return 0;
  // A label alone before the first figures heads a section, or starts the first row.
  while (body > 1 && lines[body - 1]?.entries.length === 1 && lines[body - 1]?.entries[0]?.first === 0) body--;
  const lastAbove = lines[body - 1]?.entries;
  if (
    body > 1 &&
    lastAbove?.length === 1 &&
    lastAbove.every(({ first, last, piece }) => last > first && !isLower(piece))
  )
    body--;
  const labels = lines.slice(0, Math.max(0, body)).filter((line) => isLabelled(line) && line.entries.length > 1);
  const startsAfresh =
    labels.slice(1).filter(({ pieces }) => pieces.every(({ text }) => /^\p{Lu}/u.test(text))).length > 1;
  return startsAfresh ? 0 : Math.max(0, body);
}

const isLower = ({ text }: Piece): boolean => /^[\p{Ll}(]/u.test(text);

/** Whether a heading is not the first line of the one under it: they don't line up, or that one is like its neighbours. */
function standsApart(entry: PlacedPiece, own: PlacedLine, below: readonly PlacedLine[]): boolean {
  const line = below.find(({ entries }) => entries.some((other) => sharesColumn(other, entry)));
  const under = line?.entries.find((other) => sharesColumn(other, entry))?.piece;
  if (!line || !under || isLower(under)) return false;
  const { piece } = entry;
  const off = Math.min(
    Math.abs(piece.start - under.start),
    Math.abs(piece.end - under.end),
    Math.abs(centreOf(piece) - centreOf(under)),
  );
  const isSeries =
    line.entries.length > 2 && line.entries.every((other) => other.first === 0 || isYearHeading(other.piece));
  return (
    off > 0.5 * piece.size ||
    under.baseline - piece.baseline > 1.7 * piece.size ||
    (isSeries && 2 * own.entries.length <= line.entries.length)
  );
}

/** Where a column of figures that align right would start, were it as wide as the next. */
function roomStart(columns: readonly ColumnRoom[], at: number): number {
  const [before, own, next] = [at - 1, at, at + 1].map((each) => columns[each]?.text.end ?? Infinity) as [
    number,
    number,
    number,
  ];
  return Math.max(before, own - (next - own));
}

/** A heading over several columns takes those that its rule does, or else those that it is centred over. */
function widen(entry: PlacedPiece, line: PlacedLine, below: readonly PlacedLine[], layout: TableFrame): void {
  const { columns } = layout;
  const { piece } = entry;
  const lowest = below.at(-1);
  if (!lowest || entry.first === 0) return;
  const rule = rulesUnder(layout, piece, lowest).find((each) => passes(each, centreOf(piece)));
  const isBelow = (other: PlacedPiece): boolean => other.piece.baseline > (rule?.at ?? 0);
  const isBetween = below.some(
    ({ entries }) =>
      entries.filter((other) => rule && !isBelow(other) && overlap(other.piece, rule) > 0).length >
      line.entries.filter((other) => rule && overlap(other.piece, rule) > 0).length,
  );
  const isLoose =
    entry.last > entry.first ||
    overlap((columns[entry.first] as ColumnRoom).text, piece) <
      0.5 * Math.min(widthOf(piece), widthOf((columns[entry.first] as ColumnRoom).text));
  if (isBetween || (!rule && !isLoose && !standsApart(entry, line, below))) return;
  const isFree = (at: number): boolean => {
    const column = columns[at];
    if (!column || at === 0 || (rule && !passes(rule, centreOf(column.text)))) return false;
    return !line.entries.some((other) => other !== entry && sharesColumn(other, { first: at, last: at }));
  };
  let [from, to] = [entry.first, entry.last];
  while (isFree(from - 1)) from--;
  while (isFree(to + 1)) to++;
  if (rule && line.entries.every((other) => other === entry || overlap(other.piece, rule) <= 0)) {
    Object.assign(entry, { first: from, last: to });
    return;
  }
  const { first: least, last: most } = entry;
  let best = Infinity;
  for (let first = from; first <= least; first++) {
    for (let last = most; last <= to; last++) {
      const centres = [(columns[first] as ColumnRoom).text.start, roomStart(columns, first)].map(
        (start) => (start + (columns[last] as ColumnRoom).text.end) / 2,
      );
      const isNearest = line.entries.every(
        ({ piece: other, first: own }) =>
          own === 0 ||
          [first, last].every(
            (at) =>
              Math.abs(centreOf((columns[at] as ColumnRoom).text) - centreOf(other)) >=
              Math.abs(centreOf((columns[at] as ColumnRoom).text) - centreOf(piece)) - piece.size,
          ),
      );
      const cost =
        Math.min(...centres.map((centre) => Math.abs(centre - centreOf(piece)))) - 0.5 * piece.size * (last - first);
      if (!isNearest || cost >= best) continue;
      best = cost;
      Object.assign(entry, { first, last });
    }
  }
}

/** The cells of a header. Lines over the same columns are one cell, and a heading over several is a row above them. */
export function headerCells(lines: readonly PlacedLine[], layout: TableFrame): GridCell[] {
  const cells: GridCell[] = [];
  for (const [at, line] of lines.entries()) {
    for (const entry of line.entries) {
      const isFitted =
        layout.isLattice &&
        layout.columns.slice(entry.first, entry.last + 2).every(({ isRuled }, at) => isRuled || at + entry.first === 0);
      if (!isFitted) widen(entry, line, lines.slice(at + 1), layout);
      const { piece, first, last } = entry;
      const over = cells.filter((cell) => sharesColumn(cell, entry));
      const cell = over.at(-1);
      const isAlone = !!cell && line.entries.every((other) => other === entry || !sharesColumn(other, cell));
      const above = cell?.pieces.at(-1);
      const isRest =
        !!above &&
        isLower(piece) &&
        piece.baseline - above.baseline < 1.4 * piece.size &&
        Math.abs(centreOf(piece) - centreOf(above)) < 1;
      const isSame = !!cell && (cell.last > cell.first === last > first || isRest) && isAlone;
      if (cell && isSame && !isRuledBetween(layout, cell.pieces.at(-1) as Piece, piece)) cell.pieces.push(piece);
      else cells.push({ first, last, pieces: [piece], row: Math.max(-1, ...over.map(({ row }) => row)) + 1, rows: 1 });
    }
  }
  const depth = Math.max(0, ...cells.map(({ row }) => row + 1));
  for (const cell of cells.filter(
    (each) => !cells.some((other) => other.row > each.row && sharesColumn(other, each)),
  )) {
    const [piece] = cell.pieces as [Piece];
    const from = cells.findLast((other) => other.row < cell.row && sharesColumn(other, cell))
      ? piece.top
      : (lines[0] as PlacedLine).baseline;
    const isTall =
      layout.isLattice &&
      !rulesBetween(layout.rules.level, from, piece.top).some((rule) => passes(rule, centreOf(piece)));
    if (isTall) cell.rows = depth - cell.row;
    else cell.row = depth - 1;
  }
  return cells;
}

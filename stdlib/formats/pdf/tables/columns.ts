import { stretchesOf } from "../../../../src/support/lists.js";
import { shareWhere } from "../read/reading-order.js";
import { around, centreOf, middleOf, overlap, type Stretch, type TableExtent, widthOf } from "./area.js";
import { isAmount, isValue, isYearHeading, lineOf, merged, type Piece, type PieceLine } from "./pieces.js";
import { passes, type Ruling, rulesBetween } from "./rules.js";

/** The room that a column has, and the part of it that its text takes. */
export interface ColumnRoom extends Stretch {
  text: Stretch;
  /** Whether a rule parts it from the column before. */
  isRuled: boolean;
}

/** In points. Upright rules this near are one line that shifts from row to row. */
const SHIFT = 3;

/** Where text thins out between two places where it is thick. */
function valleysIn(lines: readonly Piece[][]): number[] {
  const events = lines
    .flat()
    .flatMap(({ start, end }) => [[start, 1] as const, [end, -1] as const])
    .sort((one, other) => one[0] - other[0]);
  const steps: Array<Stretch & { depth: number }> = [];
  let depth = 0;
  for (const [at, [start, change]] of events.entries()) {
    depth += change;
    const end = events[at + 1]?.[0] ?? start;
    if (end - start > 0.5) steps.push({ start, end, depth });
  }
  const peak = (from: number, step: number): number => {
    const { depth: floor } = steps[from] as (typeof steps)[number];
    let most = floor;
    // Of two equal dips with no peak between, the later one counts.
    for (let at = from + step; (steps[at]?.depth ?? -1) >= floor + (step > 0 ? 1 : 0); at += step) {
      most = Math.max(most, steps[at]?.depth ?? 0);
    }
    return most;
  };
  const places: number[] = [];
  for (const [at, step] of steps.entries()) {
    const [x, sides] = [centreOf(step), Math.min(peak(at, -1), peak(at, 1))];
    if (sides <= step.depth) continue;
    const crosses = lines.map((line) => line.some(({ start, end }) => start < x && end > x));
    const parts = lines.map(
      (line, row) => !crosses[row] && line.some(({ end }) => end < x) && line.some(({ start }) => start > x),
    );
    const areHeadings = crosses.lastIndexOf(true) < parts.indexOf(true) && sides - step.depth >= 2;
    const since = places.at(-1) ?? -Infinity;
    const hasOwn = lines.some((line) => line.some(({ start, end }) => start > since && end < x));
    if (hasOwn && (step.depth <= 0.4 * sides || areHeadings)) places.push(x);
  }
  return places;
}

function between(lines: readonly Piece[][], start: number, end: number): Piece[][] {
  return lines.map((line) => line.filter((piece) => piece.start >= start && piece.end <= end));
}

/** Drops the gaps that no line has text on both sides of: an indent, or a heading that is not over its figures. */
function withoutIndents(places: readonly number[], lines: readonly Piece[][]): number[] {
  const kept = [...places];
  const sidesOf = (at: number): [Piece[][], Piece[][]] => [
    between(lines, kept[at - 1] ?? -Infinity, kept[at] as number),
    between(lines, kept[at] as number, kept[at + 1] ?? Infinity),
  ];
  const isAfterHeading = (at: number): boolean => {
    const [left, right] = sidesOf(at);
    const first = right.findIndex((pieces) => pieces.length > 0);
    return left.slice(first).every((pieces) => pieces.length === 0) && shareWhere(right.flat(), isValue) > 0.5;
  };
  const isIndent = (at: number): boolean => {
    const [left, right] = sidesOf(at);
    if (left.some((pieces, row) => pieces.length > 0 && right[row]?.length)) return false;
    return (
      at === 0 ||
      ![left, right].every((side) =>
        side
          .slice(1)
          .flat()
          .some((each) => isAmount(each) && !isYearHeading(each)),
      )
    );
  };
  const room = (at: number): number =>
    around(between(lines, kept[at] as number, Infinity).flat()).start -
    around(between(lines, -Infinity, kept[at] as number).flat()).end;
  for (;;) {
    const indents = [...kept.keys()].filter(isIndent);
    // A heading that is flush left is nearer to the figures before it than to its own. Only one pairing leaves none over.
    const startsPairs = (at: number): boolean => {
      let end = at;
      while (indents.includes(end)) end++;
      return !indents.includes(at - 1) && (end - at) % 2 === 1;
    };
    const dropped =
      indents.find(startsPairs) ??
      indents.find(isAfterHeading) ??
      indents.sort((one, other) => room(one) - room(other))[0];
    if (dropped === undefined) return kept;
    kept.splice(dropped, 1);
  }
}

/** Within a ruled column, a gap parts two more only if most rows have it, with figures after it. */
function holdsColumns(at: number, places: readonly number[], lines: readonly Piece[][], isStub: boolean): boolean {
  const left = between(lines, places[at - 1] ?? -Infinity, places[at] as number);
  const right = between(lines, places[at] as number, places[at + 1] ?? Infinity);
  const both = right.filter((pieces, row) => pieces.length > 0 && left[row]?.length);
  if (both.length < Math.max(3, 0.5 * lines.length) || shareWhere(both, ([piece]) => isValue(piece as Piece)) < 0.6)
    return false;
  const isHeaded = !isAmount(both[0]?.[0] as Piece) || isYearHeading(both[0]?.[0] as Piece);
  return isHeaded || isStub || shareWhere(both, ([piece]) => /^[([]/.test(piece?.text ?? "")) < 0.5;
}

function ruledPlaces(lines: readonly PieceLine[], upright: readonly Ruling[], area: TableExtent): number[] {
  const places: number[] = [];
  for (const { at } of upright) {
    if (at - (places.at(-1) ?? area.start) <= SHIFT || at >= area.end - SHIFT) continue;
    const rules = rulesBetween(upright, at, at + SHIFT);
    if (lines.some((line) => rules.some((rule) => passes(rule, middleOf(line))))) places.push(at);
  }
  return places;
}

/** A table's columns: those that upright rules part, and those that white space does. None is empty. */
export function columnRoomsOf(
  lines: readonly PieceLine[],
  upright: readonly Ruling[],
  area: TableExtent,
): ColumnRoom[] {
  const ruled = ruledPlaces(lines, upright, area);
  const rows = lines.filter(({ pieces }) => pieces.length > 1).map(({ pieces }) => pieces);
  const edges = [-Infinity, ...ruled, Infinity];
  const places = edges.slice(1).flatMap((end, band) => {
    const start = edges[band] as number;
    const own = between(rows, start - SHIFT, end + SHIFT).filter((pieces) => pieces.length > 0);
    const gaps = withoutIndents(valleysIn(own), own);
    return [start, ...gaps.filter((_, at) => ruled.length === 0 || holdsColumns(at, gaps, own, band === 0))];
  });
  const pieces = lines.flatMap((line) => line.pieces);
  const inRows = rows.flat();
  const columns: ColumnRoom[] = [];
  for (const [at, from] of places.entries()) {
    const [start, end] = [Math.max(from, area.start), places[at + 1] ?? area.end];
    const isOwn = (piece: Piece): boolean =>
      piece.start >= (at === 0 ? -Infinity : start - SHIFT) &&
      piece.end <= (places[at + 1] ?? Infinity) + SHIFT &&
      centreOf(piece) > from &&
      centreOf(piece) < (places[at + 1] ?? Infinity);
    const own = (inRows.some(isOwn) ? inRows : pieces).filter(isOwn);
    const last = columns.at(-1);
    if (own.length > 0)
      columns.push({
        start: last ? start : area.start,
        end,
        text: around(own),
        isRuled: !!last && ruled.includes(from),
      });
    else if (last) last.end = end;
  }
  return columns;
}

/** Parts text that was taken for one piece where a wide space in it falls between two columns. */
export function splitAtColumns(line: PieceLine, columns: readonly ColumnRoom[]): PieceLine {
  const gutters = columns
    .slice(1)
    .map(({ text }, at) => ({ start: (columns[at] as ColumnRoom).text.end, end: text.start }));
  return lineOf(
    line.pieces.flatMap((piece) => {
      if (piece.parts.length < 2 || !columns.some(({ start }) => start > piece.start && start < piece.end))
        return [piece];
      const groups = stretchesOf(piece.parts, (last, part) => {
        const gap = { start: last.end, end: part.start };
        const isGutter = widthOf(gap) > 0.4 * part.size && gutters.some((gutter) => overlap(gutter, gap) > -1);
        return !isGutter;
      });
      return groups.map(merged);
    }),
  );
}

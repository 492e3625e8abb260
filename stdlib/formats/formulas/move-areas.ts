import { type Area, areaAt, cornerOf, MAX_COLUMNS, MAX_ROWS, type Position, sameArea } from "../workbook/address.js";

/** A line is a row or a column, so that each change is written once for both. */
export interface Axis {
  name: "row" | "column";
  /** The fields of an area that hold its first and last line. */
  first: "top" | "left";
  last: "bottom" | "right";
  size: number;
}

export const ROWS: Axis = { name: "row", first: "top", last: "bottom", size: MAX_ROWS };
export const COLUMNS: Axis = { name: "column", first: "left", last: "right", size: MAX_COLUMNS };

/** Both ends included. */
export type LineSpan = readonly [first: number, last: number];

/** Lines that are inserted before `at`, deleted from there, or moved from there to before `to`. */
export type LineChange = { axis: Axis; at: number; count: number } & (
  | { kind: "insert" | "delete" }
  // With `within`, only the cells of the lines that lie in that area move.
  | { kind: "move"; to: number; within?: Area }
);

export function crossing(axis: Axis): Axis {
  return axis === ROWS ? COLUMNS : ROWS;
}

export function spanOf(area: Area, axis: Axis): LineSpan {
  return [area[axis.first], area[axis.last]];
}

export function withSpan(area: Area, axis: Axis, [first, last]: LineSpan): Area {
  return { ...area, [axis.first]: first, [axis.last]: last };
}

export function positionOn(axis: Axis, line: number, across: number): Position {
  return axis === ROWS ? { row: line, column: across } : { row: across, column: line };
}

function afterInsertion([first, last]: LineSpan, at: number, count: number): LineSpan {
  return [first >= at ? first + count : first, last >= at ? last + count : last];
}

function afterDeletion([first, last]: LineSpan, at: number, count: number): LineSpan | undefined {
  if (first >= at && last < at + count) return undefined;
  return [first < at ? first : Math.max(at, first - count), last < at ? last : Math.max(at - 1, last - count)];
}

function afterMove(span: LineSpan, at: number, count: number, to: number): LineSpan | undefined {
  const [first, last] = span;
  const landing = to > at ? to - count : to;
  if (first >= at && last < at + count) return [first + landing - at, last + landing - at];
  // Lines that only change places within a range leave it as it is.
  if (first <= at && at + count - 1 <= last && first <= to && to <= last + 1) return span;
  const rest = afterDeletion(span, at, count);
  return rest && afterInsertion(rest, landing, count);
}

/** Where lines are after a change. Undefined if they are all gone. */
export function movedSpan(span: LineSpan, change: LineChange): LineSpan | undefined {
  const { at, count, axis } = change;
  const end = axis.size - 1;
  if (span[0] === 0 && span[1] === end) return span;
  const moved =
    change.kind === "move"
      ? afterMove(span, at, count, change.to)
      : (change.kind === "insert" ? afterInsertion : afterDeletion)(span, at, count);
  if (!moved || moved[0] > end) return undefined;
  // A range that runs to the sheet's edge still does.
  return [moved[0], span[1] === end && span[0] < end ? end : Math.min(moved[1], end)];
}

export function movedLine(line: number, change: LineChange): number | undefined {
  return movedSpan([line, line], change)?.[0];
}

export function movedArea(area: Area, change: LineChange): Area | undefined {
  const within = change.kind === "move" ? change.within : undefined;
  const { first, last } = crossing(change.axis);
  if (within && (area[first] < within[first] || area[last] > within[last])) return area;
  const span = movedSpan(spanOf(area, change.axis), change);
  return span && withSpan(area, change.axis, span);
}

export function movedPosition(position: Position, change: LineChange): Position | undefined {
  const area = movedArea(areaAt(position), change);
  return area && cornerOf(area);
}

/** Where a set of cells is after a change. Unlike a formula's range, it may come apart. */
export function movedCells(area: Area, change: LineChange): Area[] {
  const whole = movedArea(area, change);
  if (change.kind !== "move" || (whole && sameArea(whole, area))) return whole ? [whole] : [];
  const { axis, at, count, to } = change;
  const [first, last] = spanOf(area, axis);
  const cuts = [...new Set([first, at, at + count, to])]
    .filter((cut) => cut >= first && cut <= last)
    .sort((a, b) => a - b);
  const pieces = cuts.flatMap(
    (cut, index) => movedArea(withSpan(area, axis, [cut, (cuts[index + 1] ?? last + 1) - 1]), change) ?? [],
  );
  return pieces
    .sort((a, b) => a[axis.first] - b[axis.first])
    .reduce<Area[]>((joined, piece) => {
      const before = joined.at(-1);
      if (before && before[axis.last] + 1 === piece[axis.first]) before[axis.last] = piece[axis.last];
      else joined.push(piece);
      return joined;
    }, []);
}

/** Whether a range that follows its cells gains or loses some, or has them in another order. */
export function changesContents(change: LineChange, area: Area): boolean {
  const [[first, last], { at, count }] = [spanOf(area, change.axis), change];
  const isCut = (line: number): boolean => first < line && line <= last;
  if (change.kind === "move") return [at, at + count, change.to].some(isCut);
  return change.kind === "insert" ? isCut(at) : first < at + count && at <= last;
}

// Tables are found with the page turned so that their text reads from left to right, and y grows downward.
import { type Box, readingMatrix, transformed } from "../read/geometry.js";

export interface Stretch {
  start: number;
  end: number;
}

export interface TableExtent extends Stretch {
  top: number;
  bottom: number;
}

export function readingExtentOf(box: Box, direction: number): TableExtent {
  const { left, right, bottom, top } = transformed(box, readingMatrix(direction));
  return { start: left, end: right, top: bottom, bottom: top };
}

export const widthOf = ({ start, end }: Stretch): number => end - start;
export const centreOf = ({ start, end }: Stretch): number => (start + end) / 2;
export const middleOf = ({ top, bottom }: TableExtent): number => (top + bottom) / 2;

/** Negative if there is room between them. */
export function overlap(one: Stretch, other: Stretch): number {
  return Math.min(one.end, other.end) - Math.max(one.start, other.start);
}

export function overlapDown(one: TableExtent, other: TableExtent): number {
  return Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
}

export function holdsMiddle(outer: TableExtent, inner: TableExtent): boolean {
  const [x, y] = [centreOf(inner), middleOf(inner)];
  return x >= outer.start && x <= outer.end && y >= outer.top && y <= outer.bottom;
}

export function around(areas: readonly TableExtent[]): TableExtent {
  const all = { start: Infinity, end: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { start, end, top, bottom } of areas) {
    all.start = Math.min(all.start, start);
    all.end = Math.max(all.end, end);
    all.top = Math.min(all.top, top);
    all.bottom = Math.max(all.bottom, bottom);
  }
  return all;
}

export function upperMedian(values: readonly number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1] ?? 0;
}

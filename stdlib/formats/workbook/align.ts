import { diffArrays } from "diff";
import { sumBy } from "../../../src/support/lists.js";
import { type Axis, COLUMNS, type LineSpan, ROWS } from "../formulas/move-areas.js";
import { keyOf } from "./address.js";
import { textOf } from "./values.js";
import type { Sheet } from "./workbook.js";

/** Which rows or columns of one sheet are which of another. */
export interface Alignment {
  /** Where a line is in the second sheet. Undefined if it was deleted. */
  placeOf(line: number): number | undefined;
  /** Where a range of lines is. Lines that only change places leave it as it is. */
  spanOf(span: LineSpan): LineSpan | undefined;
  inserted: LineSpan[];
  deleted: LineSpan[];
  /** The later places of lines that are out of their order. */
  moved: LineSpan[];
}

/** Past this many differing lines, matching them up takes too long and says little: they are compared in place. */
const MAX_EDITS = 1000;
/** A column is known by this many of its values. */
const COLUMN_SAMPLE = 40;

/**
 * Each line's typed values. Formulas are left out, since they change when others move.
 * `placeAcross` gives the order in which the crossing lines count, or undefined for one that doesn't.
 */
function signatures(
  { rows, formulas }: Sheet,
  axis: Axis,
  placeAcross: (line: number) => number | undefined,
): string[] {
  const lines: string[][] = [];
  rows.forEach((values, row) => {
    if (axis === COLUMNS && placeAcross(row) === undefined) return;
    values?.forEach((value, column) => {
      const line = axis === ROWS ? row : column;
      const place = axis === ROWS ? placeAcross(column) : (lines[line]?.length ?? 0);
      if (value === undefined || place === undefined || (axis === COLUMNS && place >= COLUMN_SAMPLE)) return;
      lines[line] ??= [];
      lines[line][place] = formulas.size > 0 && formulas.has(keyOf({ row, column })) ? "=" : textOf(value);
    });
  });
  return Array.from(lines, (values) => Object.values(values ?? []).join("\t"));
}

/** The share of the shorter line's values that the other has too. */
function likeness(a: string, b: string): number {
  const [few, many] = [a, b].map((line) => new Set(line.split("\t"))).sort((x, y) => x.size - y.size) as [
    Set<string>,
    Set<string>,
  ];
  return [...few].filter((value) => many.has(value)).length / few.size;
}

/** Of a run of lines that differ, each of the shorter side's is paired with the likeliest of the longer's, in order. */
function paired(few: readonly string[], many: readonly string[]): number[] {
  let next = 0;
  return few.map((line, at) => {
    const scores = many.slice(next, many.length - (few.length - 1 - at)).map((other) => likeness(line, other));
    next += scores.indexOf(Math.max(...scores)) + 1;
    return next - 1;
  });
}

export function spansWhere(count: number, isIn: (line: number) => boolean): LineSpan[] {
  const spans: Array<[number, number]> = [];
  for (let line = 0; line < count; line++) {
    const last = spans.at(-1);
    if (isIn(line) && last?.[1] === line - 1) last[1] = line;
    else if (isIn(line)) spans.push([line, line]);
  }
  return spans;
}

/** Lines that differ, and stand in the same place in the two sheets. */
interface Run {
  old: number[];
  fresh: number[];
}

/** Sets the places of the lines that are the same and in order, and gives the runs between them. */
function matchInOrder(before: string[], after: string[], places: Array<number | undefined>): Run[] {
  const length = Math.max(before.length, after.length);
  const differing = Array.from({ length }, (_, line) => line).filter((line) => before[line] !== after[line]);
  // Among lines that are alike, one that is changed could as well be a deletion and an insertion. It is not.
  const editsInPlace = 2 * differing.length - Math.abs(before.length - after.length);
  const hunks = editsInPlace > 0 && diffArrays(before, after, { maxEditLength: Math.min(MAX_EDITS, editsInPlace) });
  if (!hunks || sumBy(hunks, ({ added, removed, count }) => (added || removed ? count : 0)) >= editsInPlace) {
    for (let line = 0; line < before.length; line++) if (before[line] === after[line]) places[line] = line;
    return differing.map((line) => ({
      old: line < before.length ? [line] : [],
      fresh: line < after.length ? [line] : [],
    }));
  }
  const runs: Run[] = [{ old: [], fresh: [] }];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of hunks) {
    const run = runs.at(-1) as Run;
    for (let at = 0; at < count; at++) {
      if (removed) run.old.push(from++);
      else if (added) run.fresh.push(to++);
      else places[from++] = to++;
    }
    if (!added && !removed) runs.push({ old: [], fresh: [] });
  }
  return runs;
}

/** Sets the places of the lines that are the same but elsewhere, as after a sort, and gives those places. */
function matchMoved(
  before: string[],
  after: string[],
  runs: readonly Run[],
  places: Array<number | undefined>,
): Set<number> {
  const [free, moved] = [new Map<string | undefined, number[]>(), new Set<number>()];
  for (const line of runs.flatMap(({ fresh }) => fresh).reverse()) {
    if (!free.has(after[line])) free.set(after[line], []);
    if (/[^\t=]/.test(after[line] ?? "")) free.get(after[line])?.push(line);
  }
  for (const line of runs.flatMap(({ old }) => old)) {
    const place = free.get(before[line])?.pop();
    if (place !== undefined) moved.add(place);
    places[line] = place;
  }
  return moved;
}

function alignLines(before: string[], after: string[]): Alignment {
  const places: Array<number | undefined> = [];
  const runs = matchInOrder(before, after, places);
  const moved = matchMoved(before, after, runs, places);
  for (const run of runs) {
    const [old, fresh] = [
      run.old.filter((line) => places[line] === undefined),
      run.fresh.filter((line) => !moved.has(line)),
    ];
    const [was, now] = [old.map((line) => before[line] ?? ""), fresh.map((line) => after[line] ?? "")];
    if (old.length <= fresh.length)
      for (const [at, other] of paired(was, now).entries()) places[old[at] as number] = fresh[other];
    else for (const [at, other] of paired(now, was).entries()) places[old[other] as number] = fresh[at];
  }
  const rising = Int32Array.from(places.filter((place) => place !== undefined)).sort();
  // What is written past the old end fills empty cells, and moves nothing.
  const [taken, end] = [new Set(rising), (rising.at(-1) ?? -1) + 1];
  const keptBefore = [0];
  for (let line = 0; line < before.length; line++)
    keptBefore.push((keptBefore[line] as number) + Number(places[line] !== undefined));
  const ranked = (rank: number): number => rising[rank] ?? end + rank - rising.length;
  const rankOf = (line: number): number => keptBefore[line] ?? rising.length + line - before.length;
  const displaced = new Set(places.filter((place, line) => place !== ranked(rankOf(line))));
  return {
    placeOf: (line) => (line < before.length ? places[line] : line + end - before.length),
    spanOf: ([first, last]) =>
      rankOf(first) < rankOf(last + 1) ? [ranked(rankOf(first)), ranked(rankOf(last + 1) - 1)] : undefined,
    inserted: spansWhere(end, (line) => !taken.has(line)),
    deleted: spansWhere(before.length, (line) => places[line] === undefined),
    moved: spansWhere(end, (line) => displaced.has(line)),
  };
}

/** Gives back the lines that are in none of the spans. */
function outside(spans: readonly LineSpan[]): (line: number) => number | undefined {
  const lines = new Set(
    spans.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at)),
  );
  return (line) => (lines.has(line) ? undefined : line);
}

/** The later columns, each spelt as its earlier self if one has its heading and most of its values. */
function knownByHeading(old: readonly string[], fresh: readonly string[]): string[] {
  const headingOf = (values: string): string => values.split("\t", 1)[0] ?? "";
  const byHeading = new Map<string, string | undefined>();
  for (const values of old) byHeading.set(headingOf(values), byHeading.has(headingOf(values)) ? undefined : values);
  return fresh.map((values) => {
    const earlier = /\p{L}/u.test(headingOf(values)) ? byHeading.get(headingOf(values)) : undefined;
    return earlier && likeness(earlier, values) > 0.5 ? earlier : values;
  });
}

/** Matches up two versions of a sheet, so that an inserted row is one difference and not a shift of all below it. */
export function alignSheets(before: Sheet, after: Sheet): { rows: Alignment; columns: Alignment } {
  const first = alignLines(signatures(before, ROWS, outside([])), signatures(after, ROWS, outside([])));
  const [old, fresh] = [
    signatures(before, COLUMNS, outside(first.deleted)),
    signatures(after, COLUMNS, outside(first.inserted)),
  ];
  const columns = alignLines(old, knownByHeading(old, fresh));
  const shared = new Set(old.map((values, column) => (values ? columns.placeOf(column) : undefined)));
  const hasNew = fresh.some((values, column) => values !== "" && !shared.has(column));
  if (!hasNew && columns.deleted.length + columns.moved.length === 0) return { rows: first, columns };
  // A column that came or went made every row differ, so they are matched again without it.
  const rows = alignLines(
    signatures(before, ROWS, columns.placeOf),
    signatures(after, ROWS, (column) => (shared.has(column) ? column : undefined)),
  );
  return { rows, columns };
}

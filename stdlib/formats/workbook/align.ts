import { diffArrays } from "diff";
import { type Axis, COLUMNS, type LineSpan, ROWS } from "../formulas/move-areas.js";
import { keyOf } from "./address.js";
import { textOf } from "./values.js";
import type { Sheet } from "./workbook.js";

/** Which rows or columns of one sheet are which of another. */
export interface Alignment {
  /** Where a line is in the second sheet. Undefined if it was deleted. */
  placeOf(line: number): number | undefined;
  inserted: LineSpan[];
  deleted: LineSpan[];
}

/** Past this many differing lines, matching them up takes too long and says little: they are compared in place. */
const MAX_EDITS = 1000;
/** A column is known by this many of its values. */
const COLUMN_SAMPLE = 40;

/** Each line's typed values. Formulas are left out, since they change when others move. */
function signatures({ rows, formulas }: Sheet, axis: Axis, counts: (row: number) => boolean): string[] {
  const lines: string[][] = [];
  rows.forEach((values, row) => {
    if (!counts(row)) return;
    values?.forEach((value, column) => {
      if (value === undefined) return;
      const line = axis.name === "row" ? row : column;
      lines[line] ??= [];
      if (axis.name === "column" && lines[line].length >= COLUMN_SAMPLE) return;
      lines[line].push(formulas.size > 0 && formulas.has(keyOf({ row, column })) ? "=" : textOf(value));
    });
  });
  return Array.from(lines, (values) => values?.join("\t") ?? "");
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

function spansOf(count: number, isIn: (line: number) => boolean): LineSpan[] {
  const spans: Array<[number, number]> = [];
  for (let line = 0; line < count; line++) {
    const last = spans.at(-1);
    if (isIn(line) && last?.[1] === line - 1) last[1] = line;
    else if (isIn(line)) spans.push([line, line]);
  }
  return spans;
}

function alignLines(before: string[], after: string[]): Alignment {
  const places: Array<number | undefined> = [];
  const hunks = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!hunks) return { placeOf: (line) => line, inserted: [], deleted: [] };
  let [from, to, removed, added] = [0, 0, 0, 0];
  const pairRun = (): void => {
    const [old, fresh] = [before.slice(from, from + removed), after.slice(to, to + added)];
    if (removed <= added) for (const [at, place] of paired(old, fresh).entries()) places[from + at] = to + place;
    else for (const [at, place] of paired(fresh, old).entries()) places[from + place] = to + at;
    [from, to, removed, added] = [from + removed, to + added, 0, 0];
  };
  for (const hunk of hunks) {
    if (hunk.removed) removed += hunk.count;
    else if (hunk.added) added += hunk.count;
    else {
      pairRun();
      for (let at = 0; at < hunk.count; at++) places[from++] = to++;
    }
  }
  pairRun();
  // What is written past the old end fills empty cells, and moves nothing.
  const [taken, end] = [new Set(places), (places.findLast((place) => place !== undefined) ?? -1) + 1];
  return {
    placeOf: (line) => (line < before.length ? places[line] : line + end - before.length),
    inserted: spansOf(end, (line) => !taken.has(line)),
    deleted: spansOf(before.length, (line) => places[line] === undefined),
  };
}

/** Matches up two versions of a sheet, so that an inserted row is one difference and not a shift of all below it. */
export function align(before: Sheet, after: Sheet): { rows: Alignment; columns: Alignment } {
  const rows = alignLines(
    ...([before, after].map((sheet) => signatures(sheet, ROWS, () => true)) as [string[], string[]]),
  );
  const outside =
    (spans: LineSpan[]) =>
    (row: number): boolean =>
      !spans.some(([first, last]) => row >= first && row <= last);
  const columns = alignLines(
    signatures(before, COLUMNS, outside(rows.deleted)),
    signatures(after, COLUMNS, outside(rows.inserted)),
  );
  return { rows, columns };
}

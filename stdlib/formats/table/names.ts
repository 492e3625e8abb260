import { type Area, columnName } from "../workbook/address.js";
import type { CellGrid, GridLine } from "./lines.js";

/** A line's text by column, with each group's name in every column that it stands over. */
function spread(
  { merges = [] }: CellGrid,
  line: GridLine,
  lower: GridLine[],
  parents: GridLine[],
): Map<number, string> {
  const texts = new Map(line.texts);
  const own = merges.filter(({ top, left }) => top === line.index && line.texts.has(left));
  const starts = [...line.texts.keys()];
  const isNamed = (column: number): boolean => lower.some((each) => each.texts.has(column));
  let widest = 0;
  starts.forEach((start, at) => {
    let end = own.find(({ left }) => left === start)?.right ?? start;
    // Without merges, as in CSV, a group runs up to the next. The last is no wider than the others.
    if (own.length === 0 && isNamed(start)) {
      const limit = starts[at + 1] ?? (widest > 1 ? start + widest : Number.POSITIVE_INFINITY);
      while (end + 1 < limit && isNamed(end + 1) && !parents.some((each) => each.texts.has(end + 1))) end++;
    }
    widest = Math.max(widest, end - start + 1);
    for (let column = start + 1; column <= end; column++) {
      if (isNamed(column)) texts.set(column, texts.get(start) as string);
    }
  });
  return texts;
}

/** What the lines of a header call each of an area's columns, such as `Actual Jan`, or "". */
export function headingsOf(grid: CellGrid, lines: GridLine[], { left, right }: Area): string[] {
  const levels = lines.map((line, at) => spread(grid, line, lines.slice(at + 1), lines.slice(0, at)));
  return Array.from({ length: right - left + 1 }, (_, at) => {
    const parts = new Set(levels.map((texts) => texts.get(left + at) ?? ""));
    return [...parts]
      .join(" ")
      .normalize()
      .replace(/[\s\0]+/g, " ")
      .trim();
  });
}

/** Gives each column a name of its own, in the order asked: a blank heading its letter, and a repeat `_2`. */
export function createNamer(headings: readonly string[]): (heading: string, column: number) => string {
  const reserved = new Set(headings);
  const counts = new Map<string, number>();
  return (heading, column) => {
    const base = heading || columnName(column);
    let count = counts.get(base) ?? (heading === "" && reserved.has(base) ? 1 : 0);
    let name: string;
    do name = ++count === 1 ? base : `${base}_${count}`;
    while (count > 1 && reserved.has(name));
    counts.set(base, count);
    reserved.add(name);
    return name;
  };
}

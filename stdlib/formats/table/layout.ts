import { type Area, MAX_COLUMNS } from "../workbook/address.js";
import { findHeader, type Header } from "./header.js";
import { headsFigures } from "./headings.js";
import { type CellGrid, filledRows, linesIn, wordingOf } from "./lines.js";
import { createNamer, headingsOf } from "./names.js";
import { filledColumns, regionsIn } from "./regions.js";

export interface TableColumn {
  /** The sheet's. */
  index: number;
  name: string;
  /** As the header has it: maybe empty, or the same as another's. */
  heading: string;
  hidden: boolean;
}

/** Where a table lies on a sheet and what its columns are called, before any of its values is read. */
export interface TableLayout {
  /** From the top of the header to the last row. */
  area: Area;
  /** The header's last row, or -1. */
  headerRow: number;
  header: Header;
  /** Without those that are empty from the header down. */
  columns: TableColumn[];
  /** The filled rows under the header. */
  rows: number[];
  /** The lines of text above it. */
  captions: string[];
}

/** A table with no header over figures counts for this much of its size: it may be a form, or a list of settings. */
const PLAIN_WEIGHT = 0.3;
/** So many lines of text above a table are plenty to say what it is. */
const MAX_CAPTIONS = 12;

export function wholeOf({ rows }: CellGrid): Area {
  return { top: 0, left: 0, bottom: rows.length - 1, right: MAX_COLUMNS - 1 };
}

/** The table that fills an area. `headerRow` is found if it is not given, and -1 is none. */
export function layoutOf(grid: CellGrid, within: Area, headerRow?: number): TableLayout {
  const spanned = filledColumns(grid, within);
  const bounds = { ...within, left: spanned[0] ?? 0, right: spanned.at(-1) ?? -1 };
  const header = findHeader(grid, bounds, headerRow);
  const last = header.lines.at(-1)?.index ?? headerRow ?? -1;
  const top = (header.lines[0] ?? header.below[0])?.index ?? bounds.top;
  const rows = filledRows(grid, { ...bounds, top: Math.max(top, last + 1) });
  const indexes = top === bounds.top ? spanned : filledColumns(grid, { ...bounds, top });
  const area = { top, left: indexes[0] ?? 0, bottom: rows.at(-1) ?? Math.max(top, last), right: indexes.at(-1) ?? 0 };
  const headings = headingsOf(grid, header.lines, area);
  const columns = indexes.map((index) => {
    const heading = headings[index - area.left] as string;
    return { index, name: heading, heading, hidden: grid.hiddenColumns?.has(index) ?? false };
  });
  const nameFor = createNamer(headings);
  // Of two columns with one heading, the one that shows gets it.
  for (const column of columns.toSorted((a, b) => Number(a.hidden) - Number(b.hidden))) {
    column.name = nameFor(column.heading, column.index);
  }
  return { area, headerRow: last, header, columns, rows, captions: header.above.slice(0, MAX_CAPTIONS).map(wordingOf) };
}

/** Whether it has a header of several names, at least one of them over figures. */
export function hasFigures({ header: { lines, below } }: TableLayout): boolean {
  return lines.some((line) => line.size > 1 && headsFigures(line, below));
}

function weightOf(layout: TableLayout): number {
  const { columns, rows, header } = layout;
  const isHeaded = hasFigures(layout) && header.lines.every(({ isLabels }) => isLabels || columns.length > 2);
  return columns.length * (rows.length + 1) * (isHeaded ? 1 : PLAIN_WEIGHT);
}

/** The first that is at least half as large as the largest. */
export function mainOf(layouts: readonly TableLayout[]): TableLayout {
  const weights = layouts.map(weightOf);
  const most = weights.reduce((a, b) => Math.max(a, b));
  return layouts[weights.findIndex((weight) => weight >= most / 2)] as TableLayout;
}

/** A sheet's tables, from the top and then from the left. There is always one, though it may be empty. */
export function findTables(grid: CellGrid): TableLayout[] {
  const regions = regionsIn(grid, wholeOf(grid)).map((area) => layoutOf(grid, area));
  if (regions.length < 2) return [regions[0] ?? layoutOf(grid, wholeOf(grid))];
  const main = mainOf(regions);
  const isStray = (each: TableLayout): boolean =>
    each !== main && each.rows.length + each.header.lines.length < (each.columns.length > 1 ? 2 : MAX_CAPTIONS / 3);
  const strays = regions
    .filter(isStray)
    .flatMap(({ area, captions }) => [...captions, ...linesIn(grid, area, MAX_CAPTIONS).map(wordingOf)]);
  main.captions.push(...strays.slice(0, MAX_CAPTIONS));
  return regions.filter((each) => !isStray(each)).sort((a, b) => a.area.top - b.area.top || a.area.left - b.area.left);
}

/** The table that a sheet is about. */
export function mainTable(grid: CellGrid): TableLayout {
  return mainOf(findTables(grid));
}

// Charts, lists, contents pages and letterheads keep to columns too.
import { shareWhere } from "../read/reading-order.js";
import { around } from "./area.js";
import { type Artwork, hasPlot } from "./charts.js";
import { isBoldRow } from "./entries.js";
import type { FoundGrid } from "./grid.js";
import { isAmount, isValue, wordCount } from "./pieces.js";
import { coverage } from "./rules.js";

/** More lines than this in a cell, in a table of few rows, are a column of the page. */
const CELL_LINES = 14;
const MARKER =
  /^(?:[^\p{L}\p{N}]{1,3}|o|\^.{1,3}|[([]?(?:\d{1,3}|\p{L}|[ivxIVX]{1,4})[.)\]]|(?:[A-Z]|\d+)(?:\.\d+)+\.?)$/u;

const columnOf = ({ rows }: FoundGrid, at: number): string[] => rows.map((row) => row.at(at) ?? "").filter(Boolean);
const filledShare = ({ rows }: FoundGrid): number => shareWhere(rows.flat(), Boolean);

/** A table may have bars or sparklines in its cells, but then it has a full header and few gaps. */
function isChart(grid: FoundGrid, artwork: Artwork): boolean {
  const isHeaded =
    grid.headerRows > 0 &&
    !!grid.rows[0]?.some((text) => wordCount({ text }) > 0) &&
    !!grid.rows[grid.headerRows - 1]?.slice(1).every(Boolean);
  if (isHeaded && filledShare(grid) > 0.7) return false;
  return hasPlot(
    grid.lines.flatMap(({ pieces }) => pieces),
    artwork,
    grid.lines[0]?.size ?? 0,
  );
}

function isList(grid: FoundGrid): boolean {
  const [first, second] = [columnOf(grid, 0), columnOf(grid, 1)];
  const isMarked = shareWhere(first, (text) => MARKER.test(text) || /^(?:\d{1,3}|\p{L})$/u.test(text)) >= 0.6;
  return grid.layout.columns.length === 2 && isMarked && shareWhere(second, (text) => isValue({ text })) < 0.5;
}

function isContents(grid: FoundGrid): boolean {
  const last = columnOf(grid, -1).filter((text) => !/^\p{L}+$/u.test(text));
  if (grid.layout.columns.length > 3 || shareWhere(last, (text) => /^(?:[A-Z]?\d*[-–])?\d{1,3}$/.test(text)) < 0.85)
    return false;
  const pages = last.map((text) => Number(/\d*$/.exec(text)?.[0]));
  const titles = columnOf(grid, -2);
  const hasHeading = grid.headerRows > 0 && !/^(?:|page|\d+|[ivx]+)$/i.test(grid.rows[0]?.at(-1) ?? "");
  return (
    !hasHeading &&
    shareWhere(pages, (page, at) => page >= (pages[at - 1] ?? 0)) > 0.85 &&
    shareWhere(titles, (text) => wordCount({ text }) > 0) > 0.8
  );
}

/** Columns of prose may have a rule between them, and others above and below. */
function isPageOfProse({ lines, layout }: FoundGrid): boolean {
  const bands =
    1 +
    new Set(
      layout.rules.level
        .map(({ at }) => at)
        .filter((at) => at > (lines[0]?.top ?? 0) && at < (lines.at(-1)?.bottom ?? 0)),
    ).size;
  const isProse = (column: number): boolean =>
    shareWhere(
      lines.flatMap(({ entries }) => entries.filter(({ first }) => first === column)),
      ({ piece }) => wordCount(piece) > 3,
    ) > 0.6;
  return lines.length > CELL_LINES * bands && [...layout.columns.keys()].every(isProse);
}

/** Whether a grid is what a reader would call a table. `isFramed` says that it was found by its lattice. */
export function isTable(grid: FoundGrid, artwork: Artwork, isFramed: boolean): boolean {
  const { rows, cells, lines, layout } = grid;
  const filled = rows.map((row) => row.filter(Boolean).length);
  const full = filled.filter((count) => count > 1).length;
  if (full < 2 || isChart(grid, artwork)) return false;
  if (isPageOfProse(grid)) return false;
  if (isFramed)
    return (
      !(full < 3 && cells.some(({ pieces }) => pieces.length > CELL_LINES)) && (filledShare(grid) > 0.25 || full > 4)
    );
  if (isList(grid) || isContents(grid) || filledShare(grid) < 0.3 || full < 0.4 * rows.length) return false;
  const text = around(lines);
  const ruled = new Set(
    layout.rules.level
      .filter(
        (rule) =>
          coverage(
            layout.rules.level.filter(({ at }) => Math.abs(at - rule.at) < 1),
            text,
          ) > 0.7,
      )
      .map(({ at }) => Math.round(at)),
  );
  const isRuled = ruled.size >= 2 && [...ruled].some((at) => at > text.top && at < text.bottom);
  const body = rows.slice(grid.headerRows);
  const figures = layout.columns.filter((_, at) => {
    const own = body.map((row) => row[at] ?? "").filter(Boolean);
    return (
      at > 0 &&
      own.length > 0 &&
      shareWhere(own, (each) => isValue({ text: each })) >= 0.6 &&
      own.some((each) => isAmount({ text: each }))
    );
  }).length;
  if (isRuled) return true;
  if (figures > 0) return full >= 3 || (figures > 1 && grid.headerRows > 0 && filledShare(grid) > 0.8);
  const isTerse =
    shareWhere(cells, ({ pieces }) => pieces.length === 1 && wordCount(pieces[0] as { text: string }) < 4) > 0.8;
  return (
    full >= 3 &&
    filled[0] === layout.columns.length &&
    ((isBoldRow(cells, 0) && !isBoldRow(cells, 1)) || (layout.columns.length > 2 && isTerse && filledShare(grid) > 0.7))
  );
}

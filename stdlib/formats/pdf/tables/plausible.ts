// Charts, lists, contents pages and letterheads keep to columns too.
import { share } from "../read/reading-order.js";
import { type Area, around, encloses, overlap, overlapDown, widthOf } from "./area.js";
import type { Grid } from "./grid.js";
import { isAmount, isValue, wordCount } from "./pieces.js";
import { coverage } from "./rules.js";

/** What else a page draws: curves and slanted lines, and filled rectangles. */
export interface Artwork {
  drawings: Area[];
  panels: Area[];
}

/** More lines than this in a cell, in a table of few rows, are a column of the page. */
const CELL_LINES = 14;
const MARKER =
  /^(?:[^\p{L}\p{N}]{1,3}|o|\^.{1,3}|[([]?(?:\d{1,3}|\p{L}|[ivxIVX]{1,4})[.)\]]|(?:[A-Z]|\d+)(?:\.\d+)+\.?)$/u;

const columnOf = ({ rows }: Grid, at: number): string[] => rows.map((row) => row.at(at) ?? "").filter(Boolean);
const filledShare = ({ rows }: Grid): number => share(rows.flat(), Boolean);

/** Whether some figures count down in equal steps to a round number, as on a chart's axis. */
function isAxis(texts: readonly string[]): boolean {
  const values = texts
    .filter((text) => isAmount({ text }))
    .map((text) => Number(text.replace(/[−–]/, "-").replace(/[^\d.-]/g, "")));
  const step = (values[0] ?? 0) - (values[1] ?? 0);
  if (values.length < 4 || !(step > 0) || (step === 1 && (values[0] as number) > 1000)) return false;
  return share(values.slice(1), (value, at) => Math.abs((values[at] as number) - value - step) < step / 100) > 0.7;
}

function isChart(grid: Grid, { drawings, panels }: Artwork, em: number): boolean {
  const { area } = grid.layout;
  const pieces = grid.lines.flatMap((line) => line.pieces);
  const isAmong = (shape: Area): boolean =>
    overlap(shape, area) > 0 &&
    overlapDown(shape, area) > 0 &&
    !(
      widthOf(shape) > widthOf(area) - 2 * em &&
      overlapDown(shape, area) > area.bottom - area.top - 2 * em &&
      filledShare(grid) > 0.6
    );
  const curves = drawings.filter(
    (shape) => isAmong(shape) && Math.max(widthOf(shape), shape.bottom - shape.top) > 2.5 * em,
  );
  const inside = panels.filter((panel) => encloses(area, panel));
  // Shaded cells line up with other cells. Each bar ends where it likes.
  const ends = (side: keyof Area): number => new Set(inside.map((panel) => Math.round(panel[side] / 3))).size;
  const bare = inside.filter((panel) => !pieces.some((piece) => encloses(panel, piece)));
  const hasBars =
    inside.length >= 3 &&
    (ends("end") > 2 * grid.layout.columns.length + 1 || (bare.length >= 3 && ends("top") > ends("bottom") + 2));
  const hasAxis = [0, -1].some((at) => isAxis(columnOf(grid, at)));
  if (
    hasAxis &&
    (filledShare(grid) < 0.75 ||
      curves.length > 0 ||
      bare.length > 2 ||
      grid.layout.columns.every((_, at) => isAxis(columnOf(grid, at))))
  )
    return true;
  const isHeaded =
    grid.headerRows > 0 && share(grid.rows[grid.headerRows - 1] ?? [], (text, at) => at === 0 || !!text) === 1;
  return (
    (curves.length > 0 || hasBars) &&
    (filledShare(grid) < 0.7 || (!isHeaded && filledShare(grid) < 0.95) || (hasBars && !isHeaded))
  );
}

function isList(grid: Grid): boolean {
  const [first, second] = [columnOf(grid, 0), columnOf(grid, 1)];
  const isMarked = share(first, (text) => MARKER.test(text) || /^(?:\d{1,3}|\p{L})$/u.test(text)) >= 0.6;
  return grid.layout.columns.length === 2 && isMarked && share(second, (text) => isValue({ text })) < 0.5;
}

function isContents(grid: Grid): boolean {
  const last = columnOf(grid, -1).filter((text) => !/^\p{L}+$/u.test(text));
  if (grid.layout.columns.length > 3 || share(last, (text) => /^(?:[A-Z]?\d*[-–])?\d{1,3}$/.test(text)) < 0.85)
    return false;
  const pages = last.map((text) => Number(/\d*$/.exec(text)?.[0]));
  const titles = columnOf(grid, -2);
  const hasHeading = grid.headerRows > 0 && !/^(?:|page|\d+|[ivx]+)$/i.test(grid.rows[0]?.at(-1) ?? "");
  return (
    !hasHeading &&
    share(pages, (page, at) => page >= (pages[at - 1] ?? 0)) > 0.85 &&
    share(titles, (text) => wordCount({ text }) > 0) > 0.8
  );
}

/** Whether a grid is what a reader would call a table. `isFramed` says that it was found by its lattice. */
export function isTable(grid: Grid, artwork: Artwork, isFramed: boolean): boolean {
  const { rows, cells, lines, layout } = grid;
  const filled = rows.map((row) => row.filter(Boolean).length);
  const full = filled.filter((count) => count > 1).length;
  if (full < 2 || isChart(grid, artwork, lines[0]?.size ?? 0)) return false;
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
      share(own, (each) => isValue({ text: each })) >= 0.6 &&
      own.some((each) => isAmount({ text: each }))
    );
  }).length;
  if (isRuled) return true;
  if (figures > 0) return full >= 3 || (figures > 1 && grid.headerRows > 0 && filledShare(grid) > 0.8);
  const isBold = (row: number): boolean => cells.every((cell) => cell.row !== row || cell.pieces[0]?.bold);
  const isTerse =
    share(cells, ({ pieces }) => pieces.length === 1 && wordCount(pieces[0] as { text: string }) < 4) > 0.8;
  return (
    full >= 3 &&
    filled[0] === layout.columns.length &&
    ((isBold(0) && !isBold(1)) || (layout.columns.length > 2 && isTerse && filledShare(grid) > 0.7))
  );
}

// A chart's labels line up as a table's cells do. It is known by its axis, its bars or its curves.

import { groupBy } from "../../../../src/support/lists.js";
import { shareWhere } from "../read/reading-order.js";
import { around, centreOf, holdsMiddle, middleOf, overlap, overlapDown, type TableExtent, widthOf } from "./area.js";
import { isAmount, type Piece, wordCount } from "./pieces.js";
import { type Rulings, rulesBetween } from "./rules.js";

/** What else a page draws: curves and slanted lines, and filled rectangles. */
export interface Artwork {
  drawings: TableExtent[];
  panels: TableExtent[];
}

const LEAST_TICKS = 4;
const LEAST_BARS = 3;
const LEAST_STROKES = 6;

const amountOf = ({ text }: Piece): number => Number(text.replace(/[−–(]/, "-").replace(/[^\d.-]/g, ""));
const heightOf = ({ top, bottom }: TableExtent): number => bottom - top;

/** Figures, one under another, that count down in equal steps at equal distances. */
function scalesIn(pieces: readonly Piece[]): Piece[][] {
  const amounts = pieces.filter(isAmount).sort((one, other) => one.baseline - other.baseline);
  return [...groupBy(amounts, ({ end }) => Math.round(end / 4)).values()].flatMap((column) => {
    const scales: Piece[][] = [];
    for (const [at, piece] of column.entries()) {
      const [before, last] = [column[at - 2], column[at - 1]];
      if (!before || !last || !(amountOf(before) > amountOf(last))) continue;
      const isEven = (measure: (each: Piece) => number, slack: number): boolean =>
        Math.abs(measure(before) - 2 * measure(last) + measure(piece)) <=
        slack * Math.abs(measure(before) - measure(last));
      if (!isEven(amountOf, 0.01) || !isEven(middleOf, 0.15)) continue;
      if (scales.at(-1)?.at(-1) === last) scales.at(-1)?.push(piece);
      else scales.push([before, last, piece]);
    }
    return scales.filter((scale) => scale.length >= LEAST_TICKS);
  });
}

/** A chart's lines point at its figures, where a table's pass between them. */
export function plotsIn(pieces: readonly Piece[], rules: Rulings, artwork: Artwork): TableExtent[] {
  return [...besideUprightAxes(pieces, rules, artwork), ...overLevelAxes(pieces, rules)];
}

/** Sideways bars stand over a row of figures that count up in equal steps, each at the foot of a line. */
function overLevelAxes(pieces: readonly Piece[], { upright }: Rulings): TableExtent[] {
  return [...groupBy(pieces.filter(isAmount), ({ baseline }) => Math.round(baseline)).values()].flatMap((row) => {
    if (row.length < LEAST_BARS) return [];
    const ticks = row.sort((one, other) => one.start - other.start);
    const [first, second] = ticks as [Piece, Piece];
    const step = amountOf(second) - amountOf(first);
    if (!ticks.every((tick, at) => Math.abs(amountOf(tick) - amountOf(first) - at * step) < 0.01 * step)) return [];
    const [axis, em] = [around(ticks), first.size];
    const lines = ticks.map((tick) =>
      rulesBetween(upright, centreOf(tick) - 0.3 * em, centreOf(tick) + 0.3 * em).find(
        ({ end }) => end < axis.bottom && end > axis.top - 2 * em,
      ),
    );
    if (!lines.every((line) => line !== undefined)) return [];
    // The longest bar's figure may stand past the last line.
    return [{ ...axis, end: axis.end + 5 * em, top: Math.min(...lines.map(({ start }) => start)) }];
  });
}

function besideUprightAxes(pieces: readonly Piece[], { level }: Rulings, { drawings, panels }: Artwork): TableExtent[] {
  return scalesIn(pieces).flatMap((scale) => {
    const axis = around(scale);
    const { size: em } = scale[0] as Piece;
    const isBeside = ({ start }: { start: number }): boolean => start > axis.end - 1 && start < axis.end + 3 * em;
    const lines = scale.flatMap((tick) =>
      rulesBetween(level, middleOf(tick) - 0.3 * em, middleOf(tick) + 0.3 * em).filter(isBeside),
    );
    const marks = [...drawings, ...panels].filter(
      (shape) => shape.start > axis.end && shape.top > axis.top - em && shape.bottom < axis.bottom + em,
    );
    const isDrawn = marks.some((shape) => shape.start < axis.end + 6 * em && heightOf(shape) > 3 * em);
    if (lines.length === 0 && !(isDrawn && amountOf(scale.at(-1) as Piece) <= 0)) return [];
    const reach = Math.max(axis.end, ...lines.map(({ end }) => end));
    const end = reach > axis.end + 3 * em ? reach : Math.max(reach, around(marks).end);
    return [{ start: axis.start - em, end: end + em, top: axis.top - em, bottom: axis.bottom + 2 * em }];
  });
}

/** Rectangles of one thickness that stand on one line, and end in different places. */
function barsIn(panels: readonly TableExtent[]): TableExtent[][] {
  const sets = (
    base: keyof TableExtent,
    tip: keyof TableExtent,
    thickness: (bar: TableExtent) => number,
  ): TableExtent[][] =>
    [...groupBy(panels, (bar) => `${Math.round(bar[base] / 2)} ${Math.round(thickness(bar) / 2)}`).values()].filter(
      (bars) => new Set(bars.map((bar) => Math.round(bar[tip] / 2))).size >= Math.max(LEAST_BARS, 0.6 * bars.length),
    );
  return [...sets("start", "end", heightOf), ...sets("bottom", "top", widthOf)];
}

/** Whether bars or curves are drawn among some text. Panels with words in them are shaded cells. */
export function hasPlot(pieces: readonly Piece[], { drawings, panels }: Artwork, em: number): boolean {
  const text = around(pieces);
  const isAmong = (shape: TableExtent): boolean => overlap(shape, text) > -em && overlapDown(shape, text) > -em;
  const isFrame = (shape: TableExtent): boolean =>
    widthOf(shape) > widthOf(text) - em && pieces.some((piece) => holdsMiddle(shape, piece));
  const isCurve = (shape: TableExtent): boolean =>
    Math.min(widthOf(shape), heightOf(shape)) > em && Math.max(widthOf(shape), heightOf(shape)) > 3 * em;
  if (
    drawings.some(
      (shape) => isCurve(shape) && overlap(shape, text) > 0 && overlapDown(shape, text) > 0 && !isFrame(shape),
    )
  )
    return true;
  // A line may be drawn a stroke at a time.
  if (
    drawings.filter((shape) => holdsMiddle(text, shape) && widthOf(shape) + heightOf(shape) > 1.5 * em).length >=
    LEAST_STROKES
  )
    return true;
  const words = pieces.filter((piece) => wordCount(piece) > 0);
  const isShading = (panel: TableExtent): boolean => words.some((piece) => holdsMiddle(panel, piece));
  return barsIn(panels.filter(isAmong)).some((bars) => shareWhere(bars, isShading) < 0.5);
}

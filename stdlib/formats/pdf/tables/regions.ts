import { stretchesOf } from "../../../../src/support/lists.js";
import { around, centreOf, overlap, type TableExtent } from "./area.js";
import { bandsAround } from "./bands.js";
import { TableGrowth } from "./growth.js";
import {
  isAmount,
  isCaption,
  isValue,
  isYearHeading,
  lineOf,
  type Piece,
  type PieceLine,
  pieceLinesOf,
  wordCount,
} from "./pieces.js";
import { proseIn } from "./prose.js";
import { passes, type Ruling, type Rulings, rulesBetween } from "./rules.js";

/** More glyphs than this are painted between a line of one column and the line beside it. */
const OTHER_FLOW = 120;

/** Whether two neighbours were painted far apart and have nothing else in common, as in two columns of a page. */
function isOtherFlow(one: Piece, other: Piece, level: readonly Ruling[]): boolean {
  const between = Math.abs((other.glyphs[0]?.index ?? 0) - (one.glyphs.at(-1)?.index ?? 0));
  const isLevel =
    Math.abs(one.baseline - other.baseline) < 0.05 * one.size && Math.abs(one.size - other.size) < 0.05 * one.size;
  if (!isLevel) return between > OTHER_FLOW;
  const isSpanned = rulesBetween(level, one.top - 12 * one.size, one.bottom + 2 * one.size).some(
    (rule) => passes(rule, centreOf(one)) && passes(rule, centreOf(other)),
  );
  return between > 4 * OTHER_FLOW && !isSpanned && Math.max(wordCount(one), wordCount(other)) > 4 && !isValue(other);
}

function cutAtWalls(
  line: PieceLine,
  walls: readonly Ruling[],
  level: readonly Ruling[],
  prose: ReadonlySet<Piece>,
): PieceLine[] {
  const isParted = (last: Piece, piece: Piece): boolean =>
    isOtherFlow(last, piece, level) ||
    prose.has(last) ||
    prose.has(piece) ||
    rulesBetween(walls, last.end, piece.start).some((wall) => passes(wall, piece.baseline));
  const groups = stretchesOf(line.pieces, (last, piece) => !isParted(last, piece));
  return groups.length === 1 ? [line] : groups.map(lineOf);
}

/** The lines of each stretch of text that keeps to columns. `taken` are tables already found, which end any other. */
export function regionsOf(
  all: readonly PieceLine[],
  rules: Rulings,
  em: number,
  taken: readonly TableExtent[],
): PieceLine[][] {
  const { prose, walls } = proseIn(all, rules, em);
  const lines = all.flatMap((line) => cutAtWalls(line, walls, rules.level, prose));
  const used = new Set<PieceLine>();
  const weight = (line: PieceLine): number =>
    line.pieces.length + line.pieces.filter((each) => isAmount(each) && !isYearHeading(each)).length;
  const seeds = [...lines.entries()].filter(([, line]) => line.pieces.length > 1 && !isCaption(line));
  const regions: PieceLine[][] = [];
  for (const [index, seed] of seeds.sort(([, one], [, other]) => weight(other) - weight(one))) {
    if (used.has(seed)) continue;
    const growth = new TableGrowth(seed, rules.level, prose);
    const banded = bandsAround(seed, lines, rules.level, prose);
    const isBanded = banded.length > 0 && !banded.some((line) => used.has(line));
    if (isBanded) growth.take(banded.filter((line) => line !== seed));
    function* onward(step: number): Generator<PieceLine> {
      for (
        let at = (isBanded ? lines.indexOf(banded.at(step > 0 ? -1 : 0) as PieceLine) : index) + step, line = lines[at];
        line;
        at += step, line = lines[at]
      ) {
        const { start, end } = growth.extent;
        const [from, to] = [Math.min(seed.top, line.top), Math.max(seed.bottom, line.bottom)];
        const isBetween = (area: TableExtent): boolean =>
          area.top > from && area.bottom < to && overlap(area, seed) > 0;
        // A section's heading may start further out than any row's label.
        if (line.start >= end || (line.end <= start && line.start < start - 3 * em)) continue;
        if (used.has(line) || taken.some(isBetween)) return;
        yield line;
      }
    }
    growth.down(onward(1), isBanded);
    growth.up(onward(-1), isBanded);
    if (growth.lines.length < 2) continue;
    for (const line of growth.lines) used.add(line);
    regions.push(pieceLinesOf(growth.lines.flatMap(({ pieces }) => pieces)));
  }
  return regions.sort((one, other) => around(one).top - around(other).top);
}

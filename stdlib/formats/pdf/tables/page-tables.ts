import { sumBy } from "../../../../src/support/lists.js";
import type { Glyph } from "../read/glyphs.js";
import { shareWhere } from "../read/reading-order.js";
import type { PageShape } from "../read/shapes.js";
import {
  around,
  holdsMiddle,
  middleOf,
  overlap,
  overlapDown,
  readingExtentOf,
  type TableExtent,
  upperMedian,
  widthOf,
} from "./area.js";
import { type Artwork, plotsIn } from "./charts.js";
import { fillersOf } from "./fillers.js";
import { type FoundGrid, foundGridOf, type PageTable } from "./grid.js";
import { hasAmounts } from "./growth.js";
import {
  isCaption,
  isValue,
  lineText,
  type Piece,
  type PieceLine,
  pieceLinesOf,
  piecesOf,
  turnedPieces,
  wordCount,
} from "./pieces.js";
import { isTable } from "./plausible.js";
import { regionsOf } from "./regions.js";
import { coverage, joinRulings, latticesOf, passes, type Rulings, rulesBetween, rulesOf } from "./rules.js";

/** A table, and the glyphs that it stands for. */
export interface FoundTable {
  table: PageTable;
  glyphs: Glyph[];
}

interface FacingPage {
  pieces: Piece[];
  turned: Piece[];
  rules: Rulings;
  artwork: Artwork;
  em: number;
}

/** A title in a table's frame has at least this many words. With fewer, it is a heading over all the columns. */
const TITLE_WORDS = 6;
/** In ems, above a table. */
const TITLE_REACH = 4;

/** Leaves out a title and notes that stand inside a table's frame. */
function trimmed(all: PieceLine[], { level, upright }: Rulings, area: TableExtent): PieceLine[] {
  const posts = rulesBetween(upright, area.start + 8, area.end - 8);
  const isOpen = (line: PieceLine): boolean => !posts.some((rule) => passes(rule, middleOf(line)));
  const em = upperMedian(all.map(({ size }) => size));
  const lines = all.slice(
    Math.max(
      0,
      all.findIndex((line) => line.pieces.length > 1 || line.size < 1.3 * em || !isOpen(line)),
    ),
  );
  const isParted = (at: number): boolean =>
    !lines[at - 1] ||
    !lines[at] ||
    coverage(rulesBetween(level, (lines[at - 1] as PieceLine).baseline, (lines[at] as PieceLine).baseline), area) > 0.8;
  const isAside = (band: PieceLine[], least: number): boolean =>
    band.every((line) => isOpen(line) && line.pieces.filter(isValue).length < 2) &&
    (band.some(isCaption) ||
      (band.every(({ pieces }) => pieces.length <= 2) &&
        sumBy(band, ({ pieces }) => sumBy(pieces, wordCount)) >= least &&
        shareWhere(band, ({ pieces }) => pieces.length === 1 || wordCount(pieces[0] as Piece) === 0) === 1));
  const starts = [...lines.keys(), lines.length].filter(isParted);
  const bands = starts.slice(1).map((to, at) => lines.slice(starts[at], to));
  while (bands[0] && isAside(bands[0], TITLE_WORDS)) bands.shift();
  while (bands[0] && isAside(bands.at(-1) as PieceLine[], 2)) bands.pop();
  return bands.flat();
}

function framed({ pieces, turned, rules, artwork }: FacingPage, area: TableExtent): FoundGrid | undefined {
  const lines = trimmed(pieceLinesOf([...pieces, ...turned].filter((piece) => holdsMiddle(area, piece))), rules, area);
  const grid = lines.length > 1 ? foundGridOf(lines, rules, area) : undefined;
  return grid?.layout.columns.some(({ isRuled }) => isRuled) && isTable(grid, artwork, true) ? grid : undefined;
}

function unframed({ rules, artwork, em }: FacingPage, lines: PieceLine[]): FoundGrid | undefined {
  const text = around(lines);
  const grid = foundGridOf(lines, rules, {
    start: text.start - 1,
    end: text.end + 1,
    top: text.top - em,
    bottom: text.bottom + em,
  });
  return grid && isTable(grid, artwork, false) ? grid : undefined;
}

/** Whether a table goes on beyond the lattices in it, as when only its header or every other row is boxed. */
function outgrows(lines: readonly PieceLine[], lattices: readonly TableExtent[]): boolean {
  const isOutside = (piece: Piece): boolean => !lattices.some((area) => holdsMiddle(area, piece));
  const rows = lines.filter(({ pieces }) => pieces.length > 1);
  const outside = rows.filter(({ pieces }) => pieces.every(isOutside));
  const labelled = rows.filter(
    ({ pieces: [first, ...rest] }) =>
      isOutside(first as Piece) && wordCount(first as Piece) < TITLE_WORDS && !rest.some(isOutside),
  );
  const isLabelled =
    labelled.length > 0.6 * rows.length && shareWhere(labelled, ({ pieces }) => isValue(pieces[1] as Piece)) > 0.6;
  const boxed = around(
    lattices.filter((area) => rows.some((line) => overlap(area, line) > 0 && overlapDown(area, line) > 0)),
  );
  const widest = upperMedian(rows.map(({ pieces }) => pieces.length));
  const isRow = (line: PieceLine): boolean =>
    line.pieces.length >= Math.max(2, 0.7 * widest) &&
    (hasAmounts(line) || (line.pieces.length > 2 && line.end < boxed.end + line.size));
  return isLabelled || outside.some(isRow) || 2 * outside.length > rows.length;
}

function gridsOn(sheet: FacingPage): FoundGrid[] {
  const { rules, em } = sheet;
  const lattices = latticesOf(rules).sort((one, other) => widthOf(one) - widthOf(other));
  const grids: FoundGrid[] = [];
  const plots = plotsIn(sheet.pieces, rules, sheet.artwork);
  let pieces = sheet.pieces.filter((piece) => !plots.some((plot) => holdsMiddle(plot, piece)));
  const keep = (grid: FoundGrid | undefined): void => {
    if (!grid) return;
    const own = new Set<Glyph>();
    for (const { glyphs } of grid.lines.flatMap((line) => line.pieces)) for (const glyph of glyphs) own.add(glyph);
    pieces = pieces.filter(({ glyphs }) => !own.has(glyphs[0] as Glyph));
    grids.push(grid);
  };
  const regions = regionsOf(pieceLinesOf(pieces), rules, em, []);
  const crosses = (lines: PieceLine[], area: TableExtent): boolean =>
    lines.some((line) => line.pieces.some((piece) => holdsMiddle(area, piece)));
  for (const lines of regions) {
    const inside = lattices.filter((area) => crosses(lines, area));
    if (inside.length === 0 || !outgrows(lines, lattices)) continue;
    const text = around(lines);
    const area = around([text, ...inside.filter((each) => overlap(each, text) > 0.7 * widthOf(each))]);
    keep(unframed(sheet, trimmed(pieceLinesOf(pieces.filter((piece) => holdsMiddle(area, piece))), rules, area)));
  }
  for (const area of lattices) keep(framed({ ...sheet, pieces }, area));
  const taken = grids.map(({ lines }) => around(lines));
  for (const lines of grids.length > 0 ? regionsOf(pieceLinesOf(pieces), rules, em, taken) : regions)
    keep(unframed(sheet, lines));
  return grids;
}

function tablesFacing(direction: number, all: readonly Glyph[], shapes: readonly PageShape[]): FoundTable[] {
  const facing = all.filter((glyph) => glyph.direction === direction);
  const { fillers, typed } = fillersOf(facing);
  const drawn = rulesOf(shapes, direction);
  const rules = { ...drawn, level: joinRulings([...drawn.level, ...typed]) };
  const pieces = piecesOf(
    facing.filter((glyph) => !fillers.has(glyph)),
    rules.upright,
  );
  const led = new Set(
    facing.filter(
      (_, at) => fillers.size > 0 && fillers.has(facing[at + 1] as Glyph) && /[.·…]/.test(facing[at + 1]?.text ?? ""),
    ),
  );
  for (const piece of pieces) piece.isLed = led.has(piece.glyphs.at(-1) as Glyph);
  const turned = turnedPieces(
    all.filter((glyph) => Math.abs(glyph.direction - direction) % 180 === 90),
    direction,
  );
  const areasOf = (wanted: PageShape["kind"]): TableExtent[] =>
    shapes.filter(({ kind }) => kind === wanted).map(({ box }) => readingExtentOf(box, direction));
  const artwork = { drawings: areasOf("drawing"), panels: areasOf("panel") };
  const lines = pieceLinesOf(pieces);
  const grids = gridsOn({ pieces, turned, rules, artwork, em: upperMedian(pieces.map(({ size }) => size)) });
  return grids.map(({ rows, headerRows, spans, layout, lines: own }) => {
    const [area, { baseline, size }] = [around(own), own[0] as PieceLine];
    const reach = {
      ...layout.area,
      start: layout.area.start - 2 * size,
      end: layout.area.end + 2 * size,
      top: area.top - size,
      bottom: area.bottom + size,
    };
    const glyphs = [
      ...own.flatMap((line) => line.pieces.flatMap((piece) => piece.glyphs)),
      ...[...fillers].filter(({ box }) => holdsMiddle(reach, readingExtentOf(box, direction))),
    ];
    const [above, below] = [
      lines.filter(({ bottom }) => bottom < area.top),
      lines.filter(({ top }) => top > area.bottom),
    ];
    const linesAround = { above: above.map(lineText), below: below.map(lineText) };
    const isTitle = (line: PieceLine): boolean =>
      area.top - line.bottom < TITLE_REACH * size &&
      (isCaption(line) || line.size > 1.1 * size || line.pieces.every(({ bold }) => bold));
    const title = above.filter(isTitle).map(lineText).join(" ") || undefined;
    const place = { direction, start: area.start, end: area.end, baseline, size };
    return {
      table: { rows, headerRows, spans, columns: layout.columns.map(({ text }) => text), place, linesAround, title },
      glyphs,
    };
  });
}

/** Fewer glyphs than this in one direction make no table. */
const LEAST_GLYPHS = 4;

/** The tables on a page, from top to bottom, whichever way they face. */
export function pageTables(glyphs: readonly Glyph[], shapes: readonly PageShape[]): FoundTable[] {
  const counts = new Map([0, 90, 180, 270].map((direction) => [direction, 0]));
  for (const { direction } of glyphs)
    if (counts.has(direction)) counts.set(direction, (counts.get(direction) as number) + 1);
  const found: FoundTable[] = [];
  let rest = glyphs;
  for (const [direction, count] of [...counts].sort(([, one], [, other]) => other - one)) {
    if (count < LEAST_GLYPHS) continue;
    const tables = tablesFacing(direction, rest, shapes);
    const used = new Set(counts.get(direction) === glyphs.length ? [] : tables.flatMap((table) => table.glyphs));
    if (used.size > 0) rest = rest.filter((glyph) => !used.has(glyph));
    found.push(...tables.sort(({ table: one }, { table: other }) => one.place.baseline - other.place.baseline));
  }
  return found;
}

// A printed spreadsheet leaves less than a space between two cells: a figure is flush right and the next text flush left.
import type { Glyph } from "../read/glyphs.js";

/** In ems. A narrower gap is kerning, and one of `cell` parts cells anyway. */
const GAP = { least: 0.1, cell: 0.9 } as const;
/** So many texts that start at one place, each just after a figure, are a column if a heading or typed spaces show it. */
const LEAST_ROWS = 2;

/** In ems, if the two are parted, though no space is typed between them, and are on one line and of one size. */
function untypedGap(last: Glyph | undefined, glyph: Glyph): number {
  if (!last || glyph.after === "space" || (glyph.after === "glyph" && last.object === glyph.object)) return Number.NaN;
  const isLevel = Math.abs(last.baseline - glyph.baseline) + Math.abs(last.size - glyph.size) < 0.05 * glyph.size;
  return isLevel ? (glyph.start - last.end) / glyph.size : Number.NaN;
}

/** The glyphs that start a cell, though the one before ends close by. */
export function tightCellStarts(glyphs: readonly Glyph[]): Set<Glyph> {
  const spaced = new Set(
    glyphs.flatMap(({ object, after }, at) => (after === "space" && glyphs[at - 1]?.object === object ? object : [])),
  );
  const placeOf = ({ start }: Glyph): number => Math.round(2 * start);
  const afterFigures = new Map<number, Glyph[]>();
  const clear = new Set<number>();
  const starts = new Set<Glyph>();
  for (const [at, glyph] of glyphs.entries()) {
    const last = glyphs[at - 1] as Glyph;
    const gap = untypedGap(last, glyph);
    if (gap >= GAP.cell) clear.add(placeOf(glyph));
    if (!(gap > GAP.least && gap < GAP.cell)) continue;
    if (/[\d%)\p{Sc}]/u.test(last.text) && /[\p{L}\d]/u.test(glyph.text)) {
      afterFigures.get(placeOf(glyph))?.push(glyph) ?? afterFigures.set(placeOf(glyph), [glyph]);
    }
    // Text that has its spaces typed would have one here too, if it went on.
    const isAfresh = last.object !== glyph.object && /\p{L}/u.test(last.text) && /\p{Lu}/u.test(glyph.text);
    if (isAfresh && spaced.has(last.object) && spaced.has(glyph.object)) starts.add(glyph);
  }
  for (const [place, column] of afterFigures) {
    const isShown = clear.has(place) || (spaced.size > 0 && column.length > LEAST_ROWS);
    if (column.length >= LEAST_ROWS && isShown) for (const glyph of column) starts.add(glyph);
  }
  return starts;
}

// Rules of one length above and below some rows show how far their table reaches, however loose or ragged it is.
import { around, overlap, type Stretch, widthOf } from "./area.js";
import { isCaption, lineText, type Piece, type PieceLine, pieceLinesOf } from "./pieces.js";
import { type Ruling, rulesBetween } from "./rules.js";

/** In ems: between two lines, or between a rule and the nearest line. */
const WIDEST_GAP = 4;
/** In ems. A band with no row in it is a section's heading if it is no taller. */
const HEADING_HEIGHT = 2.7;

/** Whether the lines between two rules could all be rows of one table. */
function areRows(
  lines: readonly PieceLine[],
  upper: Ruling,
  lower: Ruling,
  prose: ReadonlySet<Piece>,
  em: number,
): boolean {
  const isAcross = (line: PieceLine | undefined): boolean =>
    !!line?.pieces.some(
      (piece) =>
        piece.start < upper.start + 4 * em &&
        ((widthOf(piece) > 0.6 * widthOf(upper) && line.pieces.length === 1) || prose.has(piece)),
    );
  const isRagged = lines.some((line, at) => line.top - (lines[at - 1]?.bottom ?? upper.at) > WIDEST_GAP * em);
  if (isRagged || lower.at - (lines.at(-1)?.bottom ?? upper.at) > WIDEST_GAP * em) return false;
  if (lines.some((line) => isCaption(line) || line.start < upper.start - em || line.end > upper.end + em)) return false;
  if (lines.some((line, at) => isAcross(line) && (isAcross(lines[at + 1]) || (at > 0 && at === lines.length - 1))))
    return false;
  const isOtherType = (line: PieceLine | undefined): boolean =>
    !!line && Math.abs(line.size - em) > 0.08 * em && line.pieces.length === 1;
  if (!lines.some(({ pieces }) => pieces.length > 1))
    return (
      lower.at - upper.at < HEADING_HEIGHT * em &&
      lines.length < 3 &&
      !lines.some((line) => isOtherType(line) || /\.$/.test(lineText(line)))
    );
  // Between two tables stand the notes of one and the title of the next.
  return !(isOtherType(lines[0]) && isOtherType(lines.at(-1)) && lines.length > 2);
}

/** The lines in the ruled bands around a row, from top to bottom. None, unless there are at least two bands. */
export function bandsAround(
  seed: PieceLine,
  lines: readonly PieceLine[],
  level: readonly Ruling[],
  prose: ReadonlySet<Piece>,
): PieceLine[] {
  const em = seed.size;
  const holds = (rule: Stretch): boolean => rule.start < seed.start + em && rule.end > seed.end - em;
  const over = rulesBetween(level, -Infinity, seed.baseline - 0.5 * em).findLast(holds);
  if (!over) return [];
  const rules = level.filter(({ start, end }) => Math.abs(start - over.start) < em && Math.abs(end - over.end) < em);
  const own = lines.filter((line) => overlap(line, over) > 0);
  const bandAt = (at: number): PieceLine[] | undefined => {
    const [upper, lower] = [rules[at], rules[at + 1]];
    if (!upper || !lower) return undefined;
    const inside = own.filter(({ baseline }) => baseline - 0.3 * em > upper.at && baseline - 0.3 * em <= lower.at);
    return areRows(pieceLinesOf(inside.flatMap(({ pieces }) => pieces)), upper, lower, prose, em) ? inside : undefined;
  };
  const onward = (from: number, step: number): PieceLine[][] => {
    const bands: PieceLine[][] = [];
    for (
      let at = from, band = bandAt(at);
      band && (band.length > 0 || Math.abs((rules[at] as Ruling).at - (rules[at + 1] as Ruling).at) < em);
      at += step, band = bandAt(at)
    )
      bands.push(band);
    // A line alone at either end is a title or a note.
    while (
      bands.length > 0 &&
      pieceLinesOf((bands.at(-1) as PieceLine[]).flatMap(({ pieces }) => pieces)).every(
        ({ pieces }) => pieces.length < 2,
      )
    )
      bands.pop();
    return bands;
  };
  const [below, above] = [onward(rules.indexOf(over), 1), onward(rules.indexOf(over) - 1, -1)];
  const all = [...above.reverse(), ...below].flat();
  return below.length > 0 && above.length + below.length > 1 && widthOf(around(all)) > 0.5 * widthOf(over) ? all : [];
}

// PDFium turns right-to-left words round, but in a mixed line it also turns Latin words, signs and brackets. So such a
// line's order is worked out again from where its glyphs lie: ordering it for display a second time undoes the first.
import { stretchesOf } from "../../../../src/support/lists.js";
import { hasLeftward, inVisualOrder, levelsOf } from "../../fonts/direction.js";
import type { Glyph } from "./glyphs.js";
import { sameLine } from "./phrases.js";

/** Glyphs that share a place and keep their order, such as a letter and its marks. */
interface Spot {
  glyphs: Glyph[];
  start: number;
  end: number;
  size: number;
  text: string;
}

/** In ems: the least gap between words and between cells, and that which a typed space leaves beside a letter's tail. */
const GAP = { word: 0.15, cell: 0.75, typed: 0.02 } as const;
/** In ems: more than neighbouring letters overlap. */
const OVERDRAWN = 0.4;
/** Under half, because Hebrew and Arabic spell a word with fewer letters. */
const LEFTWARD_SHARE = 1 / 3;
/** Arabic's lam and alef are one shape, whose letters PDFium may have turned round. */
const TURNED_LAM_ALEF = /^[اأإآ]ل$/;
/** Each opening bracket, then its partner. */
const BRACKETS = "()[]{}";
const BESIDE_WORD = /^[ .,;:!?،؛]?$/;

function spotsIn(line: readonly Glyph[]): Spot[] {
  const shares = (last: Glyph, glyph: Glyph): boolean =>
    /\p{M}/u.test(glyph.text) || (last.start === glyph.start && last.end === glyph.end);
  const spots = stretchesOf(line, shares).map((glyphs) => {
    const { start, end, size, text } = glyphs[0] as Glyph;
    if (TURNED_LAM_ALEF.test(glyphs.map((glyph) => glyph.text).join(""))) glyphs.reverse();
    return { glyphs, start, end, size, text };
  });
  return spots.sort((one, other) => one.start + one.end - other.start - other.end);
}

function areParted(left: Spot, right: Spot): boolean {
  const [gap, first] = [(right.start - left.end) / Math.max(left.size, right.size), left.glyphs[0]];
  const follows =
    first?.index === (right.glyphs.at(-1)?.index ?? 0) + 1 && hasLeftward(left.text) && hasLeftward(right.text);
  return gap > GAP.word || (follows && first?.after === "space" && gap > GAP.typed);
}

/** By the letters at its ends or, if they differ, by the share of all. */
function isLeftward(spots: readonly Spot[]): boolean {
  const letters = spots.filter(({ text }) => /\p{L}/u.test(text)).map(({ text }) => hasLeftward(text));
  const isMost = letters.filter(Boolean).length >= LEFTWARD_SHARE * letters.length;
  return letters[0] === letters.at(-1) ? !!letters[0] : isMost;
}

/** Files differ on which bracket a mirrored one is, so its shape is told by the side that its words are on. */
function bracketShape(spots: readonly Spot[], at: number): number | undefined {
  const kind = BRACKETS.indexOf(spots[at]?.text ?? "");
  const [isFreeBefore, isFreeAfter] = [at - 1, at + 1].map((near) => BESIDE_WORD.test(spots[near]?.text ?? ""));
  return kind < 0 || isFreeBefore === isFreeAfter ? undefined : (kind & ~1) + Number(isFreeAfter);
}

/** The glyphs of some words that lie side by side, as they were typed. */
function typed(words: readonly Spot[]): Glyph[] {
  const spots = words.flatMap((spot, at) =>
    at > 0 && areParted(words[at - 1] as Spot, spot) ? [{ ...spot, text: " ", glyphs: [] }, spot] : spot,
  );
  const shapes = spots.map((_, at) => bracketShape(spots, at));
  const texts = spots.map(({ text }, at) => BRACKETS[shapes[at] ?? -1] ?? text);
  const levels = levelsOf(texts.join(""), isLeftward(spots));
  let end = 0;
  const levelled = spots.map(({ glyphs }, at) => {
    end += (texts[at] as string).length;
    const [level, shape] = [levels[end - 1] as number, shapes[at]];
    if (glyphs[0] && shape !== undefined) glyphs[0].text = BRACKETS[shape ^ (level % 2)] as string;
    return { glyphs, level };
  });
  return inVisualOrder(levelled).flatMap(({ glyphs }, at, all) =>
    glyphs.map((glyph, nth): Glyph => {
      if (at + nth === 0) return { ...glyph, after: glyph.after === "glyph" ? "gap" : glyph.after };
      return { ...glyph, after: nth === 0 && all[at - 1]?.glyphs.length === 0 ? "space" : "glyph", continues: true };
    }),
  );
}

function typedLine(line: Glyph[]): Glyph[] {
  if (!line.some(({ text }) => hasLeftward(text))) return line;
  const spots = spotsIn(line);
  // Words that are drawn over others would be shuffled with them.
  if (spots.some((spot, at) => (spots[at - 1]?.end ?? -Infinity) - spot.start > OVERDRAWN * spot.size)) return line;
  const cells = stretchesOf(
    spots,
    (left, right) => right.start - left.end < GAP.cell * Math.max(left.size, right.size),
  );
  return (isLeftward(spots) ? cells.reverse() : cells).flatMap(typed);
}

/** A page's glyphs, with each line that has right-to-left text in the order in which it was typed. */
export function inTypedOrder(glyphs: Glyph[]): Glyph[] {
  if (!hasLeftward(glyphs.map(({ text }) => text).join(""))) return glyphs;
  const ordered = stretchesOf(glyphs, sameLine).flatMap(typedLine);
  for (const [index, glyph] of ordered.entries()) glyph.index = index;
  return ordered;
}

import { boxArea, intersection } from "../read/geometry.js";
import type { Glyph } from "../read/glyphs.js";
import { apart } from "../read/phrases.js";
import type { Ink } from "./ink.js";

/** The side, in points, of the squares within which glyphs are compared. */
const SQUARE = 16;
/** Text is only this dense where it overlaps, and that will have been found. */
const MOST_IN_SQUARE = 64;
/** Of the smaller glyph's box. Kerning, accents and tight leading stay under it. */
const SHARED_AREA = 0.3;
/** One pair may be a symbol made of two glyphs. */
const LEAST_PAIRS = 2;
const LETTER = /[\p{Lu}\p{Ll}\p{Lo}\p{N}]/u;

function collide(one: Glyph, other: Glyph): boolean {
  if (one.object === other.object || one.box.right <= other.box.left || one.box.bottom >= other.box.top) return false;
  if (boxArea(intersection(one.box, other.box)) <= SHARED_AREA * Math.min(boxArea(one.box), boxArea(other.box)))
    return false;
  if (one.direction !== other.direction) return true;
  const narrower = Math.min(one.end - one.start, other.end - other.start);
  const offset = Math.hypot(one.start - other.start, one.baseline - other.baseline);
  // The same letter again, barely moved, is a shadow or a false bold.
  return -apart(one, other) > SHARED_AREA * narrower && !(one.text === other.text && offset < 0.15 * one.size);
}

/** Squares this many apart share a number, which only brings more glyphs to be compared. */
const SQUARES_ACROSS = 4096;

function squaresOf({ box }: Glyph): number[] {
  const squares: number[] = [];
  for (let x = Math.floor(box.left / SQUARE); x * SQUARE <= box.right; x++) {
    for (let y = Math.floor(box.bottom / SQUARE); y * SQUARE <= box.top; y++) squares.push(y * SQUARES_ACROSS + x);
  }
  return squares;
}

/** The first two glyphs that a reader sees on top of each other, if that happens more than once. */
export function firstOverlap(glyphs: readonly Glyph[], ink: Ink): [Glyph, Glyph] | undefined {
  const squares = new Map<number, Glyph[]>();
  const pairs: Array<[Glyph, Glyph]> = [];
  const legible = (glyph: Glyph): boolean => ink.shows(glyph) && !ink.isWatermark(glyph);
  for (const upper of glyphs) {
    if (!LETTER.test(upper.text) || boxArea(upper.box) > (SQUARE * SQUARE) ** 2) continue;
    const near = new Set<Glyph>();
    for (const key of squaresOf(upper)) {
      const square = squares.get(key) ?? [];
      for (const glyph of square) if (collide(glyph, upper)) near.add(glyph);
      if (square.length < MOST_IN_SQUARE) square.push(upper);
      squares.set(key, square);
    }
    for (const lower of near) {
      if (!legible(lower) || !legible(upper)) continue;
      if (pairs.push([lower, upper]) === LEAST_PAIRS) return pairs[0];
    }
  }
  return undefined;
}

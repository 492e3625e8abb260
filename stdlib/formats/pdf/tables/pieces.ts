import { stretchesOf } from "../../../../src/support/lists.js";
import { CJK, RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import { union } from "../read/geometry.js";
import type { Glyph } from "../read/glyphs.js";
import { apart, phrasesOf, sameLine } from "../read/phrases.js";
import { around, middleOf, readingExtentOf, type TableExtent } from "./area.js";
import { tightCellStarts } from "./cell-starts.js";
import { passes, type Ruling, rulesBetween } from "./rules.js";

/** One line of one cell, or of a paragraph. Its `parts` are what it would split into, were a column to end within it. */
export interface Piece extends TableExtent {
  baseline: number;
  size: number;
  text: string;
  bold: boolean;
  /** Whether a row of dots leads on from it, which shows that its cell ends there. */
  isLed?: boolean;
  glyphs: Glyph[];
  parts: Piece[];
}

/** Pieces that are level with one another, from left to right. */
export interface PieceLine extends TableExtent {
  baseline: number;
  size: number;
  pieces: Piece[];
}

/** In ems. A `space` between words is narrower. A gap of `cell` parts any two words, unless the line is justified. */
const GAP = { space: 0.42, drawing: 0.62, cell: 0.9, justified: 2.5, bullet: 3 } as const;
/** Shares of the type's size above and below the baseline. */
const [ASCENT, DESCENT] = [0.72, 0.18];
const BULLET = /^[•●▪■◦○‣⁃➢►▶◆·\p{Co}]$/u;
const MISSING = /^(?:[^\p{L}\p{N}]{1,3}|\(?(?:n\.?\/?[ads]\.?|x|[BDSWZ])\)?)$/iu;

/** An amount, with at most a short unit or a footnote's mark. */
export function isAmount({ text }: { text: string }): boolean {
  return /^(?:[^\p{L}\d]|\p{Lu}{1,3}(?=\p{Sc}))*\d[^\p{L}]*(?:\p{L}{1,2}[^\p{L}]*)?$/u.test(text);
}

export function isYearHeading({ text }: { text: string }): boolean {
  return /^(?:19|20)\d\d(?:\s?[-–/]\s?\d{2,4})?(?:\^.+|\*+)?$/.test(text);
}

/** An amount, or what stands for a missing one. */
export function isValue(piece: { text: string }): boolean {
  return isAmount(piece) || MISSING.test(piece.text);
}

export function wordCount({ text }: { text: string }): number {
  return CJK.test(text) ? text.length / 3 : (text.match(/\p{L}{2,}/gu)?.length ?? 0);
}

function pieceOf(glyphs: Glyph[], parts: Piece[] = []): Piece {
  let [{ start, end, baseline, size }, bold] = [glyphs[0] as Glyph, 0];
  for (const glyph of glyphs) {
    [start, end] = [Math.min(start, glyph.start), Math.max(end, glyph.end)];
    if (glyph.size > size) [size, baseline] = [glyph.size, glyph.baseline];
    if (glyph.bold) bold++;
  }
  const text = phrasesOf(glyphs)
    .map((phrase) => phrase.text)
    .join(" ");
  const [top, bottom] = [baseline - ASCENT * size, baseline + DESCENT * size];
  return { start, end, top, bottom, baseline, size, text, bold: 2 * bold > glyphs.length, glyphs, parts };
}

export function merged(pieces: readonly Piece[]): Piece {
  if (pieces.length === 1) return pieces[0] as Piece;
  const parts = pieces.flatMap((piece) => (piece.parts.length > 0 ? piece.parts : [piece]));
  const ordered = pieces.some(({ text }) => RIGHT_TO_LEFT.test(text)) ? parts.toReversed() : parts;
  return pieceOf(
    ordered.flatMap(({ glyphs }) => glyphs),
    parts,
  );
}

function isRuledOff(upright: readonly Ruling[], from: number, to: number, height: number): boolean {
  return upright.length > 0 && rulesBetween(upright, from - 1, to + 1).some((rule) => passes(rule, height));
}

function continuesRun(last: Glyph, glyph: Glyph, upright: readonly Ruling[]): boolean {
  const em = Math.max(last.size, glyph.size);
  const isRuled = (): boolean =>
    isRuledOff(upright, Math.min(last.end, glyph.end), Math.max(last.start, glyph.start), glyph.baseline - 0.3 * em);
  if (glyph.continues && glyph.index === last.index + 1) return glyph.after === "glyph" || !isRuled();
  const gap = apart(last, glyph) / em;
  if (!sameLine(last, glyph) || (glyph.end < last.start && !RIGHT_TO_LEFT.test(glyph.text + last.text) && gap > 0.3)) {
    return false;
  }
  if (gap < 0.1 && last.object === glyph.object) return true;
  const areDigits = /\d/.test(last.text) && /[\d$(−-]/.test(glyph.text);
  // A typewriter's space is as wide as its letters.
  const widths = [last, glyph].map(({ start, end }) => (end - start) / em);
  const isTyped =
    gap < GAP.cell && !/[\d$]/.test(glyph.text) && !areDigits && widths.every((width) => Math.abs(width - gap) < 0.03);
  if (gap > GAP.space && !isTyped) return false;
  const mayPart =
    last.object !== glyph.object || RIGHT_TO_LEFT.test(glyph.text)
      ? gap > 0.1 || glyph.after !== "glyph"
      : areDigits || gap > 0.33;
  return !(mayPart && isRuled());
}

/** Glyphs that were painted one after another with no more than a space between. Each of `starts` begins a run. */
function runsIn(glyphs: readonly Glyph[], upright: readonly Ruling[], starts: ReadonlySet<Glyph>): Piece[] {
  const runs = stretchesOf(glyphs, (last, glyph) => !starts.has(glyph) && continuesRun(last, glyph, upright));
  return runs.map((run) => pieceOf(run));
}

/** Text at a right angle to a table, as in a narrow heading, placed by its box. */
export function turnedPieces(glyphs: readonly Glyph[], direction: number): Piece[] {
  return phrasesOf(glyphs).map(({ text, size, glyphs: own }) => {
    const area = readingExtentOf(union(own.map(({ box }) => box)), direction);
    return { ...area, baseline: middleOf(area) + 0.3 * size, size, text, bold: false, glyphs: own, parts: [] };
  });
}

export function lineOf(pieces: Piece[]): PieceLine {
  const { baseline, size } = pieces.reduce((most, piece) => (piece.glyphs.length > most.glyphs.length ? piece : most));
  return { ...around(pieces), baseline, size, pieces: pieces.sort((one, other) => one.start - other.start) };
}

export function lineText({ pieces }: PieceLine): string {
  return pieces.map(({ text }) => text).join(" ");
}

/** From top to bottom. */
export function pieceLinesOf(pieces: readonly Piece[]): PieceLine[] {
  const lines: Piece[][] = [];
  let anchor: Piece | undefined;
  for (const piece of pieces.toSorted((one, other) => one.baseline - other.baseline)) {
    // A raised mark belongs to the line of the larger type below it.
    const reach =
      anchor && anchor.size < 0.8 * piece.size ? 0.5 * piece.size : 0.35 * Math.min(piece.size, anchor?.size ?? 0);
    const isLevel = !!anchor && piece.baseline - anchor.baseline < reach;
    if (isLevel) lines.at(-1)?.push(piece);
    else lines.push([piece]);
    if (!isLevel || piece.size > 1.2 * (anchor as Piece).size) anchor = piece;
  }
  return lines.map(lineOf);
}

function continuesPiece(runs: readonly Piece[], at: number): boolean {
  const [last, run] = [runs[at - 1], runs[at]] as [Piece, Piece];
  const gapAt = (index: number): number => (runs[index]?.start ?? Number.NaN) - (runs[index - 1]?.end ?? Number.NaN);
  const gap = gapAt(at) / Math.max(last.size, run.size);
  if (gap < -0.5) return false;
  if (/^(?:\*+|!)$/.test(run.text) && isAmount(last) && gap < GAP.cell) return true;
  if (gap < 0.3 || (/^[%)]$/.test(run.text) && gap < GAP.bullet)) return true;
  if (/^(?:\p{Sc}|\(|[<>≤≥±])$/u.test(last.text))
    return isValue(run) && !/^\p{Sc}/u.test(run.text) && (gap < GAP.bullet || /\p{Sc}/u.test(last.text));
  if (BULLET.test(last.text) && wordCount(run) > 0) return gap < GAP.bullet;
  if (/^\p{Sc}$/u.test(run.text) && isValue(runs[at + 1] ?? { text: "" })) return false;
  if (isValue(last) && isValue(run)) return gap < GAP.space;
  const first = run.glyphs[0] as Glyph;
  const isRedrawn = first.after !== "space" && first.object !== last.glyphs.at(-1)?.object;
  if (gap < (isRedrawn || isValue(run) ? GAP.drawing : GAP.cell)) return true;
  const isEven = [at - 1, at + 1].some((other) => Math.abs(gapAt(other) - gapAt(at)) < 0.04 * gapAt(at));
  return (
    isEven &&
    gap < GAP.justified &&
    [last, run].some(({ text }) => /^\p{Ll}/u.test(text)) &&
    !/ /.test(last.text + run.text)
  );
}

/** Joins the glyphs on a line that a reader takes for one stretch of text. */
export function piecesOf(glyphs: readonly Glyph[], upright: readonly Ruling[]): Piece[] {
  const starts = tightCellStarts(glyphs);
  return pieceLinesOf(runsIn(glyphs, upright, starts)).flatMap(({ pieces: line }) => {
    const groups: Piece[][] = [];
    for (const [at, run] of line.entries()) {
      const last = line[at - 1];
      const goesOn = last && !starts.has(run.glyphs[0] as Glyph) && continuesPiece(line, at);
      if (goesOn && !isRuledOff(upright, last.end, run.start, middleOf(run))) {
        groups.at(-1)?.push(run);
      } else groups.push([run]);
    }
    return groups.map(merged);
  });
}

const CAPTION =
  /^(?:(?:appendix )?(?:tab(?:le|leau|elle|la|ella|el|ela)?|fig(?:ure|ura)?|exhibit|chart|graph|schedule|abbildung|cuadro)\b\.? ?[A-Z]{0,3}[-–.]?\s?(?:\d|[IVX]+\b)|(?:sources?|notes?|quelle|fuente|fonte)\s?[:.])/i;

/** Whether a line is a table's title, or a note under it. */
export function isCaption(line: PieceLine): boolean {
  return CAPTION.test(lineText(line)) && (line.pieces.length === 1 || wordCount(line.pieces.at(-1) as Piece) > 0);
}

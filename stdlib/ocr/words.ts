import type { Line } from "tesseract.js";
import type { Phrase } from "../formats/pdf/read/phrases.js";

/** A recognised word, placed in pixels. */
export interface ScannedWord extends Phrase {
  confidence: number;
}

/** At most this share of a line's height is below its baseline. */
const DESCENT = 0.25;

/** Leaves out what remains of a table's rules. */
export function wordsOf({
  words,
  bbox: { y0: top, y1: bottom },
  baseline: fitted,
  rowAttributes,
}: Line): ScannedWord[] {
  // Tesseract's own measures go astray for a cell of one character, so they are held to its box.
  const baseline = Math.min(bottom, Math.max((fitted.y0 + fitted.y1) / 2, bottom - DESCENT * (bottom - top)));
  const place = { direction: 0, baseline, size: Math.max(rowAttributes.rowHeight, bottom - top), glyphs: [] };
  return words
    .filter(({ text }) => /[^\s|]/.test(text))
    .map(({ text, confidence, bbox }) => ({ ...place, start: bbox.x0, end: bbox.x1, text, confidence }));
}

/** From top to bottom, a level line at a time. */
export function levelled(words: readonly ScannedWord[]): ScannedWord[][] {
  const lines: ScannedWord[][] = [];
  for (const word of words.toSorted((one, other) => one.baseline - other.baseline)) {
    const first = lines.at(-1)?.[0];
    if (first && word.baseline - first.baseline < Math.min(first.size, word.size) / 2) lines.at(-1)?.push(word);
    else lines.push([word]);
  }
  return lines.map((line) => line.sort((one, other) => one.start - other.start));
}

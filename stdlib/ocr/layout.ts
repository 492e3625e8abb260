import type { Phrase } from "../formats/pdf/read/phrases.js";
import { rowsOf, textOfRows } from "../formats/pdf/read/rows.js";
import { blocksOf } from "./columns.js";
import { levelled, type ScannedWord } from "./words.js";

/** In ems: a wider gap between words parts a table's cells. */
const CELL_GAP = 1.2;

function joined(words: readonly ScannedWord[]): Phrase[] {
  const phrases: Phrase[] = [];
  const { baseline } = words[0] as ScannedWord;
  for (const word of words) {
    const last = phrases.at(-1);
    if (last && word.start - last.end < CELL_GAP * Math.min(last.size, word.size)) {
      Object.assign(last, { end: word.end, text: `${last.text} ${word.text}` });
    } else phrases.push({ ...word, baseline });
  }
  return phrases;
}

/** Lays recognised words out as a PDF's own text is: columns in turn, and tabs between a table's cells. */
export function textOfWords(words: readonly ScannedWord[]): string {
  return blocksOf(levelled(words).map(joined))
    .map((block) => textOfRows(rowsOf(block)))
    .join("\n\n");
}

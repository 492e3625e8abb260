// Tesseract takes a character that stands alone, such as a quantity in a table, for a speck.
import { type Grey, imageOf, withMargin } from "./grey.js";
import { type Languages, recogniseLines } from "./tesseract.js";
import { levelled, type ScannedWord, wordsOf } from "./words.js";

const INK = 150;
/** A dense table has fewer. More are noise, and each takes a call. */
const MAX_STRAYS = 400;
const LEAST_CONFIDENCE = 40;
/** In ems from the baseline: all that a line takes up, and a height that every letter and digit reaches. */
const BAND = { above: 1, below: 0.3, middle: 0.35 };
/** In ems: less than a word space. */
const LETTER_GAP = 0.4;

/** The page with every word that was read painted out. */
function remainderOf({ width, height, data }: Grey, words: readonly ScannedWord[]): Grey {
  const rest = new Uint8Array(data);
  for (const word of words) {
    const [top, bottom] = bandOf(word, height);
    for (let y = top; y <= bottom; y++) rest.fill(255, y * width + word.start - 2, y * width + word.end + 2);
  }
  return { width, height, data: rest };
}

function bandOf({ baseline, size }: ScannedWord, height: number): [top: number, bottom: number] {
  return [
    Math.max(0, Math.round(baseline - BAND.above * size)),
    Math.min(height - 1, Math.round(baseline + BAND.below * size)),
  ];
}

/** The marks on a word's line that are as tall as a letter and no taller, as words still to be read. */
function marksBeside(word: ScannedWord, { width, height, data }: Grey): ScannedWord[] {
  const [top, bottom] = bandOf(word, height);
  const marks: Array<{ start: number; end: number; top: number; bottom: number }> = [];
  for (let x = 0; x < width; x++) {
    for (let y = top; y <= bottom; y++) {
      if ((data[y * width + x] as number) >= INK) continue;
      const last = marks.at(-1);
      if (!last || x - last.end > LETTER_GAP * word.size) marks.push({ start: x, end: x + 1, top: y, bottom: y });
      else [last.end, last.top, last.bottom] = [x + 1, Math.min(last.top, y), Math.max(last.bottom, y)];
    }
  }
  return marks
    .filter((mark) => mark.top > top && mark.bottom < bottom && mark.bottom - mark.top > BAND.middle * word.size)
    .map(({ start, end }) => ({ ...word, start, end }));
}

/** Reads, one at a time, the marks that were passed over on lines where something else was read. */
export async function strayWords(
  page: Grey,
  words: readonly ScannedWord[],
  languages: Languages,
): Promise<ScannedWord[]> {
  const rest = remainderOf(page, words);
  const longest = (line: ScannedWord[]): ScannedWord =>
    line.reduce((best, word) => (word.text.length > best.text.length ? word : best));
  const marks = levelled(words).flatMap((line) => marksBeside(longest(line), rest));
  const strays: ScannedWord[] = [];
  for (const mark of marks.slice(0, MAX_STRAYS)) {
    // Two lines that are nearly level both hold it.
    const isTwin = ({ start, baseline }: ScannedWord): boolean =>
      start === mark.start && mark.baseline - baseline < mark.size;
    if (strays.some(isTwin)) continue;
    const [top, bottom] = bandOf(mark, page.height);
    const area = { left: mark.start, top, width: mark.end - mark.start, height: bottom - top };
    const read = (
      await recogniseLines(await withMargin((await imageOf(rest)).extract(area)), languages, "line")
    ).flatMap(wordsOf);
    const text = read.map((word) => word.text).join(" ");
    const confidence = Math.min(...read.map((word) => word.confidence));
    if (/[\p{L}\p{N}\p{Sc}]/u.test(text) && confidence >= LEAST_CONFIDENCE) strays.push({ ...mark, text, confidence });
  }
  return strays;
}

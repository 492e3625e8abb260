import { sumBy } from "../../src/support/lists.js";
import type { Page } from "./api.js";
import { type Grey, imageOf, turnedClockwise, withMargin } from "./grey.js";
import { textOfWords } from "./layout.js";
import { evenlyLit } from "./lighting.js";
import { withoutRules } from "./rules.js";
import { slantOf } from "./slant.js";
import { strayWords } from "./strays.js";
import { type Languages, recogniseLines } from "./tesseract.js";
import { type ScannedWord, wordsOf } from "./words.js";

/** One way up of a page: what Tesseract was shown, and what it read. */
interface Reading {
  shown: Grey;
  words: ScannedWord[];
}

/** Print that is the right way up scores above this, and print that isn't far below. */
const UPRIGHT_CONFIDENCE = 65;
export const SURE_CONFIDENCE = 80;
const MAX_DOUBTFUL = 20;

/** The mean confidence, by weight. */
export function meanConfidence<Item extends { confidence: number }>(
  items: readonly Item[],
  weigh: (item: Item) => number,
): number {
  const total = sumBy(items, weigh);
  return total && Math.round(sumBy(items, (item) => item.confidence * weigh(item)) / total);
}

function confidenceOf(words: readonly ScannedWord[]): number {
  return meanConfidence(words, ({ text }) => text.length);
}

/** How much was surely read. A single mark can look like a letter any way up. */
function sureCharacters({ words }: Reading): number {
  const sure = words.filter(({ text, confidence }) => text.length > 1 && confidence >= SURE_CONFIDENCE);
  return sumBy(sure, ({ text }) => text.length);
}

async function read(page: Grey, languages: Languages): Promise<Reading> {
  const shown = await withMargin(await imageOf(withoutRules(await turnedClockwise(page, -slantOf(page)))));
  return { shown, words: (await recogniseLines(shown, languages, "scattered")).flatMap(wordsOf) };
}

async function readUpright(page: Grey, languages: Languages): Promise<Reading> {
  let best = await read(page, languages);
  for (const degrees of [90, 270, 180]) {
    if (best.words.length === 0 || (confidenceOf(best.words) >= UPRIGHT_CONFIDENCE && sureCharacters(best) > 0)) break;
    const other = await read(await turnedClockwise(page, degrees), languages);
    if (sureCharacters(other) > sureCharacters(best)) best = other;
  }
  return best;
}

/** Recognises a page, whichever way up it was scanned. */
export async function readPage(scan: Grey, languages: Languages): Promise<Omit<Page, "page">> {
  const { shown, words } = await readUpright(await evenlyLit(scan), languages);
  words.push(...(await strayWords(shown, words, languages)));
  const doubtful = words
    .filter(({ confidence }) => confidence < SURE_CONFIDENCE)
    .sort((one, other) => one.confidence - other.confidence)
    .slice(0, MAX_DOUBTFUL)
    .map(({ text }) => text);
  return {
    text: textOfWords(words),
    confidence: confidenceOf(words),
    words: words.length,
    ...(doubtful.length > 0 && { doubtful }),
  };
}

import { pace } from "../../support/pace.js";

/** Scripts that don't put spaces between words. They are indexed by characters and pairs of characters. */
const UNSPACED =
  "\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}\\p{sc=Tibt}";
/** Accents of Latin, Greek and Cyrillic, and the vowel marks of Hebrew and Arabic, which people leave out. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u0652]/g;
const NOT_ASCII = /[\u0080-\uffff]/;
/** Longer runs are hashes and encoded data, which are found by their start. */
const MAX_TERM_LENGTH = 64;
/** Tokenising this much takes a few milliseconds. */
const PIECE = 32 * 1024;

let wordPattern: RegExp | undefined;

/** A text's terms in little memory: `\nterm count` for each. */
export interface Terms {
  /** How many terms the text has, repeats included. */
  length: number;
  counts: string;
}

export const NO_TERMS: Terms = { length: 0, counts: "" };

export async function termsOf(text: string): Promise<Terms> {
  if (text === "") return NO_TERMS;
  const counts = new Map<string, number>();
  let length = 0;
  for (let at = 0; at < text.length; ) {
    const end = pieceEnd(text, at);
    for (const term of tokenise(text.slice(at, end), true)) {
      counts.set(term, (counts.get(term) ?? 0) + 1);
      length++;
    }
    at = end;
    await pace();
  }
  const pieces: string[] = [];
  let lines: string[] = [];
  for (const [term, count] of counts) {
    if (lines.push(`\n${term} ${count}`) < PIECE / 8) continue;
    pieces.push(lines.join(""));
    lines = [];
    await pace();
  }
  return { length, counts: [...pieces, lines.join("")].join("") };
}

export function countOf({ counts }: Terms, term: string): number {
  const at = counts.indexOf(`\n${term} `);
  if (at === -1) return 0;
  const start = at + term.length + 2;
  return Number.parseInt(counts.slice(start, start + 12), 10);
}

/** In an unspaced script a query asks for its pairs, since single characters would match nearly anything. */
export function queryTerms(query: string): string[] {
  return [...new Set(tokenise(query, false))];
}

function tokenise(text: string, withSingles: boolean): string[] {
  if (!NOT_ASCII.test(text)) return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).map(shortened);
  // Built at first use, because compiling these classes takes milliseconds.
  wordPattern ??= new RegExp(
    `((?:(?=[${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`,
    "gu",
  );
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(OPTIONAL_MARKS, "")
    .replaceAll("ß", "ss")
    .normalize("NFC");
  const terms: string[] = [];
  for (const [word, unspaced] of folded.matchAll(wordPattern)) {
    if (!unspaced) {
      terms.push(shortened(word));
      continue;
    }
    const characters = [...unspaced];
    for (const [index, character] of characters.entries()) {
      if (withSingles || characters.length === 1) terms.push(character);
      if (index > 0) terms.push(characters[index - 1] + character);
    }
  }
  return terms;
}

function shortened(word: string): string {
  return word.length > MAX_TERM_LENGTH ? word.slice(0, MAX_TERM_LENGTH) : word;
}

/** Ends a piece between words, where there is a gap nearby. */
function pieceEnd(text: string, start: number): number {
  const end = start + PIECE;
  return end + Math.max(0, text.slice(end, end + 1024).search(/[\s,。、]|$/));
}

import * as z from "zod/mini";
import { escapeRegExp } from "../../../../src/support/patterns.js";
import { CJK } from "../../fonts/scripts.js";
import { type Box, readingMatrix, transformed, union } from "./geometry.js";
import type { Glyph } from "./glyphs.js";
import { apart, type Phrase, phrasesOf, sameLine } from "./phrases.js";

/** Letters spaced out, or parted by a line's end, are taken for a word only if it has this many. */
const LEAST_SPACED = 4;
/** What may stand for a space: also what does in an address or a file's name. */
const BETWEEN_WORDS = "(?:[\\s-]*|[_.+]|%20)";
const [WORD_START, WORD_END] = ["(?<![\\p{L}\\p{N}])", "(?![\\p{L}\\p{N}])"];
/** In ems: the furthest that the next line of a cell or a paragraph is. */
const NEXT_LINE = 2.5;
/** So many lines at a page's foot and head may be its footer and header, or the text that runs over. */
const EDGE_LINES = 4;
/** In ems, above and below the baseline. */
const [ASCENT, DESCENT] = [0.78, 0.2];

/** Without what a reader would not count as a difference: case, accents, ligatures, and the style of quotes and dashes. */
function folded(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[\u200b-\u200f\u2060\ufeff]/g, "")
    .replace(/[‘’ʼ`]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[\u00ad\u2010-\u2015\u2212]/g, "-")
    .replace(/ß/g, "ss")
    .replace(/ς/g, "σ");
}

/** More than a paragraph. */
const LONGEST_WORDING = 2000;

export const wordingArgument = z
  .string()
  .check(
    z.refine(
      (text) => /[\p{L}\p{N}]/u.test(text) && text.length <= LONGEST_WORDING,
      `some words, of at most ${LONGEST_WORDING} characters`,
    ),
  );

/** Words to look for, however they are cased, spaced or broken over lines. */
export class Wording {
  readonly text: string;
  private readonly pattern: RegExp;

  constructor(text: string, wholeWords = false) {
    this.text = text;
    const parts = folded(text)
      .trim()
      .split(/(?<=[^\s-])[\s-]+(?=[^\s-])/);
    const words = parts.map((word) => Array.from(word, escapeRegExp));
    const isUnspaced = CJK.test(text);
    const exact = words
      .map((letters) => letters.join(isUnspaced ? "\\s*" : "(?:-\\s*\\n|\\u00ad)?"))
      .join(BETWEEN_WORDS);
    const spaced = WORD_START + words.flat().join("\\s*") + WORD_END;
    const forms = [
      wholeWords && !isUnspaced ? WORD_START + exact + WORD_END : exact,
      ...(words.flat().length >= LEAST_SPACED ? [spaced] : []),
    ];
    this.pattern = new RegExp(forms.join("|"), "gu");
  }

  /** Where it is in some pieces of text, as the first piece of each match and the one after its last. */
  rangesIn(pieces: readonly string[]): Array<[from: number, to: number]> {
    const parts = pieces.map((piece) => (piece.length === 1 && piece < "`" ? piece.toLowerCase() : folded(piece)));
    const matches = [...parts.join("").matchAll(this.pattern)];
    const owners = matches.length > 0 ? parts.flatMap((part, at) => Array<number>(part.length).fill(at)) : [];
    return matches.map(({ index, 0: match }) => [
      owners[index] as number,
      (owners[index + match.length - 1] as number) + 1,
    ]);
  }

  isIn(text: string): boolean {
    return folded(text).search(this.pattern) >= 0;
  }

  replacedIn(text: string, replacement: string): string {
    if (!this.isIn(text)) return text;
    const letters = Array.from(text);
    for (const [from, to] of this.rangesIn(letters)) letters.fill("", from, to)[from] = replacement;
    return letters.join("");
  }
}

/** The glyphs of each match in some lines, read one after another. */
function matchesAlong(lines: readonly Phrase[], wording: Wording): Glyph[][] {
  const [pieces, owners]: [string[], Array<Glyph | undefined>] = [[], []];
  for (const { glyphs } of lines) {
    for (const [at, glyph] of glyphs.entries()) {
      const isApart = at > 0 && !glyph.continues && apart(glyphs[at - 1] as Glyph, glyph) > 0.2 * glyph.size;
      const isSpaced = glyph.after === "space" || glyph.after === "gap" || isApart;
      // An accent that is drawn apart from its letter is folded away like any other.
      pieces.push(at === 0 ? "\n" : isSpaced ? " " : "", /^[´¨¯˘˙˚˜˝¸˛ˆˇ]$/.test(glyph.text) ? "" : glyph.text);
      owners.push(undefined, glyph);
    }
  }
  return wording.rangesIn(pieces).map(([from, to]) => owners.slice(from, to).filter((glyph) => glyph !== undefined));
}

/** From top to bottom, and along each line. */
function byPosition(phrases: readonly Phrase[]): Phrase[][] {
  const lines: Phrase[][] = [];
  for (const phrase of phrases.toSorted(
    (one, other) => one.direction - other.direction || one.baseline - other.baseline,
  )) {
    const first = lines.at(-1)?.[0];
    if (first && sameLine(first, phrase)) lines.at(-1)?.push(phrase);
    else lines.push([phrase]);
  }
  return lines.map((line) => line.sort((one, other) => one.start - other.start));
}

/** Lines that stand one under another, as in a cell or a column. */
function stacksIn(lines: readonly Phrase[][]): Phrase[][] {
  const stacks: Phrase[][] = [];
  let open: Phrase[][] = [];
  for (const line of lines) {
    const isNear = (stack: Phrase[]): boolean => {
      const [last, first] = [stack.at(-1), line[0]] as [Phrase, Phrase];
      return last.direction === first.direction && first.baseline - last.baseline < NEXT_LINE * last.size;
    };
    open = open.filter(isNear);
    for (const phrase of line) {
      const stack = open.findLast((each) => apart(each.at(-1) as Phrase, phrase) < 0);
      if (stack) stack.push(phrase);
      else stacks.push(open[open.push([phrase]) - 1] as Phrase[]);
    }
  }
  return stacks.filter((stack) => stack.length > 1);
}

/** A page's text in each order that it may be read in: as painted, across the page, and down its columns and cells. */
export class SearchablePage {
  private readonly orders: Phrase[][];
  private readonly head: Phrase[];
  private readonly foot: Phrase[];

  constructor(glyphs: readonly Glyph[]) {
    const phrases = phrasesOf(glyphs);
    const lines = byPosition(phrases);
    this.orders = [phrases, lines.flat(), ...stacksIn(lines)];
    [this.head, this.foot] = [lines.slice(0, EDGE_LINES).flat(), lines.slice(-EDGE_LINES).flat()];
  }

  /** The glyphs of each match. */
  matches(wording: Wording): Glyph[][] {
    const seen = new Set<Glyph>();
    return this.orders
      .flatMap((lines) => matchesAlong(lines, wording))
      .filter((match) => {
        const isFresh = match.some((glyph) => !seen.has(glyph));
        for (const glyph of match) seen.add(glyph);
        return isFresh;
      });
  }

  /** The two parts of each match that starts at the foot of this page and ends at the head of the next. */
  runningOver(next: SearchablePage, wording: Wording): Array<[Glyph[], Glyph[]]> {
    const start = (lines: Phrase[]): Phrase[] => lines.slice(0, 4 * EDGE_LINES);
    return start(this.foot.toReversed()).flatMap((last) =>
      start(next.head).flatMap((first) =>
        matchesAlong([last, first], wording).flatMap((match): Array<[Glyph[], Glyph[]]> => {
          const split = match.indexOf(first.glyphs[0] as Glyph);
          return split > 0 ? [[match.slice(0, split), match.slice(split)]] : [];
        }),
      ),
    );
  }
}

/** The part of a match that is on one line. */
export interface MatchedLine {
  /** In the page's own space. */
  box: Box;
  glyphs: Glyph[];
}

export function matchedLines(match: readonly Glyph[]): MatchedLine[] {
  return phrasesOf(match).map(({ direction, start, end, baseline, size, glyphs }) => {
    const line = { left: start, right: end, bottom: baseline - ASCENT * size, top: baseline + DESCENT * size };
    const ink = union(glyphs.map(({ box }) => box));
    // The matrix is its own inverse.
    const box = transformed(line, readingMatrix(direction));
    const isUpright = direction % 90 === 0 && !glyphs.some(({ text }) => CJK.test(text));
    return { box: isUpright ? union([box, ink]) : ink, glyphs };
  });
}

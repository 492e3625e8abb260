import { RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import { type MarkedPiece, markedText } from "../../text/marks.js";
import type { Glyph, GlyphPlacement } from "./glyphs.js";
import { NO_OBJECT } from "./objects.js";

/** Text with no wide gap in it: a line of a column, or of a table's cell. */
export interface Phrase extends GlyphPlacement {
  text: string;
  glyphs: Glyph[];
}

/** Gaps, in ems. Between two separate drawings with no space typed, a narrower one already parts cells. */
const GAP = { word: 0.15, drawing: 0.6, cell: 1.5 } as const;
/** Forms that fonts use for plain letters: ligatures, radicals and Arabic shapes. */
const PRESENTATION_FORMS = /[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]/g;

/** Type under this share of its neighbour's size is smaller. */
const SMALLER = 0.88;
/** In ems, from the baseline. */
const RISE = { smaller: 0.17, sameSize: 0.25, lowered: 0.08 } as const;
/** A footnote's mark before its text has at most this many characters. */
const LONGEST_MARK = 4;

/** Accents that stand alone, and the marks that combine with a letter. */
const ACCENTS: ReadonlyMap<string, string> = new Map([
  ...Array.from("´¨¯˘˙˚˜˝¸˛", (accent) => [accent, accent.normalize("NFKD").trim()] as const),
  ...Object.entries({ "`": "\u0300", ˆ: "\u0302", "^": "\u0302", "~": "\u0303", ˇ: "\u030c" }),
]);

export function sameLine(one: GlyphPlacement, other: GlyphPlacement): boolean {
  const tolerance = 0.5 * Math.max(one.size, other.size);
  return one.direction === other.direction && Math.abs(one.baseline - other.baseline) < tolerance;
}

/** The room between two stretches along their line, which is negative if they overlap. */
export function apart(one: GlyphPlacement, other: GlyphPlacement): number {
  return Math.max(one.start, other.start) - Math.min(one.end, other.end);
}

/** What comes between a phrase and the next glyph, or nothing if that starts another. */
function joint(phrase: Phrase, glyph: Glyph): string | undefined {
  const last = phrase.glyphs.at(-1) as Glyph;
  if (glyph.continues && glyph.index === last.index + 1) return glyph.after === "space" ? " " : "";
  const em = Math.max(last.size, glyph.size);
  const gap = apart(phrase, glyph) / em;
  const redrawn = last.object !== glyph.object;
  const backwards = redrawn && glyph.end < last.start - em && !RIGHT_TO_LEFT.test(phrase.text + glyph.text);
  if (!sameLine(last, glyph) || backwards) return undefined;
  if (gap > (redrawn && glyph.after !== "space" && last.object !== NO_OBJECT ? GAP.drawing : GAP.cell))
    return undefined;
  if (glyph.after === "space" || last.object === NO_OBJECT) return " ";
  const judged = glyph.index === last.index + 1 && glyph.after !== "line";
  return (judged ? glyph.after === "gap" : gap > GAP.word) ? " " : "";
}

/** The two as one, if they are a letter and its accent, which TeX draws apart. */
function accented(last: Glyph, glyph: Glyph): string | undefined {
  const accent = ACCENTS.has(last.text) ? last : glyph;
  const letter = accent === last ? glyph : last;
  const mark = ACCENTS.get(accent.text);
  if (!mark || apart(accent, letter) > -0.15 * letter.size || !/\p{L}/u.test(letter.text)) return undefined;
  return letter.text.replace("ı", "i") + mark;
}

/** Whether a glyph stands above the line of another, as an exponent or a footnote's mark does. */
function isRaised(glyph: Glyph, base: Glyph, touching: boolean): boolean {
  const rise = (base.baseline - glyph.baseline) / base.size;
  if (glyph.size < SMALLER * base.size) return rise > RISE.smaller;
  return touching && rise > RISE.sameSize && glyph.size <= base.size && /\d/.test(glyph.text);
}

/** Where each glyph stands beside the line of the others. A footnote's mark may come before its text. */
function heightsOf(glyphs: readonly Glyph[], joints: readonly string[]): Array<"raised" | "lowered" | undefined> {
  let base = glyphs[0] as Glyph;
  base = glyphs.slice(1, LONGEST_MARK + 1).find((glyph) => isRaised(base, glyph, false)) ?? base;
  return glyphs.map((glyph, at) => {
    if (isRaised(glyph, base, joints[at] === "")) return "raised";
    const isSmaller = glyph.size < SMALLER * base.size;
    if (isSmaller && glyph.baseline > base.baseline + RISE.lowered * base.size) return "lowered";
    base = glyph;
    return undefined;
  });
}

function spelled(glyphs: readonly Glyph[], joints: string[]): string {
  const letters = glyphs.map(({ text }) => text);
  const { baseline } = glyphs[0] as Glyph;
  let isPlain = true;
  for (const [at, glyph] of glyphs.entries()) {
    const letter = at > 0 && accented(glyphs[at - 1] as Glyph, glyph);
    if (letter) [letters[at - 1], letters[at], joints[at]] = [letter, "", ""];
    isPlain &&= !glyph.struck && Math.abs(glyph.baseline - baseline) < 0.05 * glyph.size;
  }
  const heights = isPlain ? [] : heightsOf(glyphs, joints);
  const pieces = heights.flatMap((height, at): MarkedPiece[] => {
    const struck = glyphs[at]?.struck;
    return [
      { text: joints[at] as string, struck: struck && glyphs[at - 1]?.struck },
      { text: letters[at] as string, struck, raised: height === "raised", lowered: height === "lowered" },
    ];
  });
  return (isPlain ? letters.reduce((text, letter, at) => text + joints[at] + letter, "") : markedText(pieces))
    .replace(PRESENTATION_FORMS, (form) => form.normalize("NFKC"))
    .normalize("NFC")
    .replace(/\u00ad/g, "-")
    .replace(/\p{Cc}/gu, "\ufffd")
    .toWellFormed();
}

export function phrasesOf(glyphs: readonly Glyph[]): Phrase[] {
  const phrases: Phrase[] = [];
  const joints: string[][] = [];
  for (const glyph of glyphs) {
    const { direction, start, end, baseline, size, text } = glyph;
    const phrase = phrases.at(-1);
    const between = phrase && joint(phrase, glyph);
    if (!phrase || between === undefined) {
      phrases.push({ direction, start, end, baseline, size, text, glyphs: [glyph] });
      joints.push([""]);
      continue;
    }
    joints.at(-1)?.push(between);
    phrase.text += text;
    phrase.glyphs.push(glyph);
    phrase.start = Math.min(phrase.start, start);
    phrase.end = Math.max(phrase.end, end);
    if (size > phrase.size) [phrase.size, phrase.baseline] = [size, baseline];
  }
  for (const [at, phrase] of phrases.entries()) phrase.text = spelled(phrase.glyphs, joints[at] as string[]);
  return phrases;
}

import { RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import type { Glyph, Placement } from "./glyphs.js";

/** Text with no wide gap in it: a line of a column, or of a table's cell. */
export interface Phrase extends Placement {
  text: string;
  glyphs: Glyph[];
}

/** Gaps, in ems. Between two separate drawings with no space typed, a narrower one already parts cells. */
const GAP = { word: 0.15, drawing: 0.6, cell: 1.5 } as const;
/** Forms that fonts use for plain letters: ligatures, radicals and Arabic shapes. */
const PRESENTATION_FORMS = /[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]/g;

/** Accents that stand alone, and the marks that combine with a letter. */
const ACCENTS: ReadonlyMap<string, string> = new Map([
  ...Array.from("´¨¯˘˙˚˜˝¸˛", (accent) => [accent, accent.normalize("NFKD").trim()] as const),
  ...Object.entries({ "`": "\u0300", ˆ: "\u0302", "^": "\u0302", "~": "\u0303", ˇ: "\u030c" }),
]);

export function sameLine(one: Placement, other: Placement): boolean {
  const tolerance = 0.5 * Math.max(one.size, other.size);
  return one.direction === other.direction && Math.abs(one.baseline - other.baseline) < tolerance;
}

/** The room between two stretches along their line, which is negative if they overlap. */
export function apart(one: Placement, other: Placement): number {
  return Math.max(one.start, other.start) - Math.min(one.end, other.end);
}

/** What comes between a phrase and the next glyph, or nothing if that starts another. */
function joint(phrase: Phrase, glyph: Glyph): string | undefined {
  const last = phrase.glyphs.at(-1) as Glyph;
  const em = Math.max(last.size, glyph.size);
  const gap = apart(phrase, glyph) / em;
  const redrawn = last.object !== glyph.object;
  const backwards = redrawn && glyph.end < last.start - em && !RIGHT_TO_LEFT.test(phrase.text + glyph.text);
  if (!sameLine(last, glyph) || backwards) return undefined;
  if (gap > (redrawn && glyph.after !== "space" ? GAP.drawing : GAP.cell)) return undefined;
  if (glyph.after === "space") return " ";
  // Or a footnote's mark would read as one more digit.
  const raised = glyph.size < 0.8 * last.size && glyph.baseline < last.baseline - 0.2 * em;
  if (raised && /\d\d/.test(last.text + glyph.text)) return "^";
  const judged = glyph.index === last.index + 1 && glyph.after !== "line";
  return (judged ? glyph.after === "gap" : gap > GAP.word) ? " " : "";
}

/** The phrase's text if the glyph and the one before are a letter and its accent, which TeX draws apart. */
function accented({ text, glyphs }: Phrase, glyph: Glyph): string | undefined {
  const last = glyphs.at(-1) as Glyph;
  const accent = ACCENTS.has(last.text) ? last : glyph;
  const letter = accent === last ? glyph : last;
  const mark = ACCENTS.get(accent.text);
  if (!mark || apart(accent, letter) > -0.15 * letter.size || !/\p{L}/u.test(letter.text)) return undefined;
  return text.slice(0, -last.text.length) + letter.text.replace("ı", "i") + mark;
}

export function phrasesOf(glyphs: readonly Glyph[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (const glyph of glyphs) {
    const { direction, start, end, baseline, size, text } = glyph;
    const phrase = phrases.at(-1);
    const between = phrase && joint(phrase, glyph);
    if (!phrase || between === undefined) {
      phrases.push({ direction, start, end, baseline, size, text, glyphs: [glyph] });
      continue;
    }
    phrase.text = accented(phrase, glyph) ?? phrase.text + between + text;
    phrase.glyphs.push(glyph);
    phrase.start = Math.min(phrase.start, start);
    phrase.end = Math.max(phrase.end, end);
    if (size > phrase.size) [phrase.size, phrase.baseline] = [size, baseline];
  }
  for (const phrase of phrases) {
    const plain = phrase.text.replace(PRESENTATION_FORMS, (form) => form.normalize("NFKC")).normalize("NFC");
    phrase.text = plain
      .replace(/\u00ad/g, "-")
      .replace(/\p{Cc}/gu, "\ufffd")
      .toWellFormed();
  }
  return phrases;
}

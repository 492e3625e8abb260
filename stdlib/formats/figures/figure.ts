import { DECIMAL_MARKS, type DecimalMark } from "../table/conventions.js";
import { parseNumber } from "../table/numbers.js";
import { evidenceOf, settledReading } from "../table/survey.js";

/** A number as a document shows it. */
export interface Shown {
  text: string;
  /** With its scale applied: `1.2M` is 1,200,000. A percentage is out of 100. */
  value: number;
  /** The place of its last digit, so it stands for anything within half of this. */
  step: number;
  /** A currency, a unit of measure, `%`, or "". */
  unit: string;
}

/** A number in its place. */
export interface Figure extends Shown {
  where: string;
  /** Its sentence, or its row's labels and its column's header, in lower case. */
  context: string;
  /** The words just before and after it, in lower case. A cell has its labels before it, and its header after. */
  before: string;
  after: string;
  /** The heading over it. */
  heading: string;
  /** A `column` is not printed: it is what a table's or chart's values add up to. */
  place: "prose" | "cell" | "column";
  /** For a column: how many rows it has, and whether they are in different currencies, so that nobody would add them. */
  parts?: { count: number; isByCurrency: boolean };
  /** For a figure that is tried as what it was before the script multiplied it. */
  scaled?: { from: Figure; by: number };
}

const SCALES: ReadonlyArray<readonly [RegExp, number]> = [
  [/^(k|thousands?|tsd)$/i, 1e3],
  [/^(m|mm|mn|mio|millions?|millionen)$/i, 1e6],
  [/^(b|bn|mrd|billions?)$/i, 1e9],
  [/^trillion$/i, 1e12],
];
const SCALE =
  "(?:[kKmMB]|bn|mn|MM|\\s(?:[kM]|bn|[Tt]housand|[Mm]illion(?:en)?|[Bb]illion|[Tt]rillion|Tsd|Mio|Mrd))(?!\\p{L})";
const SIGN = "(?:[A-Z]{0,2}\\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|INR)";
const DIGITS = "\\d{1,3}(?: \\d{3})+,\\d+|\\d+(?:[.,'’\\u00a0\\u202f]\\d+)*";
/** Digits that are joined to a word or to other digits are a code, a date or a time. */
const IN_PROSE = new RegExp(
  `(?<![\\p{L}\\d#_/^.,]|[\\p{L}\\d]-|\\d:)[-−]?(?:${SIGN}\\s?)?[-−]?(?:${DIGITS})(?:${SCALE})?(?:\\s?(?:%|per ?cent\\b|${SIGN}(?!\\s?\\d)))?(?![\\p{L}\\d_]|[-/:.,]\\d)`,
  "gu",
);
const SCALED = new RegExp(`(?<=\\d)${SCALE}`, "u");
const SCALE_NAMED =
  /(?:\bin |[(\p{Sc}]|\b(?:USD|EUR|GBP|ECU|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|INR) ?) ?(k|m|mn|bn|thousands?|millions?|billions?|['’]?000s?)\b/iu;
const HEDGE = /(?:about|around|roughly|approx\w*\.?|nearly|almost|some|circa|close to|just (?:over|under)|[~≈])\s*$/;
const SENTENCE_END = /(?<=[.!?;])\s+(?=\P{Ll})|\n/u;
/** Enough for the few words that say what a figure is. */
const REACH = 40;

function scaleOf(word: string): number {
  return word.includes("000") ? 1e3 : (SCALES.find(([pattern]) => pattern.test(word))?.[1] ?? 1);
}

export function isYear(text: string): boolean {
  return /^(19|20)\d\d$/.test(text);
}

/** The scale that a header gives its figures, as `Revenue ($000)` does. */
export function scaleNamed(header: string): number {
  return scaleOf(SCALE_NAMED.exec(header)?.[1] ?? "");
}

/** The decimal mark of a document, by the figures in it that allow only one. */
export function decimalMarkOf(texts: readonly string[]): DecimalMark {
  const numbers = texts.flatMap((text) => text.match(/\d[\d.,]*\d/g) ?? []).map(parseNumber);
  return settledReading(evidenceOf(numbers, DECIMAL_MARKS)) ?? "point";
}

/** The number that a whole cell or word spells. */
export function shownIn(cell: string, mark: DecimalMark): Shown | undefined {
  const text = cell.replace(/[*_`]|\^\w+$|\[\d+\]$/g, "").trim();
  const scale = scaleOf(SCALED.exec(text)?.[0].trim() ?? "");
  const bare = (scale === 1 ? text : text.replace(SCALED, "")).replace(/\s?per ?cent$/, "%").replace(/^'/, "");
  const number = parseNumber(bare);
  if (!number) return undefined;
  const used = number[mark] === undefined ? DECIMAL_MARKS.find((each) => each !== mark) : mark;
  const decimals = (used === "point" ? /\.(\d+)/ : /,(\d+)/).exec(bare)?.[1]?.length ?? 0;
  const value = Number(number[used ?? mark]) * scale * (number.unit === "%" ? 100 : 1);
  // Digits beyond the sixth place are the noise of binary fractions.
  return { text, value, step: scale * 10 ** -Math.min(decimals, 6), unit: number.unit };
}

/** A number that a workbook or a chart stores. It is taken to be good to the cent, or to four places if it is small. */
export function shownOf(stored: number, unit = ""): Shown {
  const value = Number((unit === "%" ? stored * 100 : stored).toPrecision(12));
  const decimals = Math.min(String(value).split(".")[1]?.length ?? 0, Math.abs(value) < 1 ? 4 : 2);
  const text =
    unit === "%" ? `${worded(value)}%` : unit === "" && isYear(String(value)) ? String(value) : worded(value);
  return { text, value, step: 10 ** -decimals, unit };
}

/** The place of its last digit that isn't a trailing zero: 100 for 48,200. */
export function roundStep({ value, step }: Shown): number {
  let round = step;
  const isMultiple = (size: number): boolean => Math.abs(value / size - Math.round(value / size)) < 1e-9;
  while (round * 10 <= Math.abs(value) && isMultiple(round * 10)) round *= 10;
  return round;
}

/** Whether a figure could be this number, rounded. Signs are left aside, since prose gives them in words. */
export function standsFor({ value, step }: Pick<Shown, "value" | "step">, number: number): boolean {
  return Math.abs(Math.abs(value) - Math.abs(number)) <= step * 0.5001;
}

/** A number for a message. */
export function worded(value: number): string {
  const [whole = "", cents] = value.toFixed(Math.abs(value) < 1 ? 4 : 2).split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (Number(cents) === 0 ? "" : `.${cents}`);
}

export function figuresInProse(text: string, mark: DecimalMark, where = "", heading = ""): Figure[] {
  return text.split(SENTENCE_END).flatMap((sentence) => {
    const context = sentence.toLowerCase();
    return Array.from(sentence.matchAll(IN_PROSE)).flatMap(({ 0: word, index }) => {
      const shown = shownIn(word, mark);
      if (!shown) return [];
      const before = context.slice(Math.max(0, index - REACH), index).replace(/[*_]/g, "");
      const after = context.slice(index + word.length, index + word.length + REACH).replace(/[*_]/g, "");
      const step = HEDGE.test(before) ? roundStep(shown) : shown.step;
      return { ...shown, step, where, context, before, after, heading, place: "prose" as const };
    });
  });
}

/** Whether lower-case text has these words, and not just as part of others. */
export function mentions(text: string, words: string): boolean {
  for (let at = words ? text.indexOf(words) : -1; at !== -1; at = text.indexOf(words, at + 1)) {
    if (!/[\p{L}\d]/u.test((text[at - 1] ?? "") + (text[at + words.length] ?? ""))) return true;
  }
  return false;
}

export function andMore(count: number): string {
  return count > 1 ? ` (and ${count - 1} more like it)` : "";
}

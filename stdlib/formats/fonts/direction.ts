// The order of mixed right-to-left and left-to-right text, by Unicode's bidirectional algorithm. Each character has a
// level: an even one runs from left to right, and an odd one from right to left.
import bidiModule, { type Bidi } from "bidi-js";

/** Hebrew to Arabic's extensions, their presentation forms, and the right-to-left scripts of the second plane. */
const LEFTWARD = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** A number with its sign, currency, separators and unit, or a date. A hyphen after a letter is not a sign. */
const AMOUNT =
  /(?:(?<![\p{L}\p{M}\p{N}])[-+−±])?\p{Sc}?(?:\d{1,3}(?:\p{Zs}\d{3})+(?!\d)|\d+)(?:[-.,:/]\d+)*[%‰\p{Sc}]?/u;
const TELEPHONE = /(?<!\d)(?:\+\d{1,3}|0\d{1,4})(?:[ -]\(?\d{1,4}\)?){1,4}[ -]\d{2,7}(?![\d%]|[.,]\d)/u;
const FIGURE_IN_TEXT = new RegExp(`${TELEPHONE.source}|${AMOUNT.source}`, "gu");
/** The share of a paragraph's words that outweighs the direction of its first. */
const OVERWHELMING = 2 / 3;

let bidi: Bidi | undefined;

export function hasLeftward(text: string): boolean {
  return LEFTWARD.test(text);
}

/**
 * Whether a paragraph runs from right to left: as its first word, unless most run the other way. If it starts or ends
 * in its document's `stated` direction, or half of it is so, it runs that way. One with no words has no direction.
 */
export function runsLeftward(text: string, stated?: boolean): boolean | undefined {
  if (!hasLeftward(text)) return /\p{L}/u.test(text) ? false : undefined;
  const words = (text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? []).map(hasLeftward);
  const [first] = words;
  const agreeing = words.filter((each) => each === stated).length;
  if (agreeing > 0 && (first === stated || words.at(-1) === stated || 2 * agreeing >= words.length)) return stated;
  return words.filter((each) => each !== first).length > OVERWHELMING * words.length ? !first : first;
}

/** The level of each UTF-16 unit. A figure stays whole, so that -12% and 2024-03-01 read as they were typed. */
export function levelsOf(text: string, isLeftward: boolean): Uint8Array {
  if (!isLeftward && !hasLeftward(text)) return new Uint8Array(text.length);
  // Its types describe an ES module, and Node loads its CommonJS build.
  bidi ??= (bidiModule as unknown as () => Bidi)();
  const standIn = text
    .replace(FIGURE_IN_TEXT, (figure) => "0".repeat(figure.length))
    // The library reads UTF-16 units, and would take each half of a pair for a Latin letter.
    .replace(/[\u{10000}-\u{10ffff}]/gu, (pair) => (hasLeftward(pair) ? "אא" : /\p{L}/u.test(pair) ? "aa" : "**"));
  return bidi.getEmbeddingLevels(standIn, isLeftward ? "rtl" : "ltr").levels;
}

/**
 * Text cut where its level changes, for another program to lay out. Marks of direction go around each figure that the
 * bare algorithm might take apart.
 */
export function directedStretches(text: string, levels: Uint8Array): Array<{ text: string; level: number }> {
  const starts = [...levels.keys()].filter((at) => levels[at] !== levels[at - 1]);
  return starts.map((start, at) => {
    const [stretch, level] = [text.slice(start, starts[at + 1]), levels[start] as number];
    const [figure = ""] = (level === 2 && stretch.match(FIGURE_IN_TEXT)) || [];
    const isFragile = stretch.startsWith(figure) && /[^\d.,:/]/.test(figure);
    return { text: isFragile ? `\u200e${stretch}\u200f` : stretch, level };
  });
}

/** One line with its direction spelled out, for a program that would take it to run from left to right. */
export function withDirection(text: string): string {
  if (!hasLeftward(text)) return text;
  const isLeftward = runsLeftward(text) ?? false;
  const marked = directedStretches(text, levelsOf(text, isLeftward)).map((stretch) => stretch.text);
  return isLeftward ? `\u202b${marked.join("")}\u202c` : marked.join("");
}

/** The stretches of one line, from left to right. */
export function inVisualOrder<Stretch extends { level: number }>(stretches: readonly Stretch[]): Stretch[] {
  const order = [...stretches];
  for (let level = order.reduce((most, each) => Math.max(most, each.level), 0); level > 0; level--) {
    for (let start = 0; start < order.length; start++) {
      let end = start;
      while ((order[end]?.level ?? 0) >= level) end++;
      for (const [at, each] of order.slice(start, end).reverse().entries()) order[start + at] = each;
      start = end;
    }
  }
  return order;
}

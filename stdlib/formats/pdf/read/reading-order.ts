// Nearly every PDF paints its text in reading order, so that order is kept, and changed only where it is plainly not.
import { stretchesOf } from "../../../../src/support/lists.js";
import { CJK } from "../../fonts/scripts.js";
import { apart, type Phrase, sameLine } from "./phrases.js";

/** Fewer lines than this say nothing about a layout. */
const LEAST_LINES = 3;
/** Lines of a paragraph are at most this many ems apart; a table's rows are more. */
const TIGHT_LEADING = 1.45;
/** A form with a greater share of lines than this in sentences may have columns of prose. */
const FORM_PROSE = 0.3;

export function shareWhere<Item>(items: readonly Item[], test: (item: Item, index: number) => boolean): number {
  return items.filter(test).length / items.length;
}

export function isWordy({ text }: Phrase): boolean {
  return (text.match(/\p{L}{2,}/gu)?.length ?? 0) >= 4 || (text.length >= 12 && CJK.test(text));
}

export function isFigure({ text }: Phrase): boolean {
  return /\d/.test(text) && !/\p{L}{4}/u.test(text);
}

/** Whether lines run on from one to the next as a paragraph's do. */
function isProse(lines: readonly Phrase[]): boolean {
  const widest = lines.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  if (lines.length < LEAST_LINES) return false;
  if (shareWhere(lines, (line) => isWordy(line) && line.end - line.start > 0.7 * widest) < 0.6) return false;
  const tight = (line: Phrase, at: number): boolean =>
    line.baseline - (lines[at - 1] ?? line).baseline <= TIGHT_LEADING * line.size;
  return shareWhere(lines, ({ text }) => /^\p{Ll}/u.test(text)) >= 0.4 || shareWhere(lines, tight) >= 0.8;
}

/** Columns of prose that were painted a line of each at a time, one after the other. */
function separateColumns(phrases: readonly Phrase[]): Phrase[] {
  const pieces: Phrase[][] = [];
  let done = 0;
  for (let at = 0; at + 1 < phrases.length; at++) {
    const [one, next] = [phrases[at], phrases[at + 1]] as [Phrase, Phrase];
    const level = one.direction === next.direction && Math.abs(one.baseline - next.baseline) < 1.2 * one.size;
    const gutter = next.start - 0.3 * next.size;
    if (!level || one.end >= gutter || !isWordy(one) || !isWordy(next)) continue;
    const belongs = (phrase?: Phrase, neighbour?: Phrase): boolean =>
      phrase?.direction === one.direction &&
      (phrase.end < gutter || phrase.start > gutter) &&
      Math.abs(phrase.baseline - (neighbour ?? phrase).baseline) < 4 * phrase.size;
    let [from, to] = [at, at + 2];
    while (from > done && belongs(phrases[from - 1], phrases[from])) from--;
    while (belongs(phrases[to], phrases[to - 1])) to++;
    const band = phrases.slice(from, to);
    const left = band.filter(({ end }) => end < gutter);
    const right = separateColumns(band.filter(({ end }) => end >= gutter));
    const crossings = band.filter(({ end }, index) => end < gutter && (band[index + 1]?.end ?? 0) >= gutter).length;
    const interleaved = crossings >= Math.max(LEAST_LINES, 0.6 * Math.min(left.length, right.length));
    pieces.push(phrases.slice(done, from), interleaved && isProse(left) && isProse(right) ? left.concat(right) : band);
    [done, at] = [to, to - 1];
  }
  return [...pieces, phrases.slice(done)].flat();
}

/** Tables of figures that were painted a column at a time, row by row. */
function joinTableColumns(phrases: readonly Phrase[]): Phrase[] {
  const stacks = stretchesOf(
    phrases,
    (last, phrase) =>
      last.direction === phrase.direction && phrase.baseline > last.baseline && apart(last, phrase) < phrase.size,
  );
  const beside = (left: Phrase[], right: Phrase[]): boolean => {
    if (Math.min(left.length, right.length) < LEAST_LINES || isProse(left) || isProse(right)) return false;
    const ends = new Map(left.map(({ baseline, end }) => [Math.round(baseline), end]));
    const paired = right.filter(({ baseline, start }) => (ends.get(Math.round(baseline)) ?? Infinity) < start).length;
    return paired >= Math.max(LEAST_LINES, 0.7 * Math.min(left.length, right.length));
  };
  return stretchesOf(stacks, beside).flatMap((group) =>
    group.length > 1 && group.slice(1).some((stack) => shareWhere(stack, isFigure) >= 0.6)
      ? group.flat().sort((one, other) => Math.round(one.baseline) - Math.round(other.baseline))
      : group.flat(),
  );
}

/** A form's values and typed-on notes are painted last. Each goes after the text to its left, or else above it. */
function placeNotes(phrases: readonly Phrase[], notes: readonly Phrase[]): Phrase[] {
  const cost = (phrase: Phrase, note: Phrase): number => {
    if (phrase.direction !== note.direction) return Infinity;
    if (sameLine(phrase, note)) return phrase.start < note.start ? apart(phrase, note) / 100 : Infinity;
    return phrase.baseline < note.baseline
      ? note.baseline - phrase.baseline + Math.max(0, apart(phrase, note))
      : Infinity;
  };
  const followers = new Map<Phrase | undefined, Phrase[]>();
  for (const note of notes) {
    const nearest = phrases.reduce(
      (best, each) => (best && cost(best, note) <= cost(each, note) ? best : each),
      phrases[0],
    );
    followers.set(nearest, [...(followers.get(nearest) ?? []), note]);
  }
  return phrases.flatMap((phrase) => [phrase, ...(followers.get(phrase) ?? [])]).concat(followers.get(undefined) ?? []);
}

/** A form's labels are painted in any order, so one with little prose is read from top to bottom. */
function byPlace(phrases: readonly Phrase[]): Phrase[] {
  const downward = phrases.toSorted((one, other) => one.direction - other.direction || one.baseline - other.baseline);
  return stretchesOf(downward, sameLine).flatMap((line) => line.sort((one, other) => one.start - other.start));
}

export function inReadingOrder(phrases: readonly Phrase[], notes: readonly Phrase[], isForm: boolean): Phrase[] {
  if (isForm && shareWhere(phrases, isWordy) < FORM_PROSE) return byPlace([...phrases, ...notes]);
  return placeNotes(joinTableColumns(separateColumns(phrases)), notes);
}

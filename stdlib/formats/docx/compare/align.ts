import { hunksBetween, wordTokens } from "../edit/hunks.js";

/** Pairs that are weighed against each other at once. A longer stretch of changes is taken in halves. */
const MAX_PAIRS = 40_000;

/** An old item and the new one that it became, or only one of them. */
export type AlignStep<Item> = [old: Item, now: Item] | [old: Item, now: undefined] | [old: undefined, now: Item];

export function wordSetOf(text: string): Set<string> {
  return new Set(wordTokens(text.toLowerCase()).filter((token) => /[\p{L}\p{N}]/u.test(token)));
}

/** From 0 to 1: the share of their words that two texts have in common. */
export function likeness(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  return shared && (2 * shared) / (one.size + other.size);
}

/** The pairing, in order, with the highest total score. */
function paired<Item>(
  old: readonly Item[],
  now: readonly Item[],
  score: (old: Item, now: Item) => number,
): AlignStep<Item>[] {
  if (old.length * now.length > MAX_PAIRS) {
    const [a, b] = [old.length >> 1, now.length >> 1];
    return [...paired(old.slice(0, a), now.slice(0, b), score), ...paired(old.slice(a), now.slice(b), score)];
  }
  const best = Array.from({ length: old.length + 1 }, () => new Float64Array(now.length + 1));
  const from = (a: number, b: number): number => best[a]?.[b] ?? 0;
  for (let a = old.length - 1; a >= 0; a--) {
    for (let b = now.length - 1; b >= 0; b--) {
      const own = score(old[a] as Item, now[b] as Item);
      (best[a] as Float64Array)[b] = Math.max(from(a + 1, b), from(a, b + 1), own && own + from(a + 1, b + 1));
    }
  }
  const steps: AlignStep<Item>[] = [];
  for (let [a, b] = [0, 0]; a < old.length || b < now.length; ) {
    if (a < old.length && from(a, b) === from(a + 1, b)) steps.push([old[a++] as Item, undefined]);
    else if (from(a, b) === from(a, b + 1)) steps.push([undefined, now[b++] as Item]);
    else steps.push([old[a++] as Item, now[b++] as Item]);
  }
  return steps;
}

/** Pairs the items that have the same key, and between those, the ones that score above 0. */
export function alignByKey<Item extends { key: string }>(
  old: readonly Item[],
  now: readonly Item[],
  score: (old: Item, now: Item) => number,
): AlignStep<Item>[] {
  const end = { oldStart: old.length, oldEnd: old.length, newStart: now.length, newEnd: now.length };
  const hunks = hunksBetween(
    old.map(({ key }) => key),
    now.map(({ key }) => key),
  );
  return [...hunks, end].flatMap(({ oldStart, oldEnd, newStart, newEnd }, at) => {
    const { oldEnd: a = 0, newEnd: b = 0 } = hunks[at - 1] ?? {};
    const same = old.slice(a, oldStart).map((item, index): AlignStep<Item> => [item, now[b + index] as Item]);
    return [...same, ...paired(old.slice(oldStart, oldEnd), now.slice(newStart, newEnd), score)];
  });
}

// Three-way merging by lines. Lines are compared as bytes, so any encoding with ASCII line ends comes through whole.
import { diffArrays } from "diff";
import { pace, paced, type Steps } from "../../support/pace.js";
import { LINE_FEED } from "../large-text.js";

const LINES_A_STEP = 1000;
/** Of the lines that both texts have, how many may be out of place. Beyond that a text counts as rewritten. */
const MAX_DISPLACED_LINES = 1000;

/** The base's lines from `start` up to `end` give way to `lines`. */
interface Hunk {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly number[];
}

/** Null if both sides changed the same lines. What both add at one place is all kept, theirs first. */
export async function mergeLines(base: Buffer, theirs: Buffer, ours: Buffer): Promise<Uint8Array | null> {
  const newline = [base, theirs, ours].some((text) => text.includes("\r\n")) ? "\r\n" : "\n";
  const ids = new Map<string, number>();
  const old = await paced(linesOf(base, ids, newline));
  const hunks = combined(
    await hunksBetween(old, await paced(linesOf(theirs, ids, newline))),
    await hunksBetween(old, await paced(linesOf(ours, ids, newline))),
  );
  if (!hunks) return null;
  const merged = await paced(textOf(old, hunks, [...ids.keys()]));
  const isOpen = isOpenEnded(isOpenEnded(ours) === isOpenEnded(base) ? theirs : ours);
  return isOpen ? merged.subarray(0, merged.at(-2) === 0x0d ? -2 : -1) : merged;
}

/** The share of a text's distinct lines that another has too. One line is too little to go by. */
export async function shareKept(text: Buffer, other: Buffer): Promise<number> {
  const ids = new Map<string, number>();
  await paced(linesOf(text, ids, "\n"));
  const count = ids.size;
  const kept = new Set((await paced(linesOf(other, ids, "\n"))).filter((id) => id < count));
  return count > 1 ? kept.size / count : 0;
}

function isOpenEnded(text: Buffer): boolean {
  return text.length > 0 && text.at(-1) !== LINE_FEED;
}

/** Each line as its number in `ids`. The last is given an ending, or adding a line would count as changing it. */
function* linesOf(text: Buffer, ids: Map<string, number>, newline: string): Steps<number[]> {
  const lines: number[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf(LINE_FEED, start) + 1;
    const line = end > 0 ? text.toString("latin1", start, end) : text.toString("latin1", start) + newline;
    if (!ids.has(line)) ids.set(line, ids.size);
    if (lines.push(ids.get(line) as number) % LINES_A_STEP === 0) yield;
    start = end || text.length;
  }
  return lines;
}

function* textOf(old: readonly number[], hunks: readonly Hunk[], texts: readonly string[]): Steps<Buffer> {
  const pieces: Buffer[] = [];
  function* add(lines: readonly number[]): Steps {
    for (let at = 0; at < lines.length; at += LINES_A_STEP) {
      const some = lines.slice(at, at + LINES_A_STEP).map((id) => texts[id]);
      pieces.push(Buffer.from(some.join(""), "latin1"));
      yield;
    }
  }
  let at = 0;
  for (const { start, end, lines } of hunks) {
    yield* add(old.slice(at, start));
    yield* add(lines);
    at = end;
  }
  yield* add(old.slice(at));
  return Buffer.concat(pieces);
}

async function hunksBetween(old: readonly number[], now: readonly number[]): Promise<Hunk[]> {
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [before, after] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];
  const hunks: Hunk[] = [];
  let [start, from] = [0, 0];
  const reach = (end: number, to: number): void => {
    if (end > start || to > from) hunks.push({ start: head + start, end: head + end, lines: after.slice(from, to) });
    [start, from] = [end + 1, to + 1];
  };
  await eachMatch(before, after, reach);
  reach(before.length, after.length);
  return hunks;
}

/** Visits the places of the lines that stayed. Lines that only one text has are set aside, so they cost no search. */
async function eachMatch(a: number[], b: number[], visit: (inA: number, inB: number) => void): Promise<void> {
  const [placesInA, placesInB] = [await paced(placesShared(a, b)), await paced(placesShared(b, a))];
  if (placesInA.length === 0) return;
  const parts = await new Promise<Array<{ added: boolean; removed: boolean; count: number }> | undefined>((callback) =>
    diffArrays(
      placesInA.map((at) => a[at]),
      placesInB.map((at) => b[at]),
      { maxEditLength: MAX_DISPLACED_LINES, callback },
    ),
  );
  let [i, j] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    await pace();
    for (let n = 0; n < count && !added && !removed; n++) visit(placesInA[i + n] as number, placesInB[j + n] as number);
    if (!added) i += count;
    if (!removed) j += count;
  }
}

function* placesShared(lines: readonly number[], other: readonly number[]): Steps<number[]> {
  const inOther: boolean[] = [];
  for (const [at, id] of other.entries()) {
    inOther[id] = true;
    if (at % LINES_A_STEP === 0) yield;
  }
  const places: number[] = [];
  for (const [at, id] of lines.entries()) {
    if (inOther[id]) places.push(at);
    if (at % LINES_A_STEP === 0) yield;
  }
  return places;
}

/** Both sides' hunks in order, or null if two overlap. A change that both made counts once. */
function combined(theirs: readonly Hunk[], ours: readonly Hunk[]): Hunk[] | null {
  const hunks: Hunk[] = [];
  for (const hunk of [...theirs, ...ours].sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = hunks.at(-1);
    if (last?.start === hunk.start && last.end === hunk.end && last.lines.join() === hunk.lines.join()) continue;
    if (last && hunk.start < last.end) return null;
    hunks.push(hunk);
  }
  return hunks;
}

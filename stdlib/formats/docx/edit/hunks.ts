import { diffArrays } from "diff";

/** A word, a figure with its currency and separators, one ideograph, a stretch of space, or any other sign. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{Sc}?(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}]|(?<=\d)[.,](?=\d)|(?<=\p{L})['’](?=\p{L}))+%?|\s+|./gsu;
/** Finding more differences than this takes seconds, and shows no more than replacing the whole stretch does. */
const MAX_DIFFERENCES = 2000;

/** A stretch of an old list, and the stretch of the new one that takes its place. Either may be empty. */
export interface Hunk {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

export function wordTokens(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** Where two lists differ. Two changes with only a space between them are one, as a person would have made it. */
export function hunksBetween(old: readonly string[], now: readonly string[]): Hunk[] {
  const differences = diffArrays([...old], [...now], { maxEditLength: MAX_DIFFERENCES });
  if (!differences) return [{ oldStart: 0, oldEnd: old.length, newStart: 0, newEnd: now.length }];
  const hunks: Hunk[] = [];
  let [oldEnd, newEnd] = [0, 0];
  for (const { added, removed, count } of differences) {
    const [oldStart, newStart] = [oldEnd, newEnd];
    if (!added) oldEnd += count;
    if (!removed) newEnd += count;
    if (!added && !removed) continue;
    const last = hunks.at(-1);
    if (last && old.slice(last.oldEnd, oldStart).every((token) => token === " "))
      Object.assign(last, { oldEnd, newEnd });
    else hunks.push({ oldStart, oldEnd, newStart, newEnd });
  }
  return hunks;
}

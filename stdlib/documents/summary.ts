import { sumBy } from "../../src/support/lists.js";
import { clip } from "../../src/support/wording.js";

/** What an outline may take of `describe`'s reply, in characters of JSON. */
const OUTLINE_BUDGET = 5000;
const ENTRY_OVERHEAD = 32;
const SHOWN_CHARACTERS = 120;

export function clipped(text: string, length = SHOWN_CHARACTERS): string {
  return clip(text, length);
}

/** An outline that fits in a reply: deeper levels go first, then entries evenly throughout. */
export function boundedOutline<Entry extends { level: number; text: string }>(
  all: readonly Entry[],
): { entries: Entry[]; note?: string } {
  const cost = (entries: Entry[]): number => sumBy(entries, ({ text }) => Buffer.byteLength(text) + ENTRY_OVERHEAD);
  let entries = all.map((entry) => ({ ...entry, text: clipped(entry.text) }));
  while (cost(entries) > OUTLINE_BUDGET) {
    const deepest = entries.reduce((most, { level }) => Math.max(most, level), 0);
    const shallower = entries.filter(({ level }) => level < deepest);
    const step = Math.ceil(cost(entries) / OUTLINE_BUDGET);
    // A lone title above them is no outline.
    entries = shallower.length > 3 ? shallower : entries.filter((_, index) => index % step === 0);
  }
  if (entries.length === all.length) return { entries };
  return { entries, note: `${entries.length} of its ${all.length} headings are listed; grep the file for others.` };
}

/** A result's `note`, if there is anything to say. */
export function noted(...notes: Array<string | false | undefined>): { note?: string } {
  const note = notes.filter(Boolean).join(" ");
  return note ? { note } : {};
}

import { clip } from "../../support/wording.js";
import type { Budget } from "./budget.js";

/** Ever tighter bounds on a list's items (and an object's keys) and on a string's length. */
const STEPS: ReadonlyArray<[items: number, characters: number]> = [
  [100, 2000],
  [40, 500],
  [20, 300],
  [10, 200],
  [5, 120],
  [2, 80],
  [1, 40],
];
/** An object with more keys than this is a table of data, not a description. */
const FIELDS_KEPT = 24;

/** An object as JSON that fits and still parses: long lists and strings are shortened, and `cut` says `advice`. */
export function fitJson(value: Record<string, unknown>, budget: Budget, advice: string): string {
  let text = JSON.stringify(value);
  for (const [items, characters] of STEPS) {
    if (Buffer.byteLength(text) <= budget.bytes) break;
    text = JSON.stringify({ ...value, cut: advice }, (key, part: unknown) =>
      key === "" || part === advice ? part : shortened(part, items, characters),
    );
  }
  return text;
}

function shortened(part: unknown, items: number, characters: number): unknown {
  if (typeof part === "string") return clip(part, characters);
  if (Array.isArray(part))
    return part.length > items ? [...part.slice(0, items), `… ${part.length - items} more`] : part;
  if (typeof part !== "object" || part === null) return part;
  const fields = Object.entries(part);
  const kept = Math.max(items, FIELDS_KEPT);
  return fields.length > kept
    ? { ...Object.fromEntries(fields.slice(0, kept)), "…": `${fields.length - kept} more` }
    : part;
}

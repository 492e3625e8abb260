import { structuredPatch } from "diff";
import { decodeText } from "../support/text.js";

/** The search takes time in proportion to this times the files' length, and nobody reads a longer diff. */
const MAX_CHANGED_LINES = 4000;

/** The hunks of a unified diff, or null if the texts differ too much to be worth one. */
export function hunksBetween(path: string, before: Uint8Array, after: Uint8Array): string | null {
  const [old, now] = [decodeText(before, { path }), decodeText(after, { path })];
  const patch = structuredPatch("", "", old, now, "", "", { context: 3, maxEditLength: MAX_CHANGED_LINES });
  if (!patch) return null;
  return patch.hunks
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines])
    .join("\n");
}

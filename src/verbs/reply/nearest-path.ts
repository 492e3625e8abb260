import { closest, distance } from "fastest-levenshtein";
import { ancestors, basename, childPath, normalizePath } from "../../vfs/paths.js";
import type { Reader } from "../../workspace/overlay.js";

/** Comparing more names than this, or longer ones, isn't worth the time. */
const MAX_NAMES = 2000;
const MAX_NAME_LENGTH = 255;

/** What to add to "no such file" for a verb's input: the nearest name beside it, or where to look. */
export async function nearestPathHint(reader: Reader, input: unknown): Promise<string> {
  const { path, from } = input as { path?: string; from?: string };
  const missing = normalizePath(path ?? from ?? "/");
  if (await reader.lookup(missing)) return "";
  if (missing.includes("*")) return ". A path is not a glob: use grep's glob field, or glob() from env:fs in a script.";
  let dir = "/";
  for (const above of ancestors(missing)) if ((await reader.lookup(above))?.kind === "dir") dir = above;
  const wanted = basename(missing).slice(0, MAX_NAME_LENGTH).toLowerCase();
  const entries = (await reader.children(dir)).filter(({ name }) => name.length <= MAX_NAME_LENGTH).slice(0, MAX_NAMES);
  const names = new Map(entries.map(({ name }) => [name.toLowerCase().normalize(), name]));
  const nearest = names.size > 0 ? closest(wanted, [...names.keys()]) : undefined;
  if (nearest === undefined || distance(wanted, nearest) > Math.max(2, nearest.length / 2))
    return `. Use ls on ${dir} to see what is there.`;
  return `. Did you mean ${childPath(dir, names.get(nearest) ?? nearest)}?`;
}

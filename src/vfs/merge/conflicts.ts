import type { RecordChange } from "../changes.js";
import { extname } from "../paths.js";

/** Has a record for each conflict, by which every conversation learns of it. */
export const CONFLICTS_SHELF = "conflicts";

const MARK = /\.conflict-[0-9a-f]{8}/g;

/** Two versions of `path` could not be merged, so one of them is at `keptAs`. */
export interface Conflict {
  readonly path: string;
  readonly keptAs: string;
}

/** `mark` is eight hex digits. */
export function copyPathOf(path: string, mark: string): string {
  const extension = extname(path);
  return `${path.slice(0, path.length - extension.length)}.conflict-${mark}${extension}`;
}

/** The path that a conflict's copy stands for. Any other path stands for itself. */
export function originalPathOf(path: string): string {
  return path.includes(".conflict-") ? path.replace(MARK, "") : path;
}

export function conflictRecord({ path, keptAs }: Conflict): RecordChange {
  return { shelf: CONFLICTS_SHELF, key: `@${keptAs}`, record: { value: { path, keptAs, ts: Date.now() } } };
}

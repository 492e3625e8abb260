import { pace } from "../support/pace.js";
import { addTotals, type PageTotals, totalsOf } from "./paged-map.js";
import { childPath } from "./paths.js";
import type { VfsEntry, VfsStat } from "./types.js";

export interface DatedFile {
  path: string;
  size: number;
  mtime: number;
}

/** All that is below a directory, in figures, with its newest files. */
export interface Overview extends PageTotals {
  newest: DatedFile[];
  /** Only in a glance. There are more files than `newest`, and the figures say nothing else. */
  isUncounted?: boolean;
}

interface Overviewed {
  overview(dir: string, most: number, isGlance?: boolean): Promise<Overview | undefined>;
  children(dir: string): Promise<VfsEntry[]>;
  lookup(path: string): Promise<VfsStat | null>;
}

export function newestOf(files: DatedFile[], most: number): DatedFile[] {
  return files.sort((a, b) => b.mtime - a.mtime || (a.path < b.path ? -1 : 1)).slice(0, most);
}

/** The newest files below a directory, and how many there are unless only a walk could tell. */
export async function glanceAt(tree: Overviewed, dir: string, most: number): Promise<Overview> {
  return (await tree.overview(dir, most, true)) ?? overviewOf(tree, dir, most);
}

/**
 * Walks only the directories that the tree can't sum up by itself. `counts` says which paths to take, and must
 * follow from the tree's `access`.
 */
export async function overviewOf(
  tree: Overviewed,
  root: string,
  most: number,
  counts: (path: string) => boolean = () => true,
): Promise<Overview> {
  const totals = { count: 0, files: 0, bytes: 0 };
  const newest: DatedFile[] = [];
  const dirs = [root];
  for (const dir of dirs) {
    const known = await tree.overview(dir, most);
    if (known && counts(dir)) {
      addTotals(totals, known);
      for (const file of known.newest) newest.push(file);
    }
    for (const { name, kind, size } of known ? [] : await tree.children(dir)) {
      await pace();
      const path = childPath(dir, name);
      if (kind === "dir") dirs.push(path);
      if (!counts(path)) continue;
      addTotals(totals, totalsOf(kind === "dir" ? undefined : size));
      if (kind === "file" && most > 0) newest.push({ path, size, mtime: (await tree.lookup(path))?.mtime ?? 0 });
    }
  }
  return { ...totals, newest: newestOf(newest, most) };
}

import { ancestors, extname } from "../../src/vfs/paths.js";
import { eachEntry } from "../pace.js";
import { isSameNode, type PathChange } from "./difference.js";
import { DIRECTORY, isFile, type Node } from "./states.js";

export interface Conflict {
  readonly path: string;
  readonly keptAs: string;
}

/** The stored tree, which others may have changed. */
export interface Theirs {
  at(path: string): Node;
  paths(): Promise<ReadonlyMap<string, unknown>>;
}

export interface Merged {
  /** What to lay over their tree. */
  readonly nodes: ReadonlyMap<string, Node>;
  readonly conflicts: readonly Conflict[];
}

/**
 * Merges our changes into their tree, by path. Where both changed a path, ours takes it and theirs moves to a name
 * with `.conflict-<mark>` in it. An edit beats a delete, and a directory stays while anything is in it.
 */
export async function merge(ours: readonly PathChange[], theirs: Theirs, mark: string): Promise<Merged> {
  const nodes = new Map<string, Node>();
  const conflicts = new Map<string, string>();
  const at = (path: string): Node => (nodes.has(path) ? nodes.get(path) : theirs.at(path));
  const nameBeside = (path: string): string => {
    const extension = extname(path);
    const keptAs = `${path.slice(0, path.length - extension.length)}.conflict-${mark}${extension}`;
    conflicts.set(path, keptAs);
    return keptAs;
  };
  const makeParents = (path: string): void => {
    for (const dir of ancestors(path)) {
      const found = at(dir);
      if (isFile(found)) nodes.set(nameBeside(dir), found);
      if (found !== DIRECTORY) nodes.set(dir, DIRECTORY);
    }
  };

  const endedDirs = new Set<string>();
  await eachEntry(ours, (_index, { path, from, to }) => {
    const found = theirs.at(path);
    const theyChanged = !isSameNode(found, from);
    if (isSameNode(found, to) || (theyChanged && to === undefined)) return;
    if (theyChanged && isFile(found)) nodes.set(nameBeside(path), found);
    if (found === DIRECTORY) endedDirs.add(path);
    nodes.set(path, to);
    if (to !== undefined) makeParents(path);
  });

  // What they put in a directory that we removed keeps it, or moves aside with it if our file has taken its name.
  await eachEntry(endedDirs.size > 0 ? await theirs.paths() : new Map<string, unknown>(), (path) => {
    const above = ancestors(path);
    const node = above.some((dir) => endedDirs.has(dir)) && at(path);
    if (!node) return;
    const taken = above.find((dir) => isFile(at(dir)));
    const place = taken ? nameBeside(taken) + path.slice(taken.length) : path;
    if (taken) nodes.set(path, undefined).set(place, node);
    makeParents(place);
  });
  return { nodes, conflicts: Array.from(conflicts, ([path, keptAs]) => ({ path, keptAs })) };
}

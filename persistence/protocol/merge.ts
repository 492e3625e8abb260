import { pace } from "../../src/support/pace.js";
import type { RecordChange, TreeState } from "../../src/vfs/changes.js";
import type { Writer } from "../../src/vfs/keeper.js";
import { type Conflict, conflictRecord, copyPathOf } from "../../src/vfs/merge/conflicts.js";
import { mergeContents } from "../../src/vfs/merge/contents.js";
import { DIRECTORY, isFile, type Node, nodeIn, nodesBelow } from "../../src/vfs/nodes.js";
import { ancestors, isUnder } from "../../src/vfs/paths.js";
import { type Difference, isSameNode } from "./difference.js";
import { followMoves } from "./moves.js";

/** Where attachments are put. Their paths stay their own, so here a new file gives way to one that is stored. */
const INBOX = "/inbox";

export interface Merged {
  /** What to lay over their tree. */
  readonly nodes: ReadonlyMap<string, Node>;
  readonly conflicts: readonly Conflict[];
  /** What tells of the conflicts. */
  readonly records: readonly RecordChange[];
  /** Our files that are stored at another path than ours. */
  readonly redirects: ReadonlyMap<string, string>;
  /** For a claim, that a path is taken. */
  readonly isRefused?: boolean;
}

/**
 * Merges our changes into their tree. Where both changed a file and its contents don't merge, ours takes the path and
 * theirs moves to a name with `.conflict-<mark>` in it. An edit beats a delete, and a directory stays while anything
 * is in it.
 */
export async function mergeTrees(
  ours: Difference,
  theirs: TreeState,
  mark: string,
  { writer, isClaim }: { writer?: Writer | undefined; isClaim?: boolean },
): Promise<Merged> {
  const nodes = new Map<string, Node>();
  const { changes, redirects } = await followMoves(ours, theirs, writer);
  for (const { path, to } of isClaim ? changes : []) {
    if (isSameNode((await nodeIn(theirs, path)) ?? to, to)) continue;
    return { nodes, conflicts: [], records: [], redirects, isRefused: true };
  }
  const copies = new Map<string, string>();
  const at = async (path: string): Promise<Node> => (nodes.has(path) ? nodes.get(path) : nodeIn(theirs, path));
  const nameBeside = (path: string): string => copies.set(path, copyPathOf(path, mark)).get(path) as string;
  const makeParents = async (path: string): Promise<void> => {
    for (const dir of ancestors(path)) {
      const found = await at(dir);
      if (isFile(found)) nodes.set(nameBeside(dir), found);
      if (found !== DIRECTORY) nodes.set(dir, DIRECTORY);
    }
  };

  const endedDirs = new Set<string>();
  for (const { path, from, to } of changes) {
    await pace();
    const found = await nodeIn(theirs, path);
    const theyChanged = !isSameNode(found, from);
    if (theyChanged && isFile(found) && isFile(to)) {
      const versions = { base: isFile(from) ? from.content : null, theirs: found.content, ours: to.content };
      const isUpload = isUnder(path, INBOX) && !isFile(from);
      const content = isUpload
        ? isSameNode(found, to) && found.content
        : await mergeContents(path, versions, writer?.parses);
      if (content === found.content) continue;
      if (content) nodes.set(path, { content, mtime: to.mtime });
      else if (isUpload) nodes.set(redirects.set(path, nameBeside(path)).get(path) as string, to);
      else nodes.set(nameBeside(path), found).set(path, to);
      continue;
    }
    if (isSameNode(found, to) || (theyChanged && to === undefined)) continue;
    if (theyChanged && isFile(found)) nodes.set(nameBeside(path), found);
    if (found === DIRECTORY) endedDirs.add(path);
    nodes.set(path, to);
    if (to !== undefined) await makeParents(path);
  }

  // What they put in a directory that we removed keeps it, or moves aside with it if our file has taken its name.
  for (const root of [...endedDirs].filter((path) => !ancestors(path).some((dir) => endedDirs.has(dir)))) {
    for (const path of [...(await nodesBelow(theirs, root)).keys()].sort()) {
      await pace();
      const node = await at(path);
      if (!node) continue;
      const above = ancestors(path);
      const taken = above[(await Promise.all(above.map(at))).findIndex(isFile)];
      const place = taken ? nameBeside(taken) + path.slice(taken.length) : path;
      if (taken) nodes.set(path, undefined).set(place, node);
      await makeParents(place);
    }
  }
  const conflicts = Array.from(copies, ([path, keptAs]) => ({ path, keptAs }));
  return { nodes, conflicts, records: conflicts.map(conflictRecord), redirects };
}

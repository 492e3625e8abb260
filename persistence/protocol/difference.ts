import { isDeepStrictEqual } from "node:util";
import { mapPaced, pace } from "../../src/support/pace.js";
import type { RecordChange, Shelf, SystemRecord, TreeState } from "../../src/vfs/changes.js";
import type { Content } from "../../src/vfs/content.js";
import { isFile, listedPath, NO_NODES, type Node, nodeIn } from "../../src/vfs/nodes.js";
import { eachDiffering } from "../../src/vfs/paged-map.js";
import { EMPTY_SHELF } from "../../src/vfs/shelves.js";
import { eachEntry } from "../pace.js";

export interface PathChange {
  readonly path: string;
  readonly from: Node;
  readonly to: Node;
}

export interface Difference {
  /** The state that the changes were made to. */
  readonly base: TreeState;
  /** Stored files whose very bytes were written again. */
  readonly rewritten: readonly PathChange[];
  /** Sorted, so parents come first and neighbours share a pack. */
  readonly paths: readonly PathChange[];
  readonly records: readonly RecordChange[];
}

/** What is neither saved nor brought in. Its absence from a tree is no deletion. */
export interface Ignored {
  path(path: string): boolean;
  record(key: string): boolean;
}

/** By content alone, since some trees can't keep an mtime. Both must have been hashed. */
export function isSameNode(a: Node, b: Node): boolean {
  return isFile(a) && isFile(b) ? a.content.knownHash === b.content.knownHash : a === b;
}

export async function differenceOf(from: TreeState, to: TreeState, ignored: Ignored): Promise<Difference> {
  const shelves = [...new Set([...from.shelves.keys(), ...to.shelves.keys()])];
  const records = await mapPaced(shelves, (name) => changedRecords(name, from.shelves.get(name), to.shelves.get(name)));
  return {
    base: from,
    ...(await changedPaths(from, to, ignored.path)),
    records: records.flat().filter(({ key }) => !ignored.record(key)),
  };
}

/** Compares by reference, then by hash. */
export async function changedPaths(
  from: TreeState,
  to: TreeState,
  isIgnored: Ignored["path"],
): Promise<Pick<Difference, "paths" | "rewritten">> {
  const suspects = new Set<string>();
  const suspect = (path: string): unknown => isIgnored(path) || suspects.add(path);
  await eachDiffering(from.files, to.files, suspect);
  await eachEntry(from.dirs, (path) => to.dirs.has(path) || suspect(path));
  await eachEntry(to.dirs, (path) => from.dirs.has(path) || suspect(path));
  await eachEntry(await (from.beneath ?? NO_NODES).differing(to.beneath ?? NO_NODES), (key) =>
    suspect(listedPath(key)),
  );
  const paths: PathChange[] = [];
  const rewritten: PathChange[] = [];
  for (const path of [...suspects].sort()) {
    const change = { path, from: await nodeIn(from, path), to: await nodeIn(to, path) };
    await hashAll([change.from, change.to].filter(isFile).map(({ content }) => content));
    if (!isSameNode(change.from, change.to)) paths.push(change);
    else if (isGiven(change.to) && !isGiven(change.from)) rewritten.push(change);
  }
  return { paths, rewritten };
}

function isGiven(node: Node): boolean {
  return isFile(node) && !node.content.isStored;
}

/** Fetches only the pages that were edited, or that the two don't share. */
async function changedRecords(
  shelf: string,
  from: Shelf = EMPTY_SHELF,
  to: Shelf = EMPTY_SHELF,
): Promise<RecordChange[]> {
  const keys = [...(await from.differing(to))];
  const pairs = await mapPaced(keys, async (key) => [key, await from.get(key), await to.get(key)] as const);
  const changes: RecordChange[] = [];
  for (const [key, earlier, record = null] of pairs.filter(([, before, after]) => before !== after)) {
    await hashAll([...(earlier?.contents ?? []), ...(record?.contents ?? [])]);
    if (!isSameRecord(earlier, record)) changes.push({ shelf, key, record });
  }
  return changes;
}

function isSameRecord(a: SystemRecord | undefined, b: SystemRecord | null): boolean {
  const stored = ({ value, contents = [] }: SystemRecord): unknown => [
    JSON.stringify(value),
    contents.map((content) => content.knownHash),
  ];
  return a !== undefined && b !== null && isDeepStrictEqual(stored(a), stored(b));
}

/** One at a time, because handing a large content to the thread pool copies it. */
export async function hashAll(contents: readonly Content[]): Promise<void> {
  await pace();
  for (const content of contents.filter(({ knownHash }) => knownHash === undefined)) {
    await content.hash();
    await pace();
  }
}

import { isDeepStrictEqual } from "node:util";
import { mapPaced, pace } from "../../src/support/pace.js";
import type { RecordChange, Records, Shelf, SystemRecord, TreeState } from "../../src/vfs/changes.js";
import type { Content } from "../../src/vfs/content.js";
import { eachEntry } from "../pace.js";
import { isFile, type Node, nodeIn } from "./states.js";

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

/** The stored tree, which others may have changed. */
export interface Theirs {
  at(path: string): Node;
  paths(): Promise<ReadonlyMap<string, unknown> | ReadonlySet<string>>;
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
    ...(await changedPaths(from, to, ignored)),
    records: records.flat().filter(({ key }) => !ignored.record(key)),
  };
}

/** Compares by reference, then by hash. */
async function changedPaths(
  from: TreeState,
  to: TreeState,
  ignored: Ignored,
): Promise<Pick<Difference, "paths" | "rewritten">> {
  const suspects = new Set<string>();
  const suspect = (path: string): unknown => ignored.path(path) || suspects.add(path);
  await eachDiffering(from.files, to.files, suspect);
  await eachEntry(from.dirs, (path) => to.dirs.has(path) || suspect(path));
  await eachEntry(to.dirs, (path) => from.dirs.has(path) || suspect(path));
  const paths: PathChange[] = [];
  const rewritten: PathChange[] = [];
  for (const path of [...suspects].sort()) {
    const change = { path, from: nodeIn(from, path), to: nodeIn(to, path) };
    await hashAll([change.from, change.to].filter(isFile).map(({ content }) => content));
    if (!isSameNode(change.from, change.to)) paths.push(change);
    else if (isGiven(change.to) && !isGiven(change.from)) rewritten.push(change);
  }
  return { paths, rewritten };
}

function isGiven(node: Node): boolean {
  return isFile(node) && !node.content.isStored;
}

/** Fetches nothing if the shelf is the same object. */
async function changedRecords(shelf: string, from?: Shelf, to?: Shelf): Promise<RecordChange[]> {
  if (from === to) return [];
  const none: Records = new Map();
  const [before = none, after = none] = await Promise.all([from?.load(), to?.load()]);
  const suspects: RecordChange[] = [];
  await eachDiffering(before, after, (key) => suspects.push({ shelf, key, record: after.get(key) ?? null }));
  const changes: RecordChange[] = [];
  for (const change of suspects) {
    const earlier = before.get(change.key);
    await hashAll([...(earlier?.contents ?? []), ...(change.record?.contents ?? [])]);
    if (!isSameRecord(earlier, change.record)) changes.push(change);
  }
  return changes;
}

/** Visits each key whose value is not the same object in both. */
async function eachDiffering<Value extends object>(
  before: ReadonlyMap<string, Value>,
  after: ReadonlyMap<string, Value>,
  visit: (key: string) => void,
): Promise<void> {
  if (before === after) return;
  let removed = before.size;
  await eachEntry(after, (key, value) => {
    const earlier = before.get(key);
    if (earlier) removed--;
    if (earlier !== value) visit(key);
  });
  if (removed > 0) await eachEntry(before, (key) => after.has(key) || visit(key));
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

import { mapPaced, pace } from "../../support/pace.js";
import type { FileChange, RecordChange } from "../changes.js";
import { isUnder } from "../paths.js";
import { type Tree, walk } from "../tree.js";
import { META_SHELF, type MetaRecord, metaChange, metaOf, newRecord, rewritten } from "./record.js";
import { INDEX_SHELF } from "./text-index.js";
import type { Provenance } from "./types.js";

/** The record changes that go with file changes: a write makes or ages a record, a move takes it along. */
export async function followChanges(
  tree: Tree,
  changes: readonly FileChange[],
  provenance: () => Provenance,
): Promise<RecordChange[]> {
  const planned = new Map<string, MetaRecord | undefined>();
  const removed = new Set<string>();
  // A record can outlast a file that was removed where no layer could hear it.
  const before = async (path: string): Promise<MetaRecord | undefined> =>
    (await tree.lookup(path)) ? metaOf(await tree.record(META_SHELF, path)) : undefined;
  for (const [index, change] of changes.entries()) {
    const { path } = change;
    if (index > 0) await pace();
    if (change.op === "rm") {
      for (const gone of await subtree(tree, path, planned)) {
        planned.set(gone, undefined);
        removed.add(gone);
      }
      continue;
    }
    const { movedFrom } = change;
    const carried = movedFrom === undefined ? undefined : ((await before(movedFrom)) ?? planned.get(movedFrom));
    if (carried) planned.set(path, carried);
    else if (change.op === "write") {
      const old = movedFrom !== undefined ? undefined : planned.has(path) ? planned.get(path) : await before(path);
      planned.set(path, old ? rewritten(old) : newRecord([provenance()]));
    }
  }
  return [
    ...Array.from(planned, ([path, meta]) => metaChange(path, meta)),
    ...Array.from(removed, (key) => ({ shelf: INDEX_SHELF, key, record: null })),
  ];
}

async function subtree(tree: Tree, path: string, planned: ReadonlyMap<string, unknown>): Promise<string[]> {
  const kind = (await tree.lookup(path))?.kind;
  if (kind === "file") return [path];
  const present = kind === "dir" ? (await walk(tree, path)).map((entry) => entry.path) : [];
  return [path, ...present, ...[...planned.keys()].filter((key) => isUnder(key, path))];
}

/** The changes that drop the records of whatever is no longer at or below these paths. */
export async function dropOrphans(tree: Tree, paths: readonly string[]): Promise<RecordChange[]> {
  // A path that a rule beneath hides only looks absent.
  const isGone = async (path: string): Promise<boolean> => tree.access(path) !== "none" && !(await tree.lookup(path));
  const absent = await mapPaced(paths, isGone);
  const gone = paths.filter((_, index) => absent[index]);
  const changes: RecordChange[] = [];
  for (const name of gone.length > 0 ? [META_SHELF, INDEX_SHELF] : []) {
    const shelf = await tree.shelf(name);
    for (const path of gone) {
      for (const key of (await shelf.load(path)).keys()) {
        if (isUnder(key, path) && (await isGone(key))) changes.push({ shelf: name, key, record: null });
      }
    }
  }
  return changes;
}

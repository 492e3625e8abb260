import { paced } from "../support/pace.js";
import {
  type ChangeSet,
  changesOf,
  type FileChange,
  REMOVED_PATHS,
  type RecordChange,
  type TreeState,
} from "./changes.js";
import { treeOf } from "./foreign.js";
import { InMemoryFs } from "./memory.js";
import { wholeState } from "./nodes.js";
import { pacedStateOf, snapshotOf } from "./snapshot-format.js";
import { type Tree, walk } from "./tree.js";
import type { Snapshot, Vfs } from "./types.js";

/**
 * A whole tree as JSON: every mount, with fenced files, metadata and history.
 *
 * @example await writeFile("tree.json", JSON.stringify(await snapshot(tree)))
 */
export async function snapshot(fs: Vfs): Promise<Snapshot> {
  return snapshotOf(await treeOf(fs).capture({ whole: true }));
}

/**
 * Opens a snapshot as a tree in memory, with no layers.
 *
 * @example const tree = withMeta(fromSnapshot(saved), { lexical: true })
 */
export function fromSnapshot(snapshot: Snapshot): InMemoryFs {
  return new InMemoryFs({ snapshot: snapshot ?? null });
}

/**
 * Adds a snapshot's files and bookkeeping to a tree, beneath its access rules. `clear` also removes the files that
 * the snapshot lacks. Read-only and shared mounts are left alone.
 *
 * @example await restore(tree, saved, { clear: true })
 */
export async function restore(fs: Vfs, snapshot: Snapshot, options: { clear?: boolean } = {}): Promise<void> {
  const tree = treeOf(fs);
  if (!options.clear) return tree.adoptState(await pacedStateOf(snapshot));
  const state = await wholeState(await pacedStateOf(snapshot));
  const { files = [], records = [] } = await extras(tree, state);
  await tree.adopt({ files: files.concat(await paced(changesOf(state))), records }, state.shelves);
}

/** The changes that remove what a tree has and a state lacks. */
async function extras(tree: Tree, state: TreeState): Promise<ChangeSet> {
  const present = await tree.capture();
  const paths = new Set(present.files.keys());
  for (const { path, kind } of await walk(tree, "/")) if (kind === "file") paths.add(path);
  const doomed = [...paths].filter((path) => !state.files.has(path));
  for (const dir of present.dirs) if (state.files.has(dir)) doomed.push(dir);
  const records: RecordChange[] = [];
  for (const [shelf, source] of present.shelves) {
    if (shelf === REMOVED_PATHS) continue;
    const kept = await state.shelves.get(shelf)?.load();
    for (const key of (await source.load()).keys()) if (!kept?.has(key)) records.push({ shelf, key, record: null });
  }
  return { files: doomed.map((path): FileChange => ({ op: "rm", path, whole: true })), records };
}

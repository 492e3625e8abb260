import type { TreeState } from "./changes.js";
import type { Keeper } from "./keeper.js";
import { fileCount } from "./nodes.js";
import { lazyStates, snapshotOf } from "./snapshot-format.js";
import type { Tree } from "./tree.js";
import type { Snapshot } from "./types.js";

/** The open workspace behind a snapshot. */
export interface SnapshotSource {
  readonly state: TreeState;
  /** Starts saving a tree that `state` has been restored into, and sets `tree.keeper`. */
  keep(tree: Tree): Keeper;
}

const sources = new WeakMap<Snapshot, SnapshotSource>();

/** A snapshot that knows its source. It is lazy unless it is to be `whole`. */
export async function linkedSnapshot(source: SnapshotSource, whole: boolean): Promise<Snapshot> {
  const snapshot = await (whole ? snapshotOf(source.state) : lazySnapshot(source.state));
  sources.set(snapshot, source);
  return snapshot;
}

/** A snapshot that fetches nothing, and tells only how many files it has. `fromSnapshot` and `restore` accept it. */
async function lazySnapshot(state: TreeState): Promise<Snapshot> {
  const files = new Array<Snapshot["files"][number]>(await fileCount(state)).fill(UNFETCHED_FILE);
  const snapshot = { version: 1 as const, dirs: ["/"], files, toJSON: refuseBytes };
  lazyStates.set(snapshot, state);
  return snapshot;
}

export function sourceOf(snapshot: Snapshot): SnapshotSource | undefined {
  return sources.get(snapshot);
}

const UNFETCHED_FILE = Object.defineProperties(
  {} as Snapshot["files"][number],
  Object.fromEntries(["path", "data", "mtime"].map((name) => [name, { get: refuseBytes }])),
);

function refuseBytes(): never {
  throw new TypeError(
    "this snapshot refers to a stored workspace and holds none of its files. " +
      'For one that can be turned into JSON, use `await snapshot(tree)` from "foundry-workbench/vfs".',
  );
}

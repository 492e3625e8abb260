import { eachOf, pace, paced } from "../support/pace.js";
import type { TreeState } from "./changes.js";
import type { Keeper } from "./keeper.js";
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

/** A snapshot that lists its files and fetches nothing. `fromSnapshot` and `restore` accept it; JSON does not. */
async function lazySnapshot(state: TreeState): Promise<Snapshot> {
  const { files, dirs } = state;
  const listed: ListedFile[] = [];
  await pace();
  // Sorting is quick, since a stored tree's files are mostly in order.
  await paced(eachOf([...files.keys()].sort(), (_, path) => listed.push(new ListedFile(path, files.get(path)?.mtime))));
  const snapshot = { version: 1 as const, dirs: ["/", ...dirs].sort(), files: listed, toJSON: refuseBytes };
  lazyStates.set(snapshot, state);
  return snapshot;
}

export function sourceOf(snapshot: Snapshot): SnapshotSource | undefined {
  return sources.get(snapshot);
}

class ListedFile {
  readonly path: string;
  readonly mtime: number;

  constructor(path: string, mtime = 0) {
    this.path = path;
    this.mtime = mtime;
  }

  get data(): string {
    return refuseBytes();
  }
}

function refuseBytes(): never {
  throw new TypeError(
    "this snapshot refers to a stored workspace and holds no file contents. " +
      'For one that can be turned into JSON, use `await snapshot(tree)` from "foundry-workbench/vfs".',
  );
}
